"""What league pages show."""

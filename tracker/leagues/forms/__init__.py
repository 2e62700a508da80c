"""What league pages take as input."""

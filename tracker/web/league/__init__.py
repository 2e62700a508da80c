"""The forms of league pages, and what those pages show."""

"""Running a league."""

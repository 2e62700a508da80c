"""The only code that writes a league."""

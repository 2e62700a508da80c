"""League pages."""

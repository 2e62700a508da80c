"""HTTP: access, views and live updates."""

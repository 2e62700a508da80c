"""The database as a whole: upgrading, backing up and restoring it."""

"""Looking after a site: its database, backups and erasure."""

"""Bringing a sheet into a league: `plan` works out what it would do, and `applying` does just that."""

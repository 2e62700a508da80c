"""What every subject shares: reading input, answering, the live stream, limits and errors."""

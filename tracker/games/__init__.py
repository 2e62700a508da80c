"""One game, from the names to the result: its scoring, its write path and its pages."""

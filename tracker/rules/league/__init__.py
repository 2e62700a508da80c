"""How games add up to a season."""

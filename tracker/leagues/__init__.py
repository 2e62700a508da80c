"""A club season: organisers, rosters, nights, results and standings."""

"""Reading results sheets and rosters as clubs keep them. Start at `results` or `roster`."""

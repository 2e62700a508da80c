"""The rules of M.I.B. as pure functions: no Django, no clock, no hidden randomness."""

"""Files and codes: bytes to rules values and back."""

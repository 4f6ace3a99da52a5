"""Building and hosting student code: one folder for each language."""

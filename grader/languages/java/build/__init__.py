"""Chooses a submission's Java files, and compiles them."""

"""Chooses a submission's Python files, and compiles them."""

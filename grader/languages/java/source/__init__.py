"""Reads and rewrites Java source, without running it."""

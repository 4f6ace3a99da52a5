"""Rosters, groups, and matching names to people."""

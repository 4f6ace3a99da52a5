"""Limits and isolation."""

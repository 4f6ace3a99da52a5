"""Grading a whole class into a results folder."""

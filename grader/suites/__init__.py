"""Runs a course's own tests under their own framework, and turns what they report into feedback."""

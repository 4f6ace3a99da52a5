"""Compares the submissions of a class with each other. Nothing here changes a mark or reaches a student."""

"""Splits an LMS's download into each student's attempts."""

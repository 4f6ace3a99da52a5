"""Runs a program as an ordinary process, on a pseudo-terminal."""

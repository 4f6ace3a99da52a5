"""Runs inside a host, our process that can also call the program's objects."""

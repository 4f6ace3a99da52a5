"""Measurements of speed, and the made-up classes that they run on. `make bench` runs them all."""

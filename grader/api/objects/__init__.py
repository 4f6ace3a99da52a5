"""Calls on a student's objects: the values that cross, the listeners, and the expectations."""

"""Driving a built program: console dialogue, remote objects, chance and the clock."""

"""Processes that grade side by side: one pool on this machine, or a cluster."""

"""Runs beside student code, with the standard library alone. Every import here is paid for by each submission."""

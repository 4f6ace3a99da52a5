"""Converts what earlier releases stored into today's formats: one module for each format, on plain JSON data."""

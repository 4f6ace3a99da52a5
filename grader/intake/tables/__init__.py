"""Reads CSV files and workbooks."""

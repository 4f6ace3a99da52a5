"""Reads one student's files and archives."""

"""Chooses the files of a C or C++ program, and compiles them in the sandbox."""

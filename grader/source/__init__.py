"""Questions about source code, in one vocabulary for every language."""

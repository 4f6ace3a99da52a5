"""Reading C and C++ source: outlines, details, tokens and mutants."""

"""Text and values against what was expected, and the recordings of a reference."""

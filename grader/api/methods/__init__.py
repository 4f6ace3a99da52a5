"""The methods of `Program`, by subject."""

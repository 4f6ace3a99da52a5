"""Languages that an assignment declares, by their commands."""

"""Writing and proving an assignment."""

"""Java libraries, and a course's own Java tests."""

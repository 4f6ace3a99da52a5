"""Python libraries, and a course's own Python tests."""

"""Running a student's program: what a run is, its limits, and how it can fail."""

"""The host of a course's own tests: a runner for each framework, and what they share."""

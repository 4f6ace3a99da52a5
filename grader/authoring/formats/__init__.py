"""The formats of other graders that `grader new --tests` takes, one module for each."""

"""What goes back to the LMS: marks in its gradebook's format, feedback, and tidied sources."""

"""An Assignment and a Submission become a Result."""

"""An Assignment and a Submission become a Result; the marking policy adjusts it."""

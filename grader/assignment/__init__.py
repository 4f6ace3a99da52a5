"""What an assignment is, and loading one."""

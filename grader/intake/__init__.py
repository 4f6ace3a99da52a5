"""Files as people hand them in become Submissions."""

"""What the instructor and the marking policy add to the automatic score."""

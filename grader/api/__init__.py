"""What a check calls: Program, Console, Remote, cases and chance."""

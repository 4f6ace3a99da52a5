"""Our side of the channel to a student's running program."""

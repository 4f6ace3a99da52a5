# Read commands, and carry them out on one Account.

# Ask for a name and an age, and print the price.

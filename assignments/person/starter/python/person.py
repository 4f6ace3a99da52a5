class Person:
    """TODO: add the constant, the constructor and the six methods."""

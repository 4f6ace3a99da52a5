"""The `*_as_reference` calls, which compare a program with the recordings of the model answer."""

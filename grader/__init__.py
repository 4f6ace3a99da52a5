"""All that a check's author imports."""

"""The Python host. It runs beside student code, on the standard library alone. Each submission pays for its imports."""

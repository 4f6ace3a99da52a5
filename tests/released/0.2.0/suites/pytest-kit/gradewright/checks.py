"""The checks are in tests/. An editor finds them through this file."""

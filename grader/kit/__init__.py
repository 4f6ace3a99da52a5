"""Writing, proving and handing out an assignment."""

"""How a language's students write the values that a check passes and gets back."""

from msgspec import Struct


class Notation(Struct, frozen=True):
    function: str
    """A format with `parameters` and `body`."""
    empty_set: str
    has_tuples: bool
    """If not, a tuple is a list."""
    has_keywords: bool
    """If not, keyword arguments follow the others, in the order in which they are written."""

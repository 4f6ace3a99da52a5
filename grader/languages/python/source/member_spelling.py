"""How Python spells the names that a check uses."""

import re
from functools import lru_cache


@lru_cache(maxsize=1024)
def snake_case(name: str) -> str:
    return name if name.isupper() else re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()

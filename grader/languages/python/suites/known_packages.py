"""The well-known packages that a course's files import, which `new` takes as libraries without being told."""

import re
from collections.abc import Mapping

_UNDER_THEIR_OWN_NAME = (
    *("numpy", "pandas", "matplotlib", "scipy", "sympy", "seaborn", "statsmodels", "networkx", "plotly"),
    *("datascience", "cs50", "ipywidgets", "tqdm", "tabulate", "requests", "nose", "hypothesis", "parameterized"),
)
PACKAGES = {name: name for name in _UNDER_THEIR_OWN_NAME} | {
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "pylab": "matplotlib",
    "gradescope_utils": "gradescope-utils",
}
"""By the name that imports each. No other name is ever installed unasked, since anybody may have published it."""
_IMPORT = re.compile(
    rb'^[ \t>."]*(?:from +(\w+)[\w.]* +import\b|import +([\w., ]+)|%(matplotlib|pylab)\b)', re.MULTILINE
)
"""Also in a doctest, and in the lines of a notebook's file."""


def imported_packages(files: Mapping[str, bytes]) -> dict[str, str]:
    """A module of the course's own is no package."""
    own = {part.removesuffix(".py") for path in files if path.endswith(".py") for part in path.split("/")}
    code = b"\n".join(data for path, data in files.items() if path.endswith((".py", ".ipynb")))
    names = {
        name.decode() for found in _IMPORT.findall(code) for name in re.findall(rb"(?:^|,) *(\w+)", b"".join(found))
    }
    return {name: PACKAGES[name] for name in sorted(names - own) if name in PACKAGES}

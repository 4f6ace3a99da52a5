"""The assignment's packages, which are put on the path of the student's code."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SETTINGS = {
    # A library's own threads would use up the limits, and make sums depend on the machine.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "module://gradewright_host.figure_backend",
}


def offer(libraries: dict[str, Any]) -> None:
    """Put the packages on the path, and import the heavy ones once, before the host forks."""
    sys.path += libraries["paths"]
    os.environ.update(_SETTINGS)
    if libraries["fonts"]:
        from .figures import use_font_list

        use_font_list(libraries["fonts"])
    for name in libraries["preload"]:
        try:  # noqa: SIM105
            __import__(name)
        except Exception:
            pass  # The student's own import will say so.
    _steer_numpy()


def _steer_numpy() -> None:
    if generators := sys.modules.get("numpy.random.bit_generator"):
        vars(generators)["randbits"] = lambda count: int.from_bytes(os.urandom(count // 8), "big")

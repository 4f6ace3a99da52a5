"""matplotlib's backend where there is no screen: showing a figure hands it to whoever is watching."""

from __future__ import annotations

import binascii
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

MOST_FIGURES = 12
WIDEST_PIXELS = 720
_watchers: list[Callable[[str, str], None]] = []


def __getattr__(name: str) -> Any:
    """matplotlib asks for this, and only then is it worth importing."""
    if name != "FigureCanvas":
        raise AttributeError(name)
    return __import__("matplotlib.backends.backend_agg", fromlist=["*"]).FigureCanvasAgg


def use_font_list(folder: str) -> None:
    """matplotlib insists on a folder that it could write to. Without this list it would search for fonts each time."""
    access = os.access
    os.environ["MPLCONFIGDIR"] = folder
    vars(os)["access"] = lambda path, mode, **more: str(path) == folder or access(path, mode, **more)


def watch(watcher: Callable[[str, str], None]) -> None:
    _watchers[:] = [watcher] * MOST_FIGURES


def show(*_: object, **__: object) -> None:
    """As under another backend with no screen, the figures stay open, so that a test can look at them."""
    if "matplotlib.pyplot" not in sys.modules:
        return
    for manager in sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers():
        figure = manager.canvas.figure
        if _watchers and figure.axes and figure.stale:
            picture = io.BytesIO()
            try:
                figure.savefig(picture, format="png", dpi=min(80, WIDEST_PIXELS / max(figure.get_size_inches())))
            except Exception:
                continue  # A figure that cannot be drawn costs nothing.
            figure.stale = False
            title = figure.get_suptitle() or figure.axes[0].get_title()
            _watchers.pop()(title, binascii.b2a_base64(picture.getvalue(), newline=False).decode())

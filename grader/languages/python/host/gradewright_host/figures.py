"""Where there is no screen, showing or closing a figure hands it to whoever is watching."""

from __future__ import annotations

import binascii
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

MOST_FIGURES = 12
WIDEST_PIXELS = 720


class _Audience:
    """matplotlib calls a backend's functions by name, so what they share has to live here."""

    watcher: Callable[[str, str], None] | None = None
    room = 0
    closes = False
    seen: ClassVar[dict[int, object]] = {}


def use_font_list(folder: str) -> None:
    """matplotlib insists on a folder that it could write to. Without this list it would search for fonts each time."""
    access = os.access
    os.environ["MPLCONFIGDIR"] = folder
    vars(os)["access"] = lambda path, mode, **more: str(path) == folder or access(path, mode, **more)


def watch(watcher: Callable[[str, str], None]) -> None:
    _Audience.watcher, _Audience.room = watcher, MOST_FIGURES


def close_when_shown(closes: bool) -> None:
    """As in Jupyter, or once a window is shut. Otherwise a figure stays open, so that a test can look at it."""
    _Audience.closes = closes


def show(*_: object, **__: object) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for manager in sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers():
            hand_over(manager.canvas.figure)
        if _Audience.closes:
            pyplot.close("all")


def hand_over(figure: Any) -> None:
    if not (_Audience.watcher and _Audience.room and figure.axes) or (
        id(figure) in _Audience.seen and not figure.stale
    ):
        return
    picture = io.BytesIO()
    try:
        dots = min(80, WIDEST_PIXELS / max(figure.get_size_inches()))
        figure.savefig(picture, format="png", dpi=dots, pil_kwargs={"compress_level": 3})
        title = str(figure.get_suptitle() or figure.axes[0].get_title())
    except Exception:
        return  # A figure that cannot be drawn costs nothing.
    figure.stale, _Audience.seen[id(figure)] = False, figure
    _Audience.room -= 1
    _Audience.watcher(title, binascii.b2a_base64(picture.getvalue(), newline=False).decode())


def warm_up() -> None:
    """So that a fork finds the fonts loaded."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        figure, axes = pyplot.subplots()
        axes.plot([0, 1], label="line")
        axes.set_title("Title")
        if pandas := sys.modules.get("pandas"):
            pandas.Series([1.0], ["a"]).plot.bar(ax=axes)
        figure.savefig(io.BytesIO(), format="png", dpi=80)
        pyplot.close("all")

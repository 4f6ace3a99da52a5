"""The capture of matplotlib's figures. There is no screen, so one that is shown or closed is sent as a picture."""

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


class _Capture:
    """The state that the backend's functions share. matplotlib calls them by name, so it has to live here."""

    watcher: Callable[[str, str], None] | None = None
    room = 0
    closes = False
    seen: ClassVar[dict[int, object]] = {}


def use_font_list(folder: str) -> None:
    """Give matplotlib a ready list of fonts, to spare its search. It insists that it could write to the folder."""
    access = os.access
    os.environ["MPLCONFIGDIR"] = folder
    vars(os)["access"] = lambda path, mode, **more: str(path) == folder or access(path, mode, **more)


def watch(watcher: Callable[[str, str], None]) -> None:
    _Capture.watcher, _Capture.room = watcher, MOST_FIGURES


def close_when_shown(closes: bool) -> None:
    """Say whether showing a figure closes it, as in Jupyter. Otherwise it stays open, so that a test can see it."""
    _Capture.closes = closes


def show(*_: object, **__: object) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for manager in sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers():
            send_figure(manager.canvas.figure)
        if _Capture.closes:
            pyplot.close("all")


def send_figure(figure: Any) -> None:
    if not (_Capture.watcher and _Capture.room and figure.axes) or (id(figure) in _Capture.seen and not figure.stale):
        return
    picture = io.BytesIO()
    try:
        dots = min(80, WIDEST_PIXELS / max(figure.get_size_inches()))
        figure.savefig(picture, format="png", dpi=dots, pil_kwargs={"compress_level": 3})
        title = str(figure.get_suptitle() or figure.axes[0].get_title())
    except Exception:
        return  # A figure that cannot be drawn costs nothing.
    figure.stale, _Capture.seen[id(figure)] = False, figure
    _Capture.room -= 1
    _Capture.watcher(title, binascii.b2a_base64(picture.getvalue(), newline=False).decode())


def warm_up() -> None:
    """Draw one figure, so that a fork finds the fonts loaded."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        figure, axes = pyplot.subplots()
        axes.plot([0, 1], label="line")
        axes.set_title("Title")
        if pandas := sys.modules.get("pandas"):
            pandas.Series([1.0], ["a"]).plot.bar(ax=axes)
        figure.savefig(io.BytesIO(), format="png", dpi=80)
        pyplot.close("all")

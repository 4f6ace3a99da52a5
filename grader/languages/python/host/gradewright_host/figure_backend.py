"""matplotlib's backend where there is no screen."""

import importlib
from typing import Any

from .figures import send_figure, show

__all__ = ["FigureCanvas", "show"]
_agg: Any = importlib.import_module("matplotlib.backends.backend_agg")


class Manager(_agg.FigureManagerBase):  # type: ignore[misc]
    def show(self) -> None:
        send_figure(self.canvas.figure)

    def destroy(self) -> None:
        send_figure(self.canvas.figure)


class FigureCanvas(_agg.FigureCanvasAgg):  # type: ignore[misc]
    manager_class = Manager

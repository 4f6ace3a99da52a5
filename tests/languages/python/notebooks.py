"""Notebooks as students hand them in."""

import json
from textwrap import dedent


def notebook(*cells):
    """A cell that starts with "md:" is text. Every code cell has stale outputs, one of them an error."""
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["Too Low!\n"]},
        {"output_type": "error", "ename": "KeyboardInterrupt", "evalue": "", "traceback": []},
    ]
    made = [
        {"cell_type": "markdown", "metadata": {}, "source": cell[3:]}
        if cell.startswith("md:")
        else {
            "cell_type": "code",
            "metadata": {},
            "execution_count": 7,
            "outputs": outputs,
            "source": dedent(cell).splitlines(keepends=True),
        }
        for cell in cells
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": made}, indent=1)

"""Draws marks on a canvas. They cross to JavaScript as one array."""

import functools
import importlib
import sys
from importlib import resources
from typing import Any

import numpy as np

from ..drawing.marks import Marks, wound_alike


@functools.cache
def script() -> Any:
    """The functions in canvas.js."""
    if sys.platform != "emscripten":
        raise RuntimeError(
            "ecsphys.web draws only in a browser, under Pyodide; run "
            "`python -m ecsphys.web game.py site` to write a site for a game"
        )
    source = resources.files("ecsphys.web").joinpath("canvas.js").read_text(encoding="utf-8")
    return importlib.import_module("pyodide.code").run_js(source)


def paint(context: Any, marks: Marks) -> None:
    """Draw marks in order, in the coordinates that the context has."""
    rows = np.empty((len(marks), 11))
    rows[:, :8] = np.ascontiguousarray(wound_alike(marks)).view(np.float64)
    rows[:, 8], rows[:, 9], rows[:, 10] = marks["radius"], marks["stroke"], marks["color"]
    if len(rows):
        script().paint(context, rows.reshape(-1))

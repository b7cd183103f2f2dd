"""The viewer's window, on a page's canvas."""

import importlib
import weakref
from typing import Any

from ..drawing.colors import RGBA, packed
from ..drawing.marks import Marks
from ..drawing.window import FONTS, Area, Listener, Picture
from .canvas import paint, script


class CanvasWindow:
    library = "canvas"

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        self.size = size
        self._page = script().open(title, *size, ", ".join(f'"{font}"' for font in FONTS))
        self._context, self._images = self._page.context, weakref.WeakKeyDictionary[Picture, Any]()

    def clear(self, color: RGBA) -> None:
        self._page.clear(packed(color))

    def paint(self, marks: Marks, clip: Area) -> None:
        self._page.clip(*map(float, clip))
        paint(self._context, marks)
        self._context.restore()

    def image(self, picture: Picture, area: Area) -> None:
        if picture not in self._images:
            rows, columns, _ = picture.pixels.shape
            self._images[picture] = script().image(picture.pixels.reshape(-1), columns, rows)
        self._context.drawImage(self._images[picture], *map(float, area))

    def text(
        self, words: str, at: complex, color: RGBA, size: int, bold: bool, align: float
    ) -> float:
        return float(self._page.text(words, at.real, at.imag, packed(color), size, bold, align))

    def finish(self) -> None:
        self._page.finish()

    def run(self, listener: Listener) -> None:
        """It returns at once, since the browser owns the loop."""
        self._page.run(importlib.import_module("pyodide.ffi").create_proxy(listener))

    def save(self, path: str) -> None:
        raise OSError(f"a page can't write {path}; take a screenshot of it instead")

    def close(self) -> None:
        """The canvas stays, and the game goes on."""

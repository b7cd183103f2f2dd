"""What a back end gives the viewer: a window to draw in, and the player's input.

Places are in the window's pixels, from its top left.
"""

from typing import Any, Protocol

import numpy as np

from .colors import RGBA
from .marks import Marks

Area = tuple[float, float, float, float]
"""The left, top, width and height of a part of a window."""

FONTS = ("DejaVu Sans", "Segoe UI", "Helvetica Neue", "Arial")


class NoWindowError(RuntimeError):
    """Raised when no window can be opened. The message says why, and what to do."""


class Picture:
    """An image for `Pen.image`, copied from an array of bytes with the shape (rows, columns, 4).

    Row 0 is the top, and the channels are red, green, blue and alpha.
    """

    def __init__(self, pixels: Any) -> None:
        self.pixels = np.array(pixels, order="C")
        if self.pixels.dtype != np.uint8 or self.pixels.shape[2:] != (4,) or not self.pixels.size:
            raise ValueError(
                f"pixels has the shape {self.pixels.shape} and the type {self.pixels.dtype}; "
                "give an array of uint8 with the shape (rows, columns, 4)"
            )
        self.pixels.flags.writeable = False


class Listener(Protocol):
    """Keys are named in lower case, as "a", "left" or "space", and so are the mouse's buttons."""

    running: bool

    def update(self, seconds: float) -> None: ...
    def draw(self) -> None: ...
    def on_key(self, key: str, is_down: bool) -> None: ...
    def on_button(self, button: str, is_down: bool) -> None: ...
    def on_move(self, x: float, y: float) -> None: ...
    def on_scroll(self, clicks: float) -> None: ...
    def on_blur(self) -> None: ...


class Window(Protocol):
    library: str

    @property
    def size(self) -> tuple[int, int]: ...
    def clear(self, color: RGBA) -> None: ...
    def paint(self, marks: Marks, clip: Area) -> None: ...
    def image(self, picture: Picture, area: Area) -> None: ...
    def text(
        self, words: str, at: complex, color: RGBA, size: int, bold: bool, align: float
    ) -> float:
        """`at` is on the baseline, that share of the way along the words. It gives their width."""

    def finish(self) -> None:
        """End a frame, with its text on top."""

    def run(self, listener: Listener) -> None: ...
    def save(self, path: str) -> None: ...
    def close(self) -> None: ...

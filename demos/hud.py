"""The readout along the top of the window, and the key help along the bottom."""

import arcade
from pyglet.graphics import Batch

from .scene import BAR, HEIGHT, WIDTH
from .style import FONT, GREY, PANEL, SHARED_KEYS, WHITE, YELLOW, Color, Keys

_MARGIN, _UPPER, _LOWER = 14, 29, 9


class Hud:
    """Laying text out is slow, so each label is made once and changed only when its words do."""

    def __init__(self, name: str, keys: Keys) -> None:
        self.shows_help = True
        self._top, self._bottom = Batch(), Batch()
        top = HEIGHT - BAR
        self._title = _label(name, _MARGIN, top + _UPPER, YELLOW, self._top, bold=True)
        self._status = _label("", self._title.right + 20, top + _UPPER, WHITE, self._top)
        self._figures = _label("", _MARGIN, top + _LOWER, GREY, self._top)
        self._mode = _label("", WIDTH - _MARGIN, top + _LOWER, YELLOW, self._top)
        self._mode.anchor_x = "right"
        self._help = self._key_line(keys, _UPPER, WHITE) + self._key_line(SHARED_KEYS, _LOWER, GREY)

    def _key_line(self, keys: Keys, y: float, color: Color) -> list[arcade.Text]:
        labels, x = [], float(_MARGIN)
        for key, action in keys:
            labels.append(_label(key, x, y, YELLOW, self._bottom))
            labels.append(_label(action, labels[-1].right + 6, y, color, self._bottom))
            x = labels[-1].right + 20
        return labels

    def show(self, status: str, figures: str, mode: str) -> None:
        """Change the words of the readout."""
        self._status.text, self._figures.text, self._mode.text = status, figures, mode

    def draw(self) -> None:
        arcade.draw_lbwh_rectangle_filled(0, HEIGHT - BAR, WIDTH, BAR, PANEL)
        self._top.draw()
        if self.shows_help:
            arcade.draw_lbwh_rectangle_filled(0, 0, WIDTH, BAR, PANEL)
            self._bottom.draw()


def _label(
    text: str, x: float, y: float, color: Color, batch: Batch, *, bold: bool = False
) -> arcade.Text:
    return arcade.Text(text, x, y, color, 11, font_name=FONT, bold=bold, batch=batch)

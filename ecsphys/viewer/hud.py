"""The readout along the top of a window, and the key help along the bottom."""

from .game import Keys
from .pen import Pen

BAR, MARGIN = 48, 14
PANEL, WHITE, GREY, YELLOW = (9, 11, 18, 225), (232, 236, 245), (140, 151, 176), (255, 210, 90)


def _down(pen: Pen, x: float, y: float) -> tuple[float, float]:
    """From the top left, whichever way the world's y points."""
    return pen.screen.to_world((x, y))


def _bar(pen: Pen, top: float) -> None:
    pen.box(min(_down(pen, 0, top), _down(pen, 0, top + BAR)), (pen.size.x, BAR), PANEL)


def draw_readout(pen: Pen, title: str, status: str, figures: str, mode: str) -> None:
    _bar(pen, 0)
    width = pen.text(title, _down(pen, MARGIN, 19), YELLOW, bold=True)
    pen.text(status, _down(pen, MARGIN + width + 20, 19), WHITE)
    pen.text(figures, _down(pen, MARGIN, 39), GREY)
    pen.text(mode, _down(pen, pen.size.x - MARGIN, 39), YELLOW, align="right")


def draw_help(pen: Pen, own: Keys, shared: Keys) -> None:
    _bar(pen, top := pen.size.y - BAR)
    for keys, y, color in ((own, top + 19, WHITE), (shared, top + 39, GREY)):
        x = float(MARGIN)
        for key, action in keys:
            x += pen.text(key, _down(pen, x, y), YELLOW, 14) + 6
            x += pen.text(action, _down(pen, x, y), color, 14) + 20

"""The readout along the top of the window, and the key help along the bottom."""

import pygame

from ..scene import BAR, HEIGHT, WIDTH
from ..style import FONT, GREY, PANEL, SHARED_KEYS, WHITE, YELLOW, Color, Keys

_MARGIN, _UPPER, _LOWER = 14, 5, 25


def load_font(size: int, *, bold: bool = False) -> pygame.Font:
    """The demos' font, or else pygame's own."""
    path = pygame.font.match_font(FONT, bold=bold)
    return pygame.Font(path, size if path else round(size * 1.4))


class Hud:
    """Each bar is an image, drawn again only when its words change."""

    def __init__(self, name: str, keys: Keys) -> None:
        self.shows_help = True
        self._name, self._font, self._bold = name, load_font(14), load_font(14, bold=True)
        self._top, self._bottom = (pygame.Surface((WIDTH, BAR), pygame.SRCALPHA) for _ in range(2))
        self._bottom.fill(PANEL)
        for line, y, color in ((keys, _UPPER, WHITE), (SHARED_KEYS, _LOWER, GREY)):
            x = _MARGIN
            for key, action in line:
                x = self._write(self._bottom, key, x, y, YELLOW) + 6
                x = self._write(self._bottom, action, x, y, color) + 20

    def _write(self, bar: pygame.Surface, text: str, x: int, y: int, color: Color) -> int:
        return bar.blit(self._font.render(text, True, color), (x, y)).right

    def show(self, status: str, figures: str, mode: str) -> None:
        """Change the words of the readout."""
        top = self._top
        top.fill(PANEL)
        title = top.blit(self._bold.render(self._name, True, YELLOW), (_MARGIN, _UPPER))
        self._write(top, status, title.right + 20, _UPPER, WHITE)
        self._write(top, figures, _MARGIN, _LOWER, GREY)
        self._write(top, mode, WIDTH - _MARGIN - self._font.size(mode)[0], _LOWER, YELLOW)

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self._top, (0, 0))
        if self.shows_help:
            screen.blit(self._bottom, (0, HEIGHT - BAR))

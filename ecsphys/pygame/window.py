"""The viewer's window, in pygame."""

import functools
import os
import weakref

import pygame

from ..drawing.colors import RGBA
from ..drawing.marks import Marks
from ..drawing.window import FONTS, Area, Listener, Picture
from .canvas import paint

MOST_FRAMES_A_SECOND = 120
_KEYS = {"return": "enter", "left shift": "shift", "right shift": "shift"}
_BUTTONS = {1: "left", 2: "middle", 3: "right"}


def _font(size: int, bold: bool) -> pygame.Font:
    path = pygame.font.match_font(FONTS, bold=bold)
    return pygame.Font(path, size if path else round(size * 1.4))


class PygameWindow:
    """One that isn't visible is only a surface."""

    library = "pygame"

    def __init__(self, title: str, size: tuple[int, int], visible: bool, resizable: bool) -> None:
        pygame.font.init()
        self._visible, self.surface = visible, pygame.Surface(size, depth=32)
        if visible:
            pygame.display.init()
            # With no display to be had, SDL falls back on a window that nobody could see or close.
            is_unseen = pygame.display.get_driver() in ("offscreen", "dummy")
            if is_unseen and "SDL_VIDEODRIVER" not in os.environ:
                pygame.display.quit()
                raise pygame.error("there is no display")
            pygame.display.set_caption(title)
            self.surface = pygame.display.set_mode(size, pygame.RESIZABLE * resizable)
        font = self._font = functools.cache(_font)
        self._render = functools.lru_cache(256)(
            lambda words, color, size, bold: font(size, bold).render(words, True, color)
        )
        self._words: list[tuple[pygame.Surface, tuple[float, float]]] = []
        self._images = weakref.WeakKeyDictionary[Picture, pygame.Surface]()

    @property
    def size(self) -> tuple[int, int]:
        return self.surface.size

    def clear(self, color: RGBA) -> None:
        self.surface.fill(color)

    def paint(self, marks: Marks, clip: Area) -> None:
        self.surface.set_clip(clip)
        paint(self.surface, marks)
        self.surface.set_clip(None)

    def image(self, picture: Picture, area: Area) -> None:
        size, image = (round(area[2]), round(area[3])), self._images.get(picture)
        if image is None or image.size != size:
            ordered = picture.pixels[..., [2, 1, 0, 3]].tobytes()
            image = pygame.image.frombytes(ordered, picture.pixels.shape[1::-1], "BGRA")  # type: ignore[arg-type, unused-ignore]
            image = self._images[picture] = pygame.transform.smoothscale(image, size)
        self.surface.blit(image, area[:2])

    def text(
        self, words: str, at: complex, color: RGBA, size: int, bold: bool, align: float
    ) -> float:
        image = self._render(words, color, size, bold)
        left, top = at.real - align * image.width, at.imag - self._font(size, bold).get_ascent()
        self._words.append((image, (left, top)))
        return image.width

    def finish(self) -> None:
        self.surface.fblits(self._words)
        self._words = []

    def run(self, listener: Listener) -> None:
        timer = pygame.Clock()
        while listener.running:
            seconds = timer.tick(MOST_FRAMES_A_SECOND) / 1000
            for event in pygame.event.get():
                self.handle(event, listener)
            listener.update(seconds)
            listener.draw()
            pygame.display.flip()

    def handle(self, event: pygame.Event, listener: Listener) -> None:
        match event.type:
            case pygame.QUIT:
                listener.running = False
            case pygame.KEYDOWN | pygame.KEYUP:
                name = pygame.key.name(event.key)
                listener.on_key(_KEYS.get(name, name), event.type == pygame.KEYDOWN)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in _BUTTONS:
                listener.on_move(*event.pos)
                listener.on_button(_BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN)
            case pygame.MOUSEMOTION:
                listener.on_move(*event.pos)
            case pygame.MOUSEWHEEL:
                listener.on_scroll(event.y)
            case pygame.WINDOWFOCUSLOST:
                listener.on_blur()
            case pygame.WINDOWSIZECHANGED:
                self.surface = pygame.display.get_surface() or self.surface

    def save(self, path: str) -> None:
        with open(path, "wb") as file:  # so that a failure is an OSError that names the file
            pygame.image.save(self.surface, file, path)

    def close(self) -> None:
        if self._visible:
            pygame.display.quit()

"""`Player` runs a `Game` in a window, with the controls that every game has."""

import math
from typing import ClassVar

from .. import Vec2, checks
from ..drawing.window import Window
from . import hud
from .game import Game, Keys
from .pen import Pen, rgba
from .windows import open_window

MOST_STEPS = 4
"""In one frame. A machine that can't keep up slows the game, and doesn't fall further behind."""
READOUT_PERIOD = 0.2
"""The seconds between changes of the readout. Any faster, and it can't be read."""


class Player:
    """Steps a game at its fixed rate, draws it, and hands it the input that a window reports."""

    keys: ClassVar[Keys] = (
        ("P", "pause"),
        ("N", "one step"),
        ("O", "overlay"),
        ("H", "hide help"),
        ("Esc", "quit"),
    )

    def __init__(self, game: Game, window: Window, title: str) -> None:
        self.game, self.window, self.title = checks.instance("game", game, Game), window, title
        self.running, self.shows_overlay, self.shows_help = True, False, True
        self._owed = self.until_readout = 0.0
        self._readout, self._size = ("", "", ""), window.size

    def step(self) -> None:
        """Take input, and advance the game once."""
        self.game.control()
        self.game.step()
        self.game.update()

    def update(self, seconds: float) -> None:
        """Run the steps that are due after a frame of that length."""
        game, self.until_readout = self.game, self.until_readout - seconds
        game.animate(seconds)
        if game.paused:
            return
        owed = self._owed + seconds * game.time_scale / game.dt if game.dt else 1.0
        owed = min(owed, MOST_STEPS)
        # Rounding down would turn a frame clock's jitter into frames of no step and of two.
        steps = math.floor(owed + 1e-9) if game.interpolates else round(owed)
        self._owed = owed - steps
        game.fraction = max(self._owed, 0.0) if game.interpolates else None
        for _ in range(steps):
            if not game.paused:
                self.step()

    def figures(self) -> str:
        """Return one line on the engine, for the top of the window."""
        stats = self.game.physics.stats
        return (
            f"bodies {stats.bodies:,}   contacts {stats.contacts:,}   "
            f"step {stats.step_seconds * 1000:.2f} ms"
        )

    def _follow_size(self) -> None:
        camera, size = self.game.camera, self.window.size
        if size != self._size:
            center, camera.size, self._size = camera.center, Vec2(*size), size
            camera.offset += center - camera.center

    def draw(self) -> None:
        """Draw one frame of the game."""
        game, pen = self.game, Pen(self.window, self.game.physics)
        self._follow_size()
        if self.shows_overlay:
            game.fraction = None  # the contacts are those at the end of the step
        self.window.clear(rgba(game.background))
        with pen.through(game.camera):
            game.draw(pen)
            if self.shows_overlay:
                game.draw_overlay(pen)
        game.draw_screen(pen)
        if self.until_readout <= 0:
            self.until_readout = READOUT_PERIOD
            self._readout = game.status(), self.figures(), "paused" * game.paused
        hud.draw_readout(pen, self.title, *self._readout)
        if self.shows_help:
            can_quit = self.window.library != "canvas"
            hud.draw_help(pen, game.keys, tuple(k for k in self.keys if can_quit or k[0] != "Esc"))
        pen.flush()
        self.window.finish()

    def save_screenshot(self, path: str) -> None:
        """Draw a frame, and write it in the format that the file's name asks for."""
        self.until_readout = 0.0
        self.draw()
        self.window.save(path)

    def press(self, key: str) -> None:
        """Act on a key that has gone down. The game gets those that the player doesn't keep."""
        game = self.game
        match key:
            case "escape":
                self.running = False
            case "p":
                game.paused = not game.paused
            case "n":
                game.paused, game.fraction = True, None
                self.step()
            case "o":
                self.shows_overlay = not self.shows_overlay
            case "h":
                self.shows_help = not self.shows_help
            case _:
                game.held.add(key)
                game.on_key_press(key)

    def on_key(self, key: str, is_down: bool) -> None:
        """Take the window's news of a key."""
        self.until_readout = 0.0
        self.press(key) if is_down else self.game.held.discard(key)

    def on_button(self, button: str, is_down: bool) -> None:
        """Take the window's news of a mouse button."""
        if is_down:
            self.game.buttons.add(button)
            self.game.on_mouse_press(button)
        else:
            self.game.buttons.discard(button)

    def on_move(self, x: float, y: float) -> None:
        """Take the mouse's place, in pixels from the window's top left."""
        if (x, y) != self.game.pointer:
            self.game.pointer = Vec2(x, y)
            self.game.on_mouse_move()

    def on_scroll(self, clicks: float) -> None:
        """Take a turn of the mouse's wheel."""
        self.game.on_mouse_scroll(clicks)

    def on_blur(self) -> None:
        """Let go of everything, since a window without the focus isn't told of releases."""
        self.game.held.clear()
        self.game.buttons.clear()


def play(game: Game, title: str = "ecsphys", *, library: str = "arcade") -> None:
    """Play a game until its window is closed. In a browser it returns at once, and plays on.

    It draws with `library`, or else with the other. If it can't, it raises `NoWindowError`.
    """
    checks.instance("game", game, Game)
    window = open_window(title, library=library)
    try:
        window.run(Player(game, window, title))
    finally:
        window.close()

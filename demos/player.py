"""Plays the demos in a window: the viewer's player, with a reset, a grid swap and a next demo."""

from typing import Any

from ecsphys.viewer import Player, Window, open_window

from .catalog import DEMOS
from .scene import Options, Scene
from .view import View


class DemoPlayer(Player):
    """With `frames` it takes one step a frame, so a run repeats exactly, and then stops.

    The scene then plays itself until someone uses the demo's own controls.
    """

    keys = (("M", "next demo"), ("R", "reset"), ("G", "swap grid"), *Player.keys)
    game: View[Any]

    def __init__(self, name: str, scene: Scene, window: Window, frames: int | None = None) -> None:
        super().__init__(DEMOS[name].view(scene, window.library), window, name)
        self.scene, self.autoplays, self._frames_left = scene, frames is not None, frames

    def _show(self, scene: Scene) -> None:
        old, self.scene = self.game, scene
        self.game = DEMOS[self.title].view(scene, self.window.library)
        self.game.held, self.game.pointer, self.game.paused = old.held, old.pointer, old.paused

    def _next_demo(self) -> None:
        names = list(DEMOS)
        self.title = names[(names.index(self.title) + 1) % len(names)]
        options = Options({"grid": self.scene.physics.config.grid}, seed=self.scene.options.seed)
        self.scene.close()
        self._show(DEMOS[self.title].scene(options))

    def step(self) -> None:
        if self.autoplays:
            self.scene.autoplay()
        else:
            self.game.control()
        self.scene.step()
        self.game.update()

    def update(self, seconds: float) -> None:
        if self._frames_left is None or self.game.paused:
            super().update(seconds)
        elif self._frames_left == 0:
            self.running = False
        else:
            self._frames_left -= 1
            self.until_readout -= seconds
            self.step()

    def figures(self) -> str:
        return self.scene.readout()

    def press(self, key: str) -> None:
        if key == "m":
            self._next_demo()
        elif key == "r":
            self._show(self.scene.restarted())
        elif key == "g":
            self.scene.swap_grid()
        else:
            super().press(key)
            self.autoplays &= key not in self.game.held

    def on_button(self, button: str, is_down: bool) -> None:
        self.autoplays = False
        super().on_button(button, is_down)

    def on_scroll(self, clicks: float) -> None:
        self.autoplays = False
        super().on_scroll(clicks)


def play_in_browser(query: str) -> DemoPlayer:
    """Start the demo that a page's address names, as `?car` does."""
    name = query.lstrip("?") if query.lstrip("?") in DEMOS else next(iter(DEMOS))
    window = open_window("ecsphys demos")
    window.run(player := DemoPlayer(name, DEMOS[name].scene(), window))
    return player

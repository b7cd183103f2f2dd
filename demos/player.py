"""Plays any arcade demo in a window, with the controls that all of them share."""

from typing import Any

import arcade
from arcade import key

from ecsphys import Vec2

from .catalog import DEMOS
from .hud import Hud
from .scene import HEIGHT, READOUT_PERIOD, WIDTH, Scene
from .view import View

MAX_STEPS_PER_FRAME = 4
"""A machine that can't keep up slows the game, instead of falling ever further behind."""


def open_window(name: str, *, visible: bool = True) -> arcade.Window:
    """A window of the size that the demos are laid out for."""
    return arcade.Window(WIDTH, HEIGHT, f"ecsphys: {name}", visible=visible, vsync=visible)


class Player(arcade.View):
    """Steps a scene at its fixed rate, draws its view, and hands input to that view.

    With `frames` it takes one step a frame, so that a run repeats exactly, and stops after so many.
    The scene then plays itself until someone uses the demo's own controls.
    """

    def __init__(self, name: str, scene: Scene, frames: int | None = None) -> None:
        super().__init__()
        view_type = DEMOS[name].load_view()
        assert issubclass(view_type, View), f"{name} is not drawn with arcade"
        self._view_type = view_type
        self.hud = Hud(name, self._view_type.keys)
        self.paused = self.shows_overlay = False
        self.autoplays = frames is not None
        self._frames_left = frames
        self._owed = self._until_readout = 0.0
        self._show(scene)

    def _show(self, scene: Scene) -> None:
        self.scene = scene
        self.window.default_camera.use()
        self.view: View[Any] = self._view_type(scene)

    def step(self) -> None:
        """Take input, or autoplay, and advance the scene once."""
        if self.autoplays:
            self.scene.autoplay()
        else:
            self.view.control()
        self.scene.step()
        self.view.update()

    def reset(self) -> None:
        """Start the scene again, on the grid that is in use now."""
        view = self.view
        self._show(self.scene.restarted())
        self.view.held, self.view.pointer = view.held, view.pointer

    def save_screenshot(self, path: str) -> None:
        """Draw a frame, and write it in the format that the file's name asks for."""
        self._until_readout = 0.0
        self.on_draw()
        arcade.get_image().convert("RGB").save(path)

    def on_update(self, delta_time: float) -> None:
        self._until_readout -= delta_time
        if self.paused:
            return
        if self._frames_left == 0:
            arcade.exit()
        elif self._frames_left is not None:
            self._frames_left -= 1
            self.step()
        else:
            for _ in range(self._steps_due(delta_time)):
                self.step()

    def _steps_due(self, delta_time: float) -> int:
        if self.scene.dt == 0:
            return 1
        self._owed = min(self._owed + delta_time / self.scene.dt, MAX_STEPS_PER_FRAME)
        # Rounding down would turn a frame clock's jitter into frames of no step and of two.
        steps = round(self._owed)
        self._owed -= steps
        return steps

    def on_draw(self) -> None:
        self.clear(self.view.background)
        with self.view.camera.activate():
            self.view.draw()
            if self.shows_overlay:
                self.view.draw_overlay()
        self.view.draw_screen()
        if self._until_readout <= 0:
            self._until_readout = READOUT_PERIOD
            mode = f"paused at step {self.scene.frame:,}" if self.paused else ""
            self.hud.show(self.scene.status(), self.scene.readout(), mode)
        self.hud.draw()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._until_readout = 0.0
        match symbol:
            case key.ESCAPE:
                arcade.exit()
            case key.P:
                self.paused = not self.paused
            case key.N:
                self.paused = True
                self.step()
            case key.R:
                self.reset()
            case key.G:
                self.scene.swap_grid()
            case key.O:
                self.shows_overlay = not self.shows_overlay
            case key.H:
                self.hud.shows_help = not self.hud.shows_help
            case _:
                self.autoplays = False
                self.view.held.add(symbol)
                self.view.on_key_press(symbol)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self.view.held.discard(symbol)

    def on_deactivate(self) -> None:
        """A window without the focus is never told that a key was let go."""
        self.view.held.clear()
        self.view.buttons.clear()

    def on_close(self) -> bool:
        """Stop the loop, but keep the window for a screenshot."""
        arcade.exit()
        return True

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.autoplays = False
        self.view.pointer = Vec2(x, y)
        self.view.buttons.add(button)
        self.view.on_mouse_press(button)

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.view.buttons.discard(button)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self.view.pointer = Vec2(x, y)
        self.view.on_mouse_move()

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.autoplays = False
        self.view.pointer = Vec2(x, y)
        self.view.on_mouse_scroll(scroll_y)

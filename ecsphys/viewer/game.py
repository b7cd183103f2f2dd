"""`Game`, the half of a window that a game writes."""

from typing import ClassVar

import esper

from .. import Physics, Vec2, checks
from ..drawing import DebugMarks, FillMarks
from ..drawing.camera import AreaCamera
from ..drawing.colors import BACKGROUND
from .pen import Pen
from .windows import SIZE

Keys = tuple[tuple[str, str], ...]


class Game:
    """Shows a world, and takes a player's input. Subclass it, and override the hooks you need."""

    keys: ClassVar[Keys] = ()
    """The game's controls for the help line, each as (key, what it does)."""
    background: ClassVar[tuple[int, int, int]] = BACKGROUND
    """The colour that each frame starts with."""
    interpolates: ClassVar[bool] = False
    """Whether frames are drawn between steps, which slow motion needs. See `fraction`."""

    def __init__(self, physics: Physics) -> None:
        self.physics = checks.instance("physics", physics, Physics)
        self.camera = AreaCamera(physics, SIZE)
        """At first, a pixel of the world is a pixel of the window."""
        self.renderer, self.overlay = FillMarks(physics), DebugMarks(physics)
        self.held: set[str] = set()
        """The keys that are down."""
        self.buttons: set[str] = set()
        """The mouse buttons that are down."""
        self.pointer = Vec2(*SIZE) / 2
        """The mouse, in pixels from the window's top left."""
        self.paused, self.time_scale = False, 1.0
        self.fraction: float | None = None
        """How far through the latest step to draw, or None for its end."""
        self.setup()

    @property
    def mouse(self) -> Vec2:
        """The point of the world that the mouse is at."""
        return self.camera.to_world(self.pointer - self.camera.corner)

    @property
    def dt(self) -> float:
        """The length of a step, in seconds."""
        return min(self.physics.config.dt, self.physics.config.max_dt)

    def pressed(self, *keys: str) -> bool:
        """Return whether any of some keys is down."""
        return not self.held.isdisjoint(keys)

    def setup(self) -> None:
        """Make what the game needs, once."""

    def control(self) -> None:
        """Act on the keys and buttons that are down, before each step."""

    def step(self) -> None:
        """Advance the world by one step."""
        with self.physics.visit():
            esper.process(self.dt)

    def update(self) -> None:
        """Follow the world after each step: move the camera, or age an effect."""

    def animate(self, seconds: float) -> None:
        """Do whatever goes on in every frame, even in a pause."""

    def draw(self, pen: Pen) -> None:
        """Draw the world, through `camera`."""
        pen.world(self.renderer, self.fraction)

    def draw_overlay(self, pen: Pen) -> None:
        """Draw the debug overlay, while it is switched on."""
        pen.world(self.overlay)

    def draw_screen(self, pen: Pen) -> None:
        """Draw on top of the world, in the window's own pixels."""

    def status(self) -> str:
        """Return one line on the state of the game, for the top of the window."""
        return ""

    def on_key_press(self, key: str) -> None:
        """Act on a key that has gone down, such as "a", "left" or "space"."""

    def on_mouse_press(self, button: str) -> None:
        """Act on the button "left", "middle" or "right" going down at `mouse`."""

    def on_mouse_move(self) -> None:
        """Act on a move of `mouse`, with or without `buttons` down."""

    def on_mouse_scroll(self, clicks: float) -> None:
        """Act on a turn of the wheel. Up is positive."""

"""The half of a demo that draws and takes input, in arcade."""

from typing import ClassVar, Generic, TypeVar

import arcade

from ecsphys import Vec2
from ecsphys.arcade import DebugOverlay, ShapeRenderer

from .scene import HEIGHT, WIDTH, Scene
from .style import (
    BLUE,
    FONT,
    GREEN,
    GREY,
    NIGHT,
    ORANGE,
    RED,
    STONE,
    TEAL,
    VIOLET,
    WHITE,
    YELLOW,
    Color,
    Keys,
)

__all__ = [
    "BLUE",
    "FONT",
    "GREEN",
    "GREY",
    "NIGHT",
    "ORANGE",
    "RED",
    "STONE",
    "TEAL",
    "VIOLET",
    "WHITE",
    "YELLOW",
    "Color",
    "Keys",
    "View",
]

S = TypeVar("S", bound=Scene)


class View(Generic[S]):
    """Shows one scene. A reset makes a new scene and a new view."""

    keys: ClassVar[Keys] = ()
    """The demo's own controls for the help line, as (key, what it does)."""
    background: ClassVar[Color] = NIGHT

    def __init__(self, scene: S) -> None:
        self.scene = scene
        self.camera = arcade.Camera2D()
        """At first, one unit of the world is one pixel of the window."""
        self.renderer = ShapeRenderer(scene.physics)
        self._overlay = DebugOverlay(scene.physics)
        self.held: set[int] = set()
        """The keys that are down."""
        self.buttons: set[int] = set()
        """The mouse buttons that are down."""
        self.pointer = Vec2(WIDTH / 2, HEIGHT / 2)
        """The mouse, in the window."""
        self.setup()

    @property
    def mouse(self) -> Vec2:
        """The mouse, in the world."""
        x, y, _ = self.camera.unproject(self.pointer)
        return Vec2(x, y)

    def pressed(self, *keys: int) -> bool:
        """Whether any of some keys is down."""
        return not self.held.isdisjoint(keys)

    def setup(self) -> None:
        """Make what the view needs: colours, sprites, labels."""

    def control(self) -> None:
        """Pass held keys and buttons on to the scene, before each step that isn't autoplayed."""

    def update(self) -> None:
        """Follow the scene, after each step: move the camera, age the effects."""

    def draw(self) -> None:
        """Draw the world, under `camera`. The overlay goes on top."""
        self.renderer.draw()

    def draw_overlay(self) -> None:
        """Draw the debug overlay, under `camera`, while it is switched on."""
        self._overlay.draw()

    def draw_screen(self) -> None:
        """Draw on top of the overlay, in the window's own pixels."""

    def on_key_press(self, key: int) -> None:
        """A key that the window doesn't keep for itself went down."""

    def on_mouse_press(self, button: int) -> None:
        """A button went down at `mouse`."""

    def on_mouse_move(self) -> None:
        """`mouse` moved, with or without `buttons` down."""

    def on_mouse_scroll(self, clicks: float) -> None:
        """The wheel turned. Up is positive."""

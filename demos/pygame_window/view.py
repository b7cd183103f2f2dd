"""The half of a demo that draws and takes input, in pygame."""

from typing import ClassVar, Generic, TypeVar

import pygame

from ecsphys.pygame import Camera, ShapeRenderer

from ..scene import Scene
from ..style import NIGHT, Color, Keys

S = TypeVar("S", bound=Scene)


class PygameView(Generic[S]):
    """Shows one scene. A reset makes a new scene and a new view."""

    keys: ClassVar[Keys] = ()
    """The demo's own controls for the help line, as (key, what it does)."""
    background: ClassVar[Color] = NIGHT

    def __init__(self, scene: S, screen: pygame.Surface) -> None:
        self.scene, self.screen = scene, screen
        self.camera = Camera(scene.physics, screen)
        self.renderer = ShapeRenderer(scene.physics)
        self.held: set[int] = set()
        """The keys that are down."""
        self.setup()

    def pressed(self, *keys: int) -> bool:
        """Whether any of some keys is down."""
        return not self.held.isdisjoint(keys)

    def setup(self) -> None:
        """Make what the view needs: colours, sprites, fonts."""

    def time_scale(self) -> float:
        """Under 1 for slow motion."""
        return 1.0

    def control(self) -> None:
        """Pass held keys on to the scene, before each step that isn't autoplayed."""

    def update(self) -> None:
        """Follow the scene, after each step."""

    def draw(self, fraction: float) -> None:
        """Draw the world, that far through the latest step. The overlay goes on top."""
        self.renderer.draw(self.camera, fraction)

    def draw_screen(self) -> None:
        """Draw on top of the overlay, in the window's own pixels."""

    def on_key_press(self, key: int) -> None:
        """A key that the window doesn't keep for itself went down."""

    def on_mouse_scroll(self, clicks: float) -> None:
        """The wheel turned. Up is positive."""

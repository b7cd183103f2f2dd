"""Lets the mouse drag and turn the two shapes, over a diagram of the test between them."""

import arcade
from arcade.key import KEY_1, KEY_2, LEFT, RIGHT, SPACE, E, Q

from ecsphys import Vec2

from ..view import GREY, RED, View
from . import diagram
from .scene import SatScene

TURN_SPEED = 1.8
TURN_PER_CLICK = 0.1


class SatView(View[SatScene]):
    keys = (
        ("Drag", "move"),
        ("Right drag, wheel or Q E", "turn"),
        ("1 2", "change a shape"),
        ("Space", "push apart"),
    )

    def setup(self) -> None:
        self._table = diagram.Table()
        self._chosen = 1
        self._grip: Vec2 | None = None
        """From the chosen shape's centre to the mouse, if the latest click was on that shape."""
        for entity, color in zip(self.scene.entities, diagram.SHAPE_COLORS, strict=True):
            self.renderer.set_color(entity, (*color, 150))

    def draw(self) -> None:
        analysis = self.scene.analysis()
        diagram.draw_regions(analysis)
        for axis in analysis.axes:
            diagram.draw_axis(axis, analysis)
        self.renderer.draw()
        for piece, color in zip(analysis.pieces, diagram.SHAPE_COLORS, strict=True):
            diagram.draw_outline(piece, color, Vec2(0, 0))
        diagram.draw_centres(analysis)
        if overlap := self.scene.overlap():
            diagram.draw_outline(analysis.pieces[1], GREY, overlap.penetration)
            diagram.draw_arrow(self.scene.transforms[1].position, overlap.penetration, RED)

    def draw_screen(self) -> None:
        self._table.draw(self.scene.analysis(), self.scene.kinds)

    def control(self) -> None:
        way = self.pressed(Q, LEFT) - self.pressed(E, RIGHT)
        if way:
            self.scene.turn(self._chosen, way * TURN_SPEED * self.scene.dt)

    def on_key_press(self, key: int) -> None:
        if key in (KEY_1, KEY_2):
            self._chosen, self._grip = key - KEY_1, None
            self.scene.next_kind(self._chosen)
        elif key == SPACE:
            self.scene.separate()

    def on_mouse_press(self, button: int) -> None:
        self._grip = None
        if (which := self.scene.shape_at(self.mouse)) is not None:
            self._chosen, self._grip = which, self.mouse - self.scene.transforms[which].position

    def on_mouse_move(self) -> None:
        if self._grip is None:
            return
        if arcade.MOUSE_BUTTON_LEFT in self.buttons:
            self.scene.move(self._chosen, self.mouse - self._grip)
        elif arcade.MOUSE_BUTTON_RIGHT in self.buttons:
            grip = self.mouse - self.scene.transforms[self._chosen].position
            self.scene.turn(self._chosen, grip.angle - self._grip.angle)
            self._grip = grip

    def on_mouse_scroll(self, clicks: float) -> None:
        if not self.buttons and (which := self.scene.shape_at(self.mouse)) is not None:
            self._chosen = which
        self.scene.turn(self._chosen, clicks * TURN_PER_CLICK)

"""Lets the mouse drag and turn the two shapes, over a diagram of the test between them."""

from ecsphys import Vec2
from ecsphys.viewer import Pen

from ..style import GREY, RED
from ..view import View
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
        self._chosen = 1
        self._grip: Vec2 | None = None
        """From the chosen shape's centre to the mouse, if the latest click was on that shape."""
        for entity, color in zip(self.scene.entities, diagram.SHAPE_COLORS, strict=True):
            self.renderer.set_color(entity, (*color, 150))

    def draw(self, pen: Pen) -> None:
        analysis = self.scene.analysis()
        diagram.draw_regions(pen, analysis)
        for axis in analysis.axes:
            diagram.draw_axis(pen, axis, analysis)
        pen.world(self.renderer)
        for piece, color in zip(analysis.pieces, diagram.SHAPE_COLORS, strict=True):
            diagram.draw_outline(pen, piece, color, Vec2(0, 0))
        diagram.draw_centres(pen, analysis)
        if overlap := self.scene.overlap():
            diagram.draw_outline(pen, analysis.pieces[1], GREY, overlap.penetration)
            diagram.draw_arrow(pen, self.scene.transforms[1].position, overlap.penetration, RED)

    def draw_screen(self, pen: Pen) -> None:
        diagram.draw_table(pen, self.scene.analysis(), self.scene.kinds)

    def control(self) -> None:
        way = self.pressed("q", "left") - self.pressed("e", "right")
        if way:
            self.scene.turn(self._chosen, way * TURN_SPEED * self.scene.dt)

    def on_key_press(self, key: str) -> None:
        if key in ("1", "2"):
            self._chosen, self._grip = int(key) - 1, None
            self.scene.next_kind(self._chosen)
        elif key == "space":
            self.scene.separate()

    def on_mouse_press(self, button: str) -> None:
        self._grip = None
        if (which := self.scene.shape_at(self.mouse)) is not None:
            self._chosen, self._grip = which, self.mouse - self.scene.transforms[which].position

    def on_mouse_move(self) -> None:
        if self._grip is None:
            return
        if "left" in self.buttons:
            self.scene.move(self._chosen, self.mouse - self._grip)
        elif "right" in self.buttons:
            grip = self.mouse - self.scene.transforms[self._chosen].position
            self.scene.turn(self._chosen, grip.angle - self._grip.angle)
            self._grip = grip

    def on_mouse_scroll(self, clicks: float) -> None:
        if not self.buttons and (which := self.scene.shape_at(self.mouse)) is not None:
            self._chosen = which
        self.scene.turn(self._chosen, clicks * TURN_PER_CLICK)

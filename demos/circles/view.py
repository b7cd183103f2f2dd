"""Colours the circles by size, and adds more under the mouse."""

import esper

from ecsphys import Shape
from ecsphys.viewer import Pen

from ..style import BLUE, GREEN, ORANGE, RED, STONE, TEAL, YELLOW
from ..view import View
from .scene import RADII, CirclesScene

COLORS = dict(zip(RADII, (BLUE, TEAL, GREEN, YELLOW, ORANGE, RED), strict=True))


class CirclesView(View[CirclesScene]):
    keys = (("Click or drag", "add circles"), ("Space", "gravity on or off"))

    def setup(self) -> None:
        self._coloured = 0
        for obstacle in self.scene.obstacles:
            self.renderer.set_color(obstacle, STONE)

    def draw(self, pen: Pen) -> None:
        for circle in self.scene.circles[self._coloured :]:
            radius = esper.component_for_entity(circle, Shape).pieces[0].radius
            self.renderer.set_color(circle, COLORS[round(radius / self.scene.scale)])
        self._coloured = len(self.scene.circles)
        pen.world(self.renderer)

    def control(self) -> None:
        if self.buttons:
            self.scene.burst(self.mouse, tries=4)

    def on_mouse_press(self, button: str) -> None:
        self.scene.burst(self.mouse)

    def on_key_press(self, key: str) -> None:
        if key == "space":
            self.scene.toggle_gravity()

"""Draws the sling and the arc of its shot."""

import arcade
import esper

from ecsphys.arcade import ShapeRenderer

from ..view import GREEN, GREY, ORANGE, RED, STONE, WHITE, YELLOW, View
from .scene import BALL, CRATE, SHOT, SLING, SPEED_PER_PIXEL, Part, SlingshotScene

FLASH_FRAMES = 15


class SlingshotView(View[SlingshotScene]):
    keys = (("Drag and let go", "shoot"), ("Drag a body", "move it"))

    def setup(self) -> None:
        self.renderer = ShapeRenderer(
            self.scene.physics, color=RED, tile_color=STONE, spokes=True, dim_sleepers=True
        )
        for entity, part in esper.get_component(Part):
            self.renderer.set_color(entity, {BALL: GREEN, CRATE: ORANGE}.get(part, YELLOW))
        self._aiming = False
        self._broken_at: list[int] = []

    def on_mouse_press(self, button: int) -> None:
        if self.buttons == {button}:
            self._aiming = not self.scene.dragger.grab(self.mouse)

    def control(self) -> None:
        if self.buttons:
            self.scene.dragger.move(self.mouse)
            return
        self.scene.dragger.release()
        if self._aiming:
            self._aiming = False
            self.scene.shoot(self.scene.pull_to(self.mouse))

    def update(self) -> None:
        new = len(self.scene.breaking.broken) - len(self._broken_at)
        self._broken_at += [self.scene.frame] * new

    def draw(self) -> None:
        self.renderer.draw()
        self._draw_sling()
        if joint := self.scene.dragger.joint:
            arcade.draw_line(*joint.anchors[1], *joint.target, WHITE, 2)
            arcade.draw_circle_filled(*joint.anchors[1], 4, WHITE)
        for place, frame in zip(self.scene.breaking.broken, self._broken_at, strict=True):
            if (age := (self.scene.frame - frame) / FLASH_FRAMES) < 1:
                arcade.draw_circle_outline(*place, 10 + 30 * age, (*WHITE, int(255 * (1 - age))), 3)

    def _draw_sling(self) -> None:
        pull = self.scene.pull_to(self.mouse if self._aiming else SLING)
        fork, pouch = SLING - (0, 40), SLING + pull
        arcade.draw_line(*fork, *(SLING - (0, 110)), GREY, 6)
        for tip in (SLING - (18, 0), SLING - (-18, 0)):
            arcade.draw_line(*fork, *tip, GREY, 5)
            arcade.draw_line(*tip, *pouch, WHITE, 2)
        arcade.draw_circle_filled(*pouch, SHOT.pieces[0].radius, RED)
        for dot in range(1, 12 if self._aiming else 0):
            seconds, (_, gravity) = dot * 0.05, self.scene.physics.config.gravity
            x, y = SLING - pull * (SPEED_PER_PIXEL * seconds)
            arcade.draw_circle_filled(x, y + gravity * seconds**2 / 2, 2, WHITE)

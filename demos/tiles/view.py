"""Steers the rider from the keys, and paints tiles with the mouse."""

import arcade
import esper
from arcade.key import LEFT, RIGHT, SPACE, TAB, UP, A, B, D, E, Q, W

from ecsphys import Hit, Tile, Vec2

from ..effects import DamageNumbers, draw_health_bars
from ..scene import BAR, HEIGHT, WIDTH
from ..view import BLUE, FONT, NIGHT, ORANGE, RED, STONE, TEAL, VIOLET, WHITE, YELLOW, View
from .course import CELL, ORIGIN
from .scene import FULL_HEALTH, TilesScene

BRUSHES = [tile for tile in Tile if tile != Tile.EMPTY]
CURVE, RAMP = (88, 102, 138), (88, 102, 138, 130)


class TilesView(View[TilesScene]):
    keys = (
        ("← →", "drive"),
        ("Space", "jump"),
        ("Tab", "circle or box"),
        ("B", "pour balls at the mouse"),
        ("Left button", "paint"),
        ("Right button", "erase"),
        ("Wheel or Q E", "choose a tile"),
    )

    def setup(self) -> None:
        course = self.scene.course
        self.renderer.set_color(self.scene.player, ORANGE)
        for maps, color in (
            ((course.ground,), STONE),
            (course.curves, CURVE),
            (course.ramps, RAMP),
        ):
            for entity in maps:
                self.renderer.set_color(entity, color)
        self._coloured = self._brush = 0
        self._stroke: Vec2 | None = None
        """Where the mouse last was, or None until it has been used."""
        self._brush_name = arcade.Text(
            "", WIDTH - 30, HEIGHT - BAR - 17, WHITE, 10, font_name=FONT, anchor_x="right"
        )
        self._numbers = DamageNumbers(4)
        esper.set_handler("damage", self._show_damage)

    def _show_damage(self, hit: Hit, amount: float) -> None:
        self._numbers.add(hit.entity, hit.point + Vec2(0, 24), amount, RED)

    def control(self) -> None:
        self.scene.rider.steer = self.pressed(RIGHT, D) - self.pressed(LEFT, A)
        if self.pressed(B):
            self.scene.pour(self.mouse)

    def update(self) -> None:
        self._numbers.update(self.scene.dt)

    def draw(self) -> None:
        scene = self.scene
        for ball in scene.balls[self._coloured :]:
            self.renderer.set_color(ball, (BLUE, TEAL, VIOLET)[ball % 3])
        self._coloured = len(scene.balls)
        self.renderer.draw()
        centre, up = scene.transform.position, Vec2(0, 1).rotated(scene.transform.angle)
        arcade.draw_line(*centre, *centre + up * 7, NIGHT, 3)
        draw_health_bars([(centre + Vec2(0, 22), scene.health.points / FULL_HEALTH)])
        self._numbers.draw()
        if self._stroke is not None and (cell := scene.cell_at(self.mouse)):
            corner = ORIGIN + Vec2(*cell) * CELL
            outline = [corner + point * CELL for point in BRUSHES[self._brush].outline()]
            arcade.draw_lbwh_rectangle_filled(*corner, CELL, CELL, (*YELLOW, 40))
            arcade.draw_line_strip([*outline, outline[0]], YELLOW)

    def draw_screen(self) -> None:
        self._brush_name.text = f"brush: Tile.{BRUSHES[self._brush].name}"
        self._brush_name.draw()

    def on_key_press(self, key: int) -> None:
        if key in (SPACE, UP, W):
            self.scene.rider.wants_jump = True
        elif key == TAB:
            self.scene.swap_shape()
        elif key in (Q, E):
            self.on_mouse_scroll(1 if key == E else -1)

    def on_mouse_press(self, button: int) -> None:
        self._stroke = self.mouse
        self.on_mouse_move()

    def on_mouse_move(self) -> None:
        start, self._stroke = self._stroke or self.mouse, self.mouse
        if arcade.MOUSE_BUTTON_LEFT in self.buttons:
            self.scene.paint(start, self.mouse, BRUSHES[self._brush])
        elif arcade.MOUSE_BUTTON_RIGHT in self.buttons:
            self.scene.paint(start, self.mouse, Tile.EMPTY)

    def on_mouse_scroll(self, clicks: float) -> None:
        self._brush = (self._brush + (clicks > 0) - (clicks < 0)) % len(BRUSHES)

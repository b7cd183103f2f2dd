"""Steers the rider from the keys, and paints tiles with the mouse."""

import math

import esper

from ecsphys import Hit, Tile, Vec2
from ecsphys.viewer import Pen, ShapeRenderer

from ..backdrop import Backdrop
from ..effects import DamageNumbers, draw_banner, draw_health_bars
from ..scene import BAR, HEIGHT, WIDTH
from ..sparks import Sparks
from ..style import BLUE, CLEAR, NIGHT, ORANGE, RED, TEAL, VIOLET, WHITE, YELLOW
from ..turf import Turf
from ..view import View
from .course import CELL, ORIGIN
from .scene import FULL_HEALTH, TilesScene

BRUSHES = [tile for tile in Tile if tile != Tile.EMPTY]
RAMP, GLINT = (112, 80, 58, 150), (255, 244, 190)
DIAMOND = Vec2(0, 9), Vec2(7, 2), Vec2(0, -9), Vec2(-7, 2)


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
        self.renderer = ShapeRenderer(
            self.physics, color=ORANGE, tile_color=CLEAR, sensor_color=CLEAR
        )
        self._backdrop, self._turf, self._sparks = Backdrop(), Turf(self.physics), Sparks()
        for ramp in self.scene.course.ramps:
            self._turf.leave_out(ramp)
            self.renderer.set_color(ramp, RAMP)
        self._coloured = self._brush = 0
        self._stroke: Vec2 | None = None
        """Where the mouse last was, or None until it has been used."""
        self._numbers = DamageNumbers(4)
        esper.set_handler("damage", self._show_damage)
        esper.set_handler("gem", self._show_gem)

    def _show_gem(self, place: Vec2) -> None:
        self._sparks.add(place, 24, 70)

    def _show_damage(self, hit: Hit, amount: float) -> None:
        self._numbers.add(hit.entity, hit.point + Vec2(0, 24), amount, RED)

    def control(self) -> None:
        self.scene.rider.steer = self.pressed("right", "d") - self.pressed("left", "a")
        if self.pressed("b"):
            self.scene.pour(self.mouse)

    def update(self) -> None:
        self._numbers.update(self.scene.dt)
        self._sparks.update(self.scene.dt)

    def draw(self, pen: Pen) -> None:
        scene = self.scene
        for ball in scene.balls[self._coloured :]:
            self.renderer.set_color(ball, (BLUE, TEAL, VIOLET)[ball % 3])
        self._coloured = len(scene.balls)
        self._backdrop.draw(pen, Vec2(0, 0), self.seconds)
        self._turf.draw(pen)
        for place in scene.gems.values():
            width = math.cos(3 * self.seconds + place.x / 60)
            corners = [place + Vec2(x * width, y) for x, y in DIAMOND]
            pen.polygon(corners, YELLOW)
            pen.polygon(corners[:3], GLINT)
        self._sparks.draw(pen)
        pen.world(self.renderer)
        centre, lean = scene.transform.position, min(max(scene.body.vx / 150, -1), 1)
        for x in (-3, 3):
            pen.disc(eye := scene.transform.to_world((x, 2)) + Vec2(2 * lean, 0), 3, WHITE)
            pen.disc(eye + Vec2(lean, 0), 1.5, NIGHT)
        draw_health_bars(pen, [(centre + Vec2(0, 22), scene.health.points / FULL_HEALTH)])
        self._numbers.draw(pen)
        if self._stroke is not None and (cell := scene.cell_at(self.mouse)):
            corner = ORIGIN + Vec2(*cell) * CELL
            outline = [corner + point * CELL for point in BRUSHES[self._brush].outline()]
            pen.box(corner, (CELL, CELL), (*YELLOW, 40))
            pen.path([*outline, outline[0]], YELLOW)

    def draw_screen(self, pen: Pen) -> None:
        name, scene = BRUSHES[self._brush].name, self.scene
        pen.text(f"brush: Tile.{name}", (WIDTH - 30, BAR + 12), WHITE, 13, align="right")
        seconds = (scene.finished_at or scene.frame) * scene.dt
        pen.text(f"{seconds:.1f} s", (60, HEIGHT - BAR - 62), WHITE, 30, bold=True)
        if scene.finished_at:
            draw_banner(pen, f"Every gem in {seconds:.1f} s. R tries again.")

    def on_key_press(self, key: str) -> None:
        if key in ("space", "up", "w"):
            self.scene.rider.wants_jump = True
        elif key == "tab":
            self.scene.swap_shape()
        elif key in ("q", "e"):
            self.on_mouse_scroll(1 if key == "e" else -1)

    def on_mouse_press(self, button: str) -> None:
        self._stroke = self.mouse
        self.on_mouse_move()

    def on_mouse_move(self) -> None:
        start, self._stroke = self._stroke or self.mouse, self.mouse
        if "left" in self.buttons:
            self.scene.paint(start, self.mouse, BRUSHES[self._brush])
        elif "right" in self.buttons:
            self.scene.paint(start, self.mouse, Tile.EMPTY)

    def on_mouse_scroll(self, clicks: float) -> None:
        self._brush = (self._brush + (clicks > 0) - (clicks < 0)) % len(BRUSHES)

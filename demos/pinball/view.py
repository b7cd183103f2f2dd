"""Draws the table and its lamps."""

from collections import deque

import arcade
import esper
from arcade import key

from ecsphys import Shape, Transform, Vec2
from ecsphys.arcade import ShapeRenderer

from ..scene import BAR, HEIGHT
from ..view import FONT, GREEN, GREY, NIGHT, ORANGE, RED, TEAL, WHITE, YELLOW, Color, View
from .backglass import Backglass
from .controls import Flipper, Plunger
from .rules import TOP_MULTIPLIER
from .scene import PinballScene
from .table import LEFT, MULTIBALL_HOLE, RIGHT, TOP, Ball, Kicker, Rollover, Target

FIELD: Color = (30, 26, 66)
PAINT: Color = (41, 35, 88)
RAIL: Color = (98, 106, 178)
HUB = Vec2(0, 235)
TRAIL_STEPS = 6


def mix(start: Color, end: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def lamp_color(color: Color, lit: bool) -> Color:
    return color if lit else mix(FIELD, color, 0.28)


def disc(centre: Vec2, radius: float, color: Color, alpha: float = 1) -> None:
    arcade.draw_circle_filled(*centre, radius, (*color, int(255 * alpha)), num_segments=48)


class PinballView(View[PinballScene]):
    keys = (
        ("Left, A", "left flipper"),
        ("Right, D", "right flipper"),
        ("Space, Down, S", "hold to pull the plunger"),
        ("Enter", "new game, after the last ball"),
    )

    def setup(self) -> None:
        self.camera.position = ((LEFT + RIGHT) / 2, HEIGHT / 2 - BAR)
        self.renderer = ShapeRenderer(
            self.scene.physics,
            color=WHITE,
            static_color=RAIL,
            tile_color=RAIL,
            sensor_color=(0, 0, 0, 0),
            spokes=True,
        )
        for entity, _ in esper.get_component(Flipper):
            self.renderer.set_color(entity, YELLOW)
        for entity, _ in esper.get_component(Plunger):
            self.renderer.set_color(entity, RED)
        self._backglass = Backglass(self.scene.rules)
        self._trails: dict[int, deque[Vec2]] = {}
        self._multipliers = {
            times: arcade.Text(
                f"×{times}",
                *(HUB + Vec2(0, 56).rotated(0.7 * (TOP_MULTIPLIER / 2 + 1 - times))),
                NIGHT,
                11,
                font_name=FONT,
                bold=True,
                anchor_x="center",
                anchor_y="center",
            )
            for times in range(2, TOP_MULTIPLIER + 1)
        }

    def control(self) -> None:
        self.scene.left.held = self.pressed(key.LEFT, key.A)
        self.scene.right.held = self.pressed(key.RIGHT, key.D)
        self.scene.plunger.held = self.pressed(key.SPACE, key.DOWN, key.S)

    def on_key_press(self, symbol: int) -> None:
        if symbol == key.ENTER and self.scene.rules.over:
            self.scene.rules.start_game()

    def update(self) -> None:
        old, self._trails = self._trails, {}
        for entity, (_, at) in esper.get_components(Ball, Transform):
            self._trails[entity] = old.get(entity, deque(maxlen=TRAIL_STEPS))
            self._trails[entity].append(at.position)

    def draw(self) -> None:
        self._draw_paint()
        self._draw_lamps()
        self._draw_springs()
        for trail in self._trails.values():
            for index in range(1, len(trail)):
                color = (*WHITE, 12 * index)
                arcade.draw_line(*trail[index - 1], *trail[index], color, 2 * index + 2)
        self.renderer.draw()
        self._draw_caps()

    def draw_screen(self) -> None:
        self._backglass.draw(self.scene.loaded)

    def _draw_paint(self) -> None:
        arcade.draw_lrbt_rectangle_filled(LEFT, RIGHT, 0, TOP, FIELD)
        for radius, color in ((128, PAINT), (116, FIELD), (86, PAINT)):
            disc(HUB, radius, color)
        disc(MULTIBALL_HOLE, 14, PAINT)
        disc(MULTIBALL_HOLE, 11, NIGHT)

    def _draw_lamps(self) -> None:
        rules = self.scene.rules
        for times, label in self._multipliers.items():
            disc(Vec2(label.x, label.y), 15, lamp_color(TEAL, rules.multiplier >= times))
            label.draw()
        blinks = rules.balls_in_play > 1 and self.scene.frame % 30 < 20
        for offset in ((0, -6), (-13, -28), (13, -28)):
            disc(HUB + offset, 10, lamp_color(GREEN, blinks))
        for _, (rollover, at) in esper.get_components(Rollover, Transform):
            disc(at.position, 14, TEAL, 0.25 * rollover.lit)
            disc(at.position, 8, lamp_color(TEAL, rollover.lit))
        for entity, (target, at) in esper.get_components(Target, Transform):
            self.renderer.set_color(entity, GREEN if target.lit else mix(FIELD, GREEN, 0.55))
            inward = 1 if at.x < 0 else -1
            arrow = [at.position + Vec2(inward * x, y) for x, y in ((14, 0), (30, 9), (30, -9))]
            arcade.draw_polygon_filled(arrow, lamp_color(GREEN, target.lit))
        for entity, (kicker, shape) in esper.get_components(Kicker, Shape):
            color = RED if shape.kind == "circle" else ORANGE
            self.renderer.set_color(entity, mix(color, WHITE, kicker.glow))

    def _draw_springs(self) -> None:
        for _, (_, at) in esper.get_components(Plunger, Transform):
            coil = [(at.x + (9 if turn % 2 else -9), at.y * turn / 12) for turn in range(13)]
            arcade.draw_line_strip(coil, GREY, 2)

    def _draw_caps(self) -> None:
        for _, (_, at) in esper.get_components(Flipper, Transform):
            disc(at.position, 3.5, NIGHT)
        for _, (kicker, shape, at) in esper.get_components(Kicker, Shape, Transform):
            if shape.kind == "circle":
                radius = shape.pieces[0].radius
                disc(at.position, radius + 4 + 12 * kicker.glow, RED, 0.15 + 0.25 * kicker.glow)
                disc(at.position, radius - 6, mix(FIELD, YELLOW, kicker.glow))
                disc(at.position, radius - 14, mix(RED, WHITE, kicker.glow))

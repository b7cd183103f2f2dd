"""Draws the table and its lamps."""

from collections import deque

import esper

from ecsphys import Shape, Transform, Vec2
from ecsphys.viewer import Pen, ShapeRenderer

from ..scene import BAR, HEIGHT
from ..style import GREEN, GREY, NIGHT, ORANGE, RED, TEAL, WHITE, YELLOW, Color, mix
from ..view import View
from .backglass import draw_backglass
from .controls import Flipper, Plunger
from .rules import TOP_MULTIPLIER
from .scene import PinballScene
from .table import LEFT, MULTIBALL_HOLE, RIGHT, TOP, Ball, Kicker, Rollover, Target

FIELD: Color = (30, 26, 66)
PAINT: Color = (41, 35, 88)
RAIL: Color = (98, 106, 178)
HUB = Vec2(0, 235)
TRAIL_STEPS = 6


def lamp_color(color: Color, lit: bool) -> Color:
    return color if lit else mix(FIELD, color, 0.28)


def disc(pen: Pen, centre: Vec2, radius: float, color: Color, alpha: float = 1) -> None:
    pen.disc(centre, radius, (*color, int(255 * alpha)))


class PinballView(View[PinballScene]):
    keys = (
        ("Left, A", "left flipper"),
        ("Right, D", "right flipper"),
        ("Space, Down, S", "hold to pull the plunger"),
        ("Enter", "new game, after the last ball"),
    )

    def setup(self) -> None:
        self.camera.look_at(((LEFT + RIGHT) / 2, HEIGHT / 2 - BAR))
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
        self._trails: dict[int, deque[Vec2]] = {}

    def control(self) -> None:
        self.scene.left.held = self.pressed("left", "a")
        self.scene.right.held = self.pressed("right", "d")
        self.scene.plunger.held = self.pressed("space", "down", "s")

    def on_key_press(self, key: str) -> None:
        if key == "enter" and self.scene.rules.over:
            self.scene.rules.start_game()

    def update(self) -> None:
        old, self._trails = self._trails, {}
        for entity, (_, at) in esper.get_components(Ball, Transform):
            self._trails[entity] = old.get(entity, deque(maxlen=TRAIL_STEPS))
            self._trails[entity].append(at.position)

    def draw(self, pen: Pen) -> None:
        self._draw_paint(pen)
        self._draw_lamps(pen)
        self._draw_springs(pen)
        for trail in self._trails.values():
            for index in range(1, len(trail)):
                color = (*WHITE, 12 * index)
                pen.line(trail[index - 1], trail[index], color, 2 * index + 2)
        pen.world(self.renderer)
        self._draw_caps(pen)

    def draw_screen(self, pen: Pen) -> None:
        draw_backglass(pen, self.scene.rules, self.scene.loaded)

    def _draw_paint(self, pen: Pen) -> None:
        pen.box((LEFT, 0), (RIGHT - (LEFT), TOP), FIELD)
        for radius, color in ((128, PAINT), (116, FIELD), (86, PAINT)):
            disc(pen, HUB, radius, color)
        disc(pen, MULTIBALL_HOLE, 14, PAINT)
        disc(pen, MULTIBALL_HOLE, 11, NIGHT)

    def _draw_lamps(self, pen: Pen) -> None:
        rules = self.scene.rules
        for times in range(2, TOP_MULTIPLIER + 1):
            place = HUB + Vec2(0, 56).rotated(0.7 * (TOP_MULTIPLIER / 2 + 1 - times))
            disc(pen, place, 15, lamp_color(TEAL, rules.multiplier >= times))
            pen.text(f"×{times}", place - (0, 5), NIGHT, align="center", bold=True)
        blinks = rules.balls_in_play > 1 and self.scene.frame % 30 < 20
        for offset in ((0, -6), (-13, -28), (13, -28)):
            disc(pen, HUB + offset, 10, lamp_color(GREEN, blinks))
        for _, (rollover, at) in esper.get_components(Rollover, Transform):
            disc(pen, at.position, 14, TEAL, 0.25 * rollover.lit)
            disc(pen, at.position, 8, lamp_color(TEAL, rollover.lit))
        for entity, (target, at) in esper.get_components(Target, Transform):
            self.renderer.set_color(entity, GREEN if target.lit else mix(FIELD, GREEN, 0.55))
            inward = 1 if at.x < 0 else -1
            arrow = [at.position + Vec2(inward * x, y) for x, y in ((14, 0), (30, 9), (30, -9))]
            pen.polygon(arrow, lamp_color(GREEN, target.lit))
        for entity, (kicker, shape) in esper.get_components(Kicker, Shape):
            color = RED if shape.kind == "circle" else ORANGE
            self.renderer.set_color(entity, mix(color, WHITE, kicker.glow))

    def _draw_springs(self, pen: Pen) -> None:
        for _, (_, at) in esper.get_components(Plunger, Transform):
            coil = [(at.x + (9 if turn % 2 else -9), at.y * turn / 12) for turn in range(13)]
            pen.path(coil, GREY, 2)

    def _draw_caps(self, pen: Pen) -> None:
        for _, (_, at) in esper.get_components(Flipper, Transform):
            disc(pen, at.position, 3.5, NIGHT)
        for _, (kicker, shape, at) in esper.get_components(Kicker, Shape, Transform):
            if shape.kind == "circle":
                radius = shape.pieces[0].radius
                disc(
                    pen, at.position, radius + 4 + 12 * kicker.glow, RED, 0.15 + 0.25 * kicker.glow
                )
                disc(pen, at.position, radius - 6, mix(FIELD, YELLOW, kicker.glow))
                disc(pen, at.position, radius - 14, mix(RED, WHITE, kicker.glow))

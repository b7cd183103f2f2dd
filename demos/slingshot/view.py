"""Draws the siege: the sling, the arc of its shot, the towers and those who hide in them."""

import random

import esper

from ecsphys import Transform, Vec2
from ecsphys.viewer import Pen, ShapeRenderer

from ..backdrop import Backdrop
from ..effects import draw_banner
from ..style import CLEAR, NIGHT, VIOLET, WHITE, YELLOW, Color, mix
from ..turf import Turf
from ..view import View
from .scene import BALL, CRATE, SHOT, SLING, SPEED_PER_PIXEL, Broken, Part, SlingshotScene

WOOD, PLANKING, BARK, BAND, ROCK = (
    (214, 162, 98),
    (186, 124, 66),
    (104, 66, 40),
    (62, 38, 34),
    (88, 94, 112),
)
DEBRIS_LIFE, TRAIL = 0.9, 40


def color_of(part: Part) -> Color:
    return VIOLET if part is BALL else PLANKING if part is CRATE else WOOD


class SlingshotView(View[SlingshotScene]):
    keys = (("Drag and let go", "shoot"), ("Drag a body", "move it"))

    def setup(self) -> None:
        self.renderer = ShapeRenderer(self.physics, color=ROCK, tile_color=CLEAR)
        for entity, part in esper.get_component(Part):
            self.renderer.set_color(entity, color_of(part))
        self._backdrop, self._turf = Backdrop(), Turf(self.physics)
        self._aiming = False
        self._trail: list[Vec2] = []
        self._traced = 0
        self._broken_at: list[float] = []

    def on_mouse_press(self, button: str) -> None:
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
        scene = self.scene
        self._broken_at += [self.seconds] * (len(scene.breaking.broken) - len(self._broken_at))
        if scene.fired != self._traced:
            self._trail, self._traced = [], scene.fired
        if scene.shots and scene.frame % 2 and len(self._trail) < TRAIL:
            self._trail.append(esper.component_for_entity(scene.shots[-1], Transform).position)

    def draw(self, pen: Pen) -> None:
        self._backdrop.draw(pen, Vec2(0, 30), self.seconds)
        pen.discs(self._trail, 2, (*WHITE, 150))
        self._draw_sling(pen)
        self._turf.draw(pen)
        pen.world(self.renderer)
        for _, (part, at) in esper.get_components(Part, Transform):
            self._draw_face(pen, at) if part is BALL else _draw_grain(pen, part, at)
        for shot in self.scene.shots:
            _draw_dents(pen, esper.component_for_entity(shot, Transform))
        if joint := self.scene.dragger.joint:
            pen.line(joint.anchors[1], joint.target, WHITE, 2)
        for broken, born in zip(self.scene.breaking.broken, self._broken_at, strict=True):
            if (age := self.seconds - born) < DEBRIS_LIFE:
                _draw_debris(pen, broken, age)

    def _draw_face(self, pen: Pen, at: Transform) -> None:
        """An imp keeps its eyes on the latest shot."""
        watched = self._trail[-1] if self._trail else SLING
        gaze = (watched - at.position).normalized() * 1.6
        for side in (-1, 1):
            horn = [(side * 5, 12), (side * 12, 20), (side * 11, 7)]
            pen.polygon([at.to_world(point) for point in horn], VIOLET)
            pen.disc(eye := at.to_world((side * 5, 3)), 4, WHITE)
            pen.disc(eye + gaze, 2, NIGHT)
        pen.line(at.to_world((-4, -6)), at.to_world((4, -6)), NIGHT, 2)

    def _draw_sling(self, pen: Pen) -> None:
        pull = self.scene.pull_to(self.mouse if self._aiming else SLING)
        fork, pouch = SLING - (0, 44), SLING + pull
        pen.line(fork, SLING - (0, 118), BARK, 13)
        for side in (-1, 1):
            tip = SLING + Vec2(side * 22, 4)
            pen.path([fork, fork + Vec2(side * 18, 18), tip], BARK, 10)
            pen.line(tip, pouch, BAND, 5 - pull.length / 40)
        pen.disc(pouch, SHOT.pieces[0].radius, ROCK)
        _draw_dents(pen, Transform(*pouch))
        for dot in range(1, 12 if self._aiming else 0):
            seconds, (_, gravity) = dot * 0.05, self.physics.config.gravity
            x, y = SLING - pull * (SPEED_PER_PIXEL * seconds)
            pen.disc((x, y + gravity * seconds**2 / 2), 4 - dot / 5, WHITE)

    def draw_screen(self, pen: Pen) -> None:
        pen.text(f"{self.scene.score:,}", (60, 610), WHITE, 44, bold=True)
        if not self.scene.imps:
            draw_banner(pen, f"The towers fell to {self.scene.fired} shots. R builds them again.")
        elif not (self.scene.fired or self._aiming):
            pen.text("Pull back and let go", SLING + Vec2(0, 50), WHITE, 18, align="center")


def _draw_grain(pen: Pen, part: Part, at: Transform) -> None:
    a, b, c, d = (at.to_world(p - p.normalized()) for p in part.shape.outlines[0].points)
    pen.path(
        [a, b, c, d, a, c, b, d] if part is CRATE else [a, b, c, d, a], mix(BARK, WOOD, 0.2), 2
    )


def _draw_dents(pen: Pen, at: Transform) -> None:
    for point, radius in (((5, 4), 3.5), ((-5, 2), 2), ((0, -7), 2.5)):
        pen.disc(at.to_world(point), radius, mix(ROCK, NIGHT, 0.35))


def _draw_debris(pen: Pen, broken: Broken, age: float) -> None:
    chance, left = random.Random(broken.place.x), 1 - age / DEBRIS_LIFE
    for _ in range(10):
        flight = Vec2(chance.uniform(40, 190), 0).rotated(chance.uniform(0, 7))
        at = broken.place + flight * age + Vec2(0, 90 * age - 350 * age**2)
        splinter = flight.normalized().rotated(9 * age) * (5 * left * (broken.part is not BALL))
        pen.line(at - splinter, at + splinter, color_of(broken.part), 6 * left)
    place = broken.place + Vec2(0, 20 + 50 * age)
    pen.text(broken.part.points, place, YELLOW, 22, align="center", bold=True)

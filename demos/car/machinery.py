"""Draws the frames, ropes and wheels of the lift and the crane."""

import itertools
import math

import esper

from ecsphys import Transform, Vec2
from ecsphys.viewer import Pen, Sketch

from ..style import GREEN, GREY, NIGHT, RED, WHITE, YELLOW, Color
from .course import JIB_TIP, PIT, PLAIN, PLATEAU, SHAFT
from .crane import RADIUS, WINCH, Crane
from .lift import DRUM, MIDDLE, SHEAVES, WIDTH, YOKE, Lift
from .scenery import ROPE

FRAME, DARK, GLASS, SHINE = (176, 72, 56), (58, 62, 78), (176, 222, 244), (112, 120, 142)
GIRDER = 22
MAST = JIB_TIP.x + WINCH.x - GIRDER


class Machinery:
    def __init__(self) -> None:
        self._frames = Sketch()
        top = SHEAVES[0].y + GIRDER
        self._girder(Vec2(SHAFT[0] - 2, PLAIN), Vec2(SHAFT[0] - 2, top), FRAME)
        self._girder(Vec2(SHAFT[1] + 12, PLATEAU), Vec2(SHAFT[1] + 12, top), FRAME)
        self._girder(Vec2(DRUM.x - 30, top), Vec2(SHAFT[1] + 30, top), FRAME)
        self._box(DRUM - (0, 10), 44, 20, FRAME)

        jib = JIB_TIP.y + GIRDER / 2 + 4
        peak, tail = Vec2(MAST, jib + 70), Vec2(MAST - 130, jib)
        for end in (tail, Vec2(JIB_TIP.x - 60, jib)):
            self._frames.line(peak, end, DARK, 2)
        self._girder(Vec2(MAST, PLATEAU), peak, YELLOW)
        self._girder(tail, Vec2(JIB_TIP.x + 24, jib), YELLOW)
        self._box(tail + Vec2(24, -22), 52, 44, GREY)
        self._box(Vec2(MAST, PLATEAU + 6), 70, 20, GREY)
        self._box(Vec2(MAST + 32, jib - 29), 44, 36, YELLOW)
        self._box(Vec2(MAST + 38, jib - 25), 24, 18, GLASS)
        self._box(JIB_TIP + Vec2(0, 4), 26, 12, DARK)

    def _box(self, centre: Vec2, width: float, height: float, color: Color) -> None:
        self._frames.box(centre - (width / 2, height / 2), (width, height), color)

    def _girder(self, start: Vec2, end: Vec2, color: Color) -> None:
        along = end - start
        side, bays = along.perpendicular().normalized() * GIRDER / 2, round(along.length / GIRDER)
        zigzag = [start + along * (bay / bays) + side * (-1) ** bay for bay in range(bays + 1)]
        for a, b in itertools.pairwise(zigzag):
            self._frames.line(a, b, color, 2)
        for a, b in itertools.pairwise([start + side, end + side, end - side, start - side]):
            self._frames.line(a, b, color, 4)

    def draw_behind(self, pen: Pen, lift: Lift, crane: Crane) -> None:
        pen.add(self._frames)
        yoke, hook = lift.rope.anchors
        pen.path([yoke, *SHEAVES, hook], ROPE, 3)
        pen.lines([*lift.winch.anchors, *crane.winch.anchors], ROPE, 2)
        for side in (-1, 1):
            foot = yoke + Vec2(side * (WIDTH / 2 - 14), -YOKE)
            pen.path([foot, foot + Vec2(0, YOKE - 25), yoke], DARK, 4)
        pen.disc(yoke, 5, DARK)
        for centre in (*SHEAVES, DRUM):
            _draw_wheel(pen, centre, lift.rails.translation)
        _draw_wheel(pen, crane.winch.anchors[0], crane.winch.distance)
        for place, go in (
            (Vec2(SHAFT[1] + 12, PLATEAU + 110), lift.at_top),
            (Vec2(MAST, PLATEAU + 140), crane.ready),
        ):
            pen.disc(place, 12, NIGHT)
            pen.disc(place, 8, GREEN if go else RED)

    def draw_in_front(self, pen: Pen, lift: Lift, crane: Crane) -> None:
        level = PLAIN + lift.rails.translation - PIT / 2
        stripes = [Vec2(MIDDLE + 22 * n, level) for n in range(-5, 6)]
        pen.lines([at + Vec2(x, x) for at in stripes for x in (-4, 4)], YELLOW, 6)
        pen.discs([hinge.anchors[1] for hinge in crane.hinges], 3 / 2, WHITE)
        ball = esper.component_for_entity(crane.ball, Transform).position
        pen.disc(ball + Vec2(-0.35, 0.4) * RADIUS, RADIUS / 4, SHINE)


def _draw_wheel(pen: Pen, centre: Vec2, wound: float) -> None:
    """`wound` is how much rope has run over it."""
    radius = 13
    pen.disc(centre, radius, DARK)
    spokes = [Vec2(radius - 3, 0).rotated(wound / radius + n * math.pi / 3) for n in range(3)]
    pen.lines([end for spoke in spokes for end in (centre - spoke, centre + spoke)], GREY, 2)

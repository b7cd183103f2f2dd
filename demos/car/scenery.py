"""What is drawn but never collides: grass, pebbles, trees, flags, ropes and the river."""

import itertools
import random

from ecsphys import Physics, Vec2
from ecsphys.viewer import Pen, Sketch

from ..style import GREEN, NIGHT, RED, WHITE
from .bridge import Bridge
from .course import BANKS, CELL, FLAGS, JIB_TIP, LENGTH, PIVOT, PLAIN, SHAFT, SKY, WATER
from .parts import GROUND

GRASS, TURF = (122, 200, 84, 255), (78, 150, 66, 255)
BARK, RIVER, ROPE = (92, 64, 46, 255), (50, 130, 215, 190), (238, 218, 168)
LEAVES = (44, 112, 84, 255), (56, 132, 88, 255)
PEBBLES = (98, 69, 50, 255), (128, 94, 68, 255)
RAIL = Vec2(0, 44)


class Scenery:
    def __init__(self, physics: Physics) -> None:
        self._behind, self._ground = Sketch(), Sketch()
        chance = random.Random(1)
        for left, right in ((0, BANKS[0].x), (BANKS[1].x, SHAFT[0]), (SHAFT[1], LENGTH)):
            edge = _surface(physics, left, right)
            for depth, color in ((16, TURF), (8, GRASS)):
                top = [point + up for point, up in edge]
                self._ground.band(top, [point - up * depth for point, up in edge], color)
            for point, _ in edge[8:-8:5]:
                centre, size = (point.x, chance.uniform(0, point.y - 50)), chance.uniform(8, 22)
                ends = Vec2(*centre) - (size / 5, 0), Vec2(*centre) + Vec2(size / 5, 0)
                self._ground.line(*ends, chance.choice(PEBBLES), size * 0.6)
            for point, up in edge[70:-70:55]:
                clear = not SHAFT[0] - 200 < point.x < JIB_TIP.x + 250
                if clear and up.y > 0.99 and chance.random() < 0.6:
                    self._plant(point, chance.uniform(0.7, 1.3))
        stand = [PIVOT + Vec2(0, 8), Vec2(PIVOT.x - 28, PLAIN), Vec2(PIVOT.x + 28, PLAIN)]
        self._behind.polygon(stand, RED)
        for bank in BANKS:
            self._behind.box(bank - (4.5, 8), (9, RAIL.y + 16), BARK)

    def _plant(self, foot: Vec2, size: float) -> None:
        self._behind.box(foot - (6 * size, 25), (12 * size, 110), BARK)
        for x, y, shade in ((-24, 0, 0), (24, 4, 0), (0, 28, 1)):
            self._behind.disc(foot + Vec2(x * size, 95 + y * size), 37 * size, LEAVES[shade])

    def draw_behind(self, pen: Pen, bridge: Bridge, flags_passed: int) -> None:
        pen.add(self._behind)
        _draw_ropes(pen, bridge)
        for number, foot in enumerate(FLAGS):
            top = foot + Vec2(0, 130)
            pen.line(foot, top, WHITE, 4)
            if foot is FLAGS[-1]:
                for x, y in itertools.product(range(6), range(4)):
                    corner = top + Vec2(11 * x, -11 * y - 11)
                    pen.box(corner, (11, 11), (WHITE, NIGHT)[(x + y) % 2])
            else:
                color = GREEN if number <= flags_passed else RED
                pen.polygon([top, top + Vec2(44, -15), top - (0, 30)], color)

    def draw_in_front(self, pen: Pen) -> None:
        pen.add(self._ground)
        pen.box((BANKS[0].x, CELL), (BANKS[1].x - (BANKS[0].x), WATER - CELL), RIVER)
        pen.line((BANKS[0].x, WATER), (BANKS[1].x, WATER), (*WHITE, 170), 3)


def _surface(physics: Physics, left: float, right: float) -> list[tuple[Vec2, Vec2]]:
    """Points and normals along the top of the ground."""
    places = [left + 0.1, *range(int(left) + 2, int(right), 4), right - 0.1]
    hits = (physics.raycast((x, SKY / 2), (x, 0), mask=GROUND) for x in places)
    return [(hit.point, hit.normal) for hit in hits if hit is not None]


def _draw_ropes(pen: Pen, bridge: Bridge) -> None:
    """The ropes redden as the load nears what breaks them."""
    strain = 0 if bridge.broken else min(bridge.strain, 1) ** 2
    r, g, b = (round(calm + (hot - calm) * strain) for calm, hot in zip(ROPE, RED, strict=True))
    lines = []
    for before, after in itertools.pairwise(bridge.hinges):
        start, end = before.anchors[1], after.anchors[0]
        lines += [start, end]
        if not bridge.broken:
            lines += [start, start + RAIL, start + RAIL, end + RAIL]
    pen.lines(lines, (r, g, b), 2)

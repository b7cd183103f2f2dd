"""What is drawn but never collides: grass, pebbles, trees, flags, ropes and the river."""

import itertools
import random

import arcade
from arcade.shape_list import (
    Shape,
    ShapeElementList,
    create_ellipse_filled,
    create_polygon,
    create_rectangle_filled,
    create_triangles_strip_filled_with_colors,
)

from ecsphys import Physics, Vec2

from ..view import GREEN, NIGHT, RED, WHITE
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
        self._behind: ShapeElementList[Shape] = ShapeElementList()
        self._ground: ShapeElementList[Shape] = ShapeElementList()
        chance = random.Random(1)
        for left, right in ((0, BANKS[0].x), (BANKS[1].x, SHAFT[0]), (SHAFT[1], LENGTH)):
            edge = _surface(physics, left, right)
            for depth, color in ((16, TURF), (8, GRASS)):
                strip = [at for point, up in edge for at in (point + up, point - up * depth)]
                colors = [color] * len(strip)
                self._ground.append(create_triangles_strip_filled_with_colors(strip, colors))
            for point, _ in edge[8:-8:5]:
                centre, size = (point.x, chance.uniform(0, point.y - 50)), chance.uniform(8, 22)
                color = chance.choice(PEBBLES)
                pebble = create_ellipse_filled(*centre, size, size * 0.6, color, num_segments=10)
                self._ground.append(pebble)
            for point, up in edge[70:-70:55]:
                clear = not SHAFT[0] - 200 < point.x < JIB_TIP.x + 250
                if clear and up.y > 0.99 and chance.random() < 0.6:
                    self._plant(point, chance.uniform(0.7, 1.3))
        stand = [PIVOT + Vec2(0, 8), Vec2(PIVOT.x - 28, PLAIN), Vec2(PIVOT.x + 28, PLAIN)]
        self._behind.append(create_polygon(stand, (*RED, 255)))
        for bank in BANKS:
            self._behind.append(create_rectangle_filled(*(bank + RAIL / 2), 9, RAIL.y + 16, BARK))

    def _plant(self, foot: Vec2, size: float) -> None:
        self._behind.append(create_rectangle_filled(foot.x, foot.y + 30, 12 * size, 110, BARK))
        for x, y, shade in ((-24, 0, 0), (24, 4, 0), (0, 28, 1)):
            centre = foot + Vec2(x * size, 95 + y * size)
            crown = create_ellipse_filled(
                *centre, 76 * size, 72 * size, LEAVES[shade], num_segments=24
            )
            self._behind.append(crown)

    def draw_behind(self, bridge: Bridge, flags_passed: int) -> None:
        self._behind.draw()
        _draw_ropes(bridge)
        for number, foot in enumerate(FLAGS):
            top = foot + Vec2(0, 130)
            arcade.draw_line(*foot, *top, WHITE, 4)
            if foot is FLAGS[-1]:
                for x, y in itertools.product(range(6), range(4)):
                    corner = top + Vec2(11 * x, -11 * y - 11)
                    arcade.draw_lbwh_rectangle_filled(*corner, 11, 11, (WHITE, NIGHT)[(x + y) % 2])
            else:
                color = GREEN if number <= flags_passed else RED
                arcade.draw_triangle_filled(*top, *(top + Vec2(44, -15)), *(top - (0, 30)), color)

    def draw_in_front(self) -> None:
        self._ground.draw()
        arcade.draw_lrbt_rectangle_filled(BANKS[0].x, BANKS[1].x, CELL, WATER, RIVER)
        arcade.draw_line(BANKS[0].x, WATER, BANKS[1].x, WATER, (*WHITE, 170), 3)


def _surface(physics: Physics, left: float, right: float) -> list[tuple[Vec2, Vec2]]:
    """Points and normals along the top of the ground."""
    places = [left + 0.1, *range(int(left) + 2, int(right), 4), right - 0.1]
    hits = (physics.raycast((x, SKY / 2), (x, 0), mask=GROUND) for x in places)
    return [(hit.point, hit.normal) for hit in hits if hit is not None]


def _draw_ropes(bridge: Bridge) -> None:
    """The ropes redden as the load nears what breaks them."""
    strain = 0 if bridge.broken else min(bridge.strain, 1) ** 2
    r, g, b = (round(calm + (hot - calm) * strain) for calm, hot in zip(ROPE, RED, strict=True))
    lines = []
    for before, after in itertools.pairwise(bridge.hinges):
        start, end = before.anchors[1], after.anchors[0]
        lines += [start, end]
        if not bridge.broken:
            lines += [start, start + RAIL, start + RAIL, end + RAIL]
    arcade.draw_lines(lines, (r, g, b), 2)

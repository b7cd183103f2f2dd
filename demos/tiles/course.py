"""The course: one map of small tiles, and a few of large ones for the wide curves."""

from typing import NamedTuple

import esper

from ecsphys import Damage, Tile, TileMap, Transform, Vec2

from ..scene import BAR

GROUND, RIDER, BALL, LOOP_LEFT, LOOP_RIGHT = (1 << bit for bit in range(5))
"""Layers. Each of the loop's two ramps has its own, so that the rider can pass through one."""

CELL = 20
RADIUS = 5 * CELL
"""A curved tile is a quarter circle as wide as its cell, so this is the large tiles' size."""
ORIGIN = Vec2(0, BAR + 2)
START = ORIGIN + Vec2(7, 21) * CELL
LOOP_CENTRE = ORIGIN + Vec2(21, 7) * CELL
PIPE_CENTRE = ORIGIN + Vec2(41, 20) * CELL

# fmt: off
GEM_CELLS = (
    (12.5, 22), (18, 23), (23, 22.5), (28.5, 20.5), (31, 22.5), (34.5, 20.5), (40.5, 19),
    (45.5, 20.5), (50, 23), (55.5, 22), (60, 19), (62.5, 14.5), (61.5, 9), (60.5, 3.5),
    (54.5, 2.5), (49, 2.5), (43, 2.5), (37.5, 2.5), (31.5, 2.5), (25.5, 2.5), (20, 2.5),
    (16.5, 6.5), (19, 11), (24.5, 10), (13, 2.5), (7, 2.5), (2.5, 4.5), (1.5, 10), (1.5, 15.5),
    (1.5, 21), (2, 26.5),
)
# fmt: on
GEMS = [ORIGIN + Vec2(*cell) * CELL for cell in GEM_CELLS]

SAFE_DEPTH = 7
"""A hit must be this deep to hurt. The landing of a jump on level ground never is."""

STEEP = {
    "s": Tile.STEEP_THIN_BR,
    "S": Tile.STEEP_THICK_BR,
    "z": Tile.STEEP_THIN_BL,
    "Z": Tile.STEEP_THICK_BL,
}
PICTURE = r"""
################################################################
#P....................................7##F....................Q#
#......................................{}......................#
#..............................................................#
#.....................______...................................#
#.............-----....{##}.....----..........-----............#
#.......................][.....................................#
#..............................................................#
#.................................................()...........#
#..........aA##Bb...../#\.....().................s##z..........#
#........aA######Bb../###\...J##L................S##Z..........#
#-----##############################..........###########).....#
#.....7#############################..........###########}.....#
#.......^^^^...............7########..........######F..........#
#...............................{###..........##}..............#
#.................................7#..........#F...............#
#..................................7##########F................#
#..............................................................#
#...............aA######Bb.....................................#
#..............................................................#
#..............................................................#
#.........................................(###)................#
#.........................................{###}................#
#..............................................................#
#................................-----............----.........#
#..............................................................#
#..............................................................#
#..............................................................#
#..............................................................#
################################################################
################################################################
"""


class Course(NamedTuple):
    """The entities of the maps."""

    ground: int
    curves: tuple[int, ...]
    ramps: tuple[int, ...]


def build_course() -> Course:
    hard = Damage(per_depth=2, min_depth=SAFE_DEPTH, mask=RIDER)

    def place(picture: str, corner: Vec2, layer: int = GROUND) -> int:
        tilemap = TileMap.from_text(picture, RADIUS, layer=layer)
        return esper.create_entity(Transform(*corner), tilemap, hard)

    # A body that is painted over leaves by the shortest way, which must not be out of the world.
    ground = TileMap.from_text(PICTURE, CELL, STEEP, outside="solid", layer=GROUND)
    return Course(
        ground=esper.create_entity(Transform(*ORIGIN), ground, hard),
        curves=(
            place("LJ", PIPE_CENTRE - (RADIUS, RADIUS)),
            place("PQ", LOOP_CENTRE - (RADIUS, 0)),
            place("L", ORIGIN + Vec2(1, 2) * CELL),
            place("J", ORIGIN + Vec2(58, 2) * CELL),
        ),
        ramps=(
            place("L", LOOP_CENTRE - (RADIUS, RADIUS), LOOP_LEFT),
            place("J", LOOP_CENTRE - (0, RADIUS), LOOP_RIGHT),
        ),
    )

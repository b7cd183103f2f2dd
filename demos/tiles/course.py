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

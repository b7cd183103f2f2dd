"""The hills, and what stands on them."""

import esper

from ecsphys import RevoluteJoint, Shape, TileMap, Transform, Vec2

from .parts import GROUND, PROP, Material, add_part

CELL = 80
HILLS = """
..............................................................aA#)........................
..................aA##Bb.................aA#Bb..............aA####........................
................aA######Bb...........aA#########.......###########L.........aA#Bb.........
################################################.......###################################
################################################.......###################################
################################################.......###################################
##########################################################################################
"""
CLIFF = """
...#########################
...#########################
...#########################
############################
############################
############################
"""
LENGTH, SKY, PLAIN, PLATEAU, WATER = 118 * CELL, 2400, 4 * CELL, 6 * CELL, 3.6 * CELL
SHAFT, PIT = (90 * CELL, 93 * CELL), 14
"""The sides of the lift's shaft, and the depth of the pit that its deck rests in."""
JIB_TIP = Vec2(102 * CELL, PLATEAU + 310)
BANKS = Vec2(48 * CELL, 5 * CELL), Vec2(55 * CELL, 5 * CELL)
PIVOT = Vec2(31.5 * CELL, PLAIN + 46)
FLAGS = (
    Vec2(5 * CELL, PLAIN),
    Vec2(27 * CELL, PLAIN),
    Vec2(36 * CELL, PLAIN),
    Vec2(57 * CELL, 5 * CELL),
    Vec2(83 * CELL, PLAIN),
    Vec2(95.5 * CELL, PLATEAU),
    Vec2(107.5 * CELL, PLATEAU),
)
"""The start, the checkpoints and the finish."""
CRATE = Shape.box(34, 34, layer=PROP, friction=0.5)
BLOCK = Shape.box(44, 44, layer=PROP, friction=0.3)
"""Too tall to get under the car, so the car can push its way through the rubble."""
WEIGHT = Shape.polygon([(-34, -24), (34, -24), (22, 24), (-22, 24)], layer=PROP, friction=0.8)


def add_terrain() -> None:
    _add_tiles(0, 0, CELL, HILLS)
    _add_tiles(SHAFT[0], 0, CELL, CLIFF)
    _line_shaft()
    _add_tiles(0, PLAIN, 240, "L")
    _add_tiles(LENGTH - 240, PLATEAU, 240, "J")
    # Only the tops of these large curves show, as humps.
    for x, height in ((760, 22), (1030, 30)):
        _add_tiles(x - 260, PLAIN + height - 260, 260, "()")
    for side in (-CELL / 2, LENGTH + CELL / 2):
        esper.create_entity(Transform(side, SKY / 2), Shape.box(CELL, SKY, layer=GROUND))
    esper.create_entity(Transform(LENGTH / 2, SKY), Shape.box(LENGTH, CELL, layer=GROUND))


def _line_shaft() -> None:
    floor = Shape.box(SHAFT[1] - SHAFT[0], CELL - PIT, layer=GROUND, friction=0.9)
    esper.create_entity(Transform(sum(SHAFT) / 2, PLAIN - (CELL + PIT) / 2), floor)
    # A tyre that gripped both the deck and the cliff would wedge the lift.
    slide = Shape.box(8, PLATEAU - PLAIN, layer=GROUND, friction=0)
    esper.create_entity(Transform(SHAFT[1] + 3, (PLAIN + PLATEAU) / 2 - 1), slide, Material.STEEL)


def _add_tiles(x: float, y: float, size: float, text: str) -> None:
    esper.create_entity(Transform(x, y), TileMap.from_text(text, size, layer=GROUND, friction=0.9))


def add_see_saw() -> RevoluteJoint:
    """The hinge is off centre, so the near end sinks back to the ground."""
    points = [(-230, 0), (-190, -5), (170, -5), (210, 0), (170, 5), (-190, 5)]
    plank = add_part(PIVOT, Shape.polygon(points, layer=PROP, friction=0.9), 6, Material.WOOD)
    esper.component_for_entity(plank, Transform).angle = 0.19
    hinge = RevoluteJoint(None, plank, PIVOT)
    esper.create_entity(hinge)
    return hinge


def add_tower() -> list[int]:
    """A tower of blocks across the road, in the path of the wrecking ball."""
    places = (
        Vec2(JIB_TIP.x + 45 + 45 * column, PLATEAU + 22 + 44 * level)
        for level in range(5)
        for column in range(2)
    )
    return [add_part(at, BLOCK, 0.4, Material.BRICK) for at in places]


def add_crates() -> None:
    for level in range(4):
        for place in range(4 - level):
            at = Vec2(113 * CELL + 36 * place + 18 * level, PLATEAU + 17 + 34 * level)
            add_part(at, CRATE, 0.25, Material.CRATE)

"""Rows and stacks of plain bodies, for the small scenes that test the projection solver."""

from ecsphys import Body
from tests.helpers import (
    GRAVITY,
    box,
    floor,
    place,
    spawn,
    velocity,
)

G = -GRAVITY[1]


def row(speeds, gap=0, **options):
    """Boxes 20 wide along the x axis, the first at the origin."""
    shape = box(20, 20, **options)
    return [spawn(shape, (20 + gap) * n, 0, Body(vx)) for n, vx in enumerate(speeds)]


def stack(count, **options):
    """Boxes 20 high, flush with each other and with a floor."""
    floor(**options)
    return [spawn(box(20, 20, **options), 0, 10 + 20 * n, Body()) for n in range(count)]


def xs(entities):
    return [place(entity).x for entity in entities]


def vxs(entities):
    return [velocity(entity).x for entity in entities]

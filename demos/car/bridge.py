"""A rope bridge: planks on hinges that break."""

import itertools

import esper

from ecsphys import RevoluteJoint, Shape, Spring, Vec2

from .parts import PROP, Material, add_part

PLANKS, PLANK_MASS, THICKNESS = 14, 1.0, 10
SAG = 36
STRENGTH = 250_000
"""A parked car loads the hinges to a quarter of this, and careful driving to just over half."""


class Bridge:
    def __init__(self, left: Vec2, right: Vec2) -> None:
        """The two points are the banks' edges."""
        shares = [knot / PLANKS for knot in range(PLANKS + 1)]
        knots = [
            left + (right - left) * share - (0, THICKNESS / 2 + 4 * SAG * share * (1 - share))
            for share in shares
        ]
        self.planks = [_add_plank(start, end) for start, end in itertools.pairwise(knots)]
        ends = itertools.pairwise([None, *self.planks, None])
        self.hinges = [
            RevoluteJoint(a, b, knot, spring=Spring(1, 1), break_force=STRENGTH)
            for (a, b), knot in zip(ends, knots, strict=True)
        ]
        self.entities = [*self.planks, *map(esper.create_entity, self.hinges)]

    @property
    def broken(self) -> bool:
        return any(hinge.broken for hinge in self.hinges)

    @property
    def strain(self) -> float:
        """The load on the hardest-pressed hinge, as a share of what breaks it."""
        return max(hinge.force for hinge in self.hinges) / STRENGTH


def _add_plank(start: Vec2, end: Vec2) -> int:
    half = (end - start) / 2
    reach = half - half.normalized() * (THICKNESS / 2 + 1)
    shape = Shape.segment(-reach, reach, THICKNESS / 2, layer=PROP, friction=0.9)
    return add_part(start + half, shape, PLANK_MASS, Material.WOOD)

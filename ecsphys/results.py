"""The values that steps and queries give back. They stay valid after the step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .vector import Vec2


class Hit(NamedTuple):
    """One contact between two entities, from the point of view of `entity`."""

    entity: int
    """The id of the entity from whose point of view the hit is described."""
    other: int
    """The id of the entity that `entity` touched.

    It may have been deleted since the hit, so check `esper.entity_exists` before using it.
    """
    normal: Vec2
    """The contact's normal: a unit vector from `other` towards `entity`."""
    depth: float
    """How far the two shapes overlapped before the response, in pixels.

    For a swept hit, it is how far they would have overlapped.
    """
    point: Vec2
    """Where the two shapes meet, in world coordinates."""
    speed: float
    """How fast the two were closing along the normal before the response, in pixels a second."""
    began: bool
    """Whether this is the pair's first step in contact."""
    tile: tuple[int, int] | None
    """The cell's (column, row) if either entity is a tile map, or else None."""
    time: float = 0.0
    """The share of the step, from 0 to 1, at which the touch began. It is 0 unless `began`."""

    @property
    def penetration(self) -> Vec2:
        """The move that frees `entity` from `other`, in pixels: `normal * depth`."""
        return self.normal * self.depth

    def seen_from(self, entity: int) -> "Hit":
        """Return this hit from the point of view of `entity`, which must be one of its two."""
        if entity == self.entity:
            return self
        if entity != self.other:
            raise ValueError(
                f"entity {entity!r} is not in this hit; pass {self.entity} or {self.other}"
            )
        return Hit(self.other, self.entity, -self.normal, *self[3:])


class Overlap(NamedTuple):
    """How two shapes overlap, as `collide` reports it."""

    normal: Vec2
    """A unit vector from the second shape towards the first."""
    depth: float
    """How far the two shapes overlap along the normal, in pixels."""
    penetration: Vec2
    """The shortest move that frees the first shape from the second: `normal * depth`."""
    point: Vec2
    """Where the two shapes meet, in world coordinates."""


class Gap(NamedTuple):
    """How far apart two shapes are, as `distance` reports it."""

    distance: float
    """The pixels between the two surfaces. It is negative, by their depth, if they overlap."""
    point_a: Vec2
    """The point of the first shape that is nearest to the second, or is deepest in it."""
    point_b: Vec2
    """The point of the second shape that is nearest to the first, or is deepest in it."""
    normal: Vec2
    """A unit vector from the second shape towards the first."""


class CastHit(NamedTuple):
    """Where a ray or a cast shape meets an entity, or the point on it that `nearest` found."""

    entity: int
    """The id of the entity that was hit."""
    point: Vec2
    """The point of the hit, in world coordinates."""
    normal: Vec2
    """The unit normal of the surface that was hit, which faces the cast.

    If the cast starts inside a shape, it is the reverse of the cast's direction.
    """
    distance: float
    """How far the cast travelled from its start to the hit, in pixels."""
    tile: tuple[int, int] | None
    """The cell's (column, row) if the entity is a tile map, or else None."""


class RayArrays(NamedTuple):
    """The first hit of each ray in `Physics.raycast_many`, as arrays with one row for each ray."""

    entity: NDArray[np.int64]
    """The id of the entity that each ray hit, or -1 for a miss."""
    distance: NDArray[np.float64]
    """The pixels from each ray's start to its hit, or the ray's length for a miss."""
    point: NDArray[np.float64]
    """Each hit's point in world coordinates, or the ray's end for a miss. The shape is (n, 2)."""
    normal: NDArray[np.float64]
    """The surface's unit normal at each hit, or zero for a miss. The shape is (n, 2)."""
    tile: NDArray[np.int64]
    """The (column, row) of the cell that each ray hit, or (-1, -1) if it hit no tile map."""


class BodyArrays(NamedTuple):
    """A copy of the state of the bodies from `Physics.bodies`, with one row for each body."""

    entity: NDArray[np.int64]
    """The id of each body's entity, ascending."""
    position: NDArray[np.float64]
    """The position of each body in pixels, as an (n, 2) array."""
    velocity: NDArray[np.float64]
    """The velocity of each body in pixels a second, as an (n, 2) array."""
    angle: NDArray[np.float64]
    """The angle of each body, in radians counter-clockwise."""
    spin: NDArray[np.float64]
    """The spin of each body, in radians a second counter-clockwise."""
    mass: NDArray[np.float64]
    """The mass of each body, with that of its children."""
    asleep: NDArray[np.bool_]
    """Whether each body is asleep."""


class ContactArrays(NamedTuple):
    """The fields of `Physics.hits` as arrays, one row for each pair."""

    entity: NDArray[np.int64]
    """The lower of the two entity ids in each pair."""
    other: NDArray[np.int64]
    """The higher of the two entity ids in each pair."""
    normal: NDArray[np.float64]
    """Each pair's unit normal, from `other` towards `entity`, as an (n, 2) array."""
    depth: NDArray[np.float64]
    """How far each pair overlapped before the response, in pixels."""
    point: NDArray[np.float64]
    """Where each pair meets in world coordinates, as an (n, 2) array."""
    speed: NDArray[np.float64]
    """How fast each pair was closing along its normal before the response, in pixels a second."""
    began: NDArray[np.bool_]
    """Whether this is each pair's first step in contact."""
    time: NDArray[np.float64]
    """The share of the step at which each touch began, or 0."""
    impulse: NDArray[np.float64]
    """The momentum that each `entity` got from `other` in the latest step, as an (n, 2) array."""
    tile: NDArray[np.int64]
    """The (column, row) of each pair's cell, or (-1, -1) if neither entity is a tile map."""


class JointArrays(NamedTuple):
    """The current pose of each joint that isn't broken, as arrays for drawing."""

    entity: NDArray[np.int64]
    """The id of the entity that holds each joint, ascending."""
    kind: NDArray[np.str_]
    """The class name of each joint, such as "RevoluteJoint"."""
    anchor_a: NDArray[np.float64]
    """Where each joint is fixed to its end `a`, in world coordinates, as an (n, 2) array."""
    anchor_b: NDArray[np.float64]
    """Where each joint is fixed to its end `b`, in world coordinates, as an (n, 2) array."""
    axis: NDArray[np.float64]
    """A unit vector along each slider, suspension or rod, as an (n, 2) array.

    For a hinge, it is the direction in which to draw an angle of 0.
    """
    value: NDArray[np.float64]
    """Each joint's translation or distance in pixels, or its angle in radians."""
    limits: NDArray[np.float64]
    """The (lower, upper) limits on each joint's `value`, as an (n, 2) array.

    They are infinite for a joint with no limits.
    """
    speed: NDArray[np.float64]
    """How fast each joint's `value` is changing, in pixels or radians a second."""


class Stats(NamedTuple):
    """The size of a world and the work of its latest step, from `Physics.stats`."""

    shapes: int
    """The number of entities that have a shape or a tile map."""
    bodies: int
    """The number of bodies in the world, awake or asleep."""
    projectiles: int
    """The number of projectiles in the world."""
    grid_entries: int
    """The number of entries in the grid. A shape counts once for each cell that holds it."""
    pairs: int
    """The number of candidate pairs that the broad phase found in the latest step."""
    contacts: int
    """The number of pairs in contact in the latest step, awake or asleep."""
    stage_seconds: dict[str, float]
    """The seconds that the latest step spent in each stage, event handlers included.

    The keys are "motion", "grid", "broad", "sat", "response" and "events".
    """

    @property
    def step_seconds(self) -> float:
        """The seconds that the latest step took, which is the sum of `stage_seconds`."""
        return sum(self.stage_seconds.values())

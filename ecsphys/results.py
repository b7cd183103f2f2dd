"""The values that steps and queries give back. They stay valid after the step."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .vector import Vec2


class Hit(NamedTuple):
    """One contact, as `entity` sees it."""

    entity: int
    other: int
    """It may have been deleted since: check `esper.entity_exists` before using it."""
    normal: Vec2
    """A unit vector from `other` towards `entity`."""
    depth: float
    """Pixels of overlap before the response. For a swept hit, how far it would have gone in."""
    point: Vec2
    speed: float
    """Pixels a second at which the two were closing along the normal, before the response."""
    began: bool
    """Whether this is the pair's first step in contact."""
    tile: tuple[int, int] | None
    """The column and row, if either entity is a tile map."""

    @property
    def penetration(self) -> Vec2:
        """The move that frees `entity`."""
        return self.normal * self.depth

    def seen_from(self, entity: int) -> "Hit":
        """The same hit with the given one of its two entities as `entity`."""
        if entity == self.entity:
            return self
        if entity != self.other:
            raise ValueError(
                f"entity {entity!r} is not in this hit; pass {self.entity} or {self.other}"
            )
        return Hit(self.other, self.entity, -self.normal, *self[3:])


class Overlap(NamedTuple):
    """What `collide` found. `penetration`, which is `normal × depth`, frees the first shape."""

    normal: Vec2
    depth: float
    penetration: Vec2
    point: Vec2


class CastHit(NamedTuple):
    """Where a ray or a cast shape meets an entity."""

    entity: int
    point: Vec2
    normal: Vec2
    """The surface's, facing the cast. A cast that starts inside gets its own direction reversed."""
    distance: float
    tile: tuple[int, int] | None


class RayArrays(NamedTuple):
    """One row for each ray. A miss has entity -1, the ray's length and end, and a zero normal."""

    entity: NDArray[np.int64]
    distance: NDArray[np.float64]
    point: NDArray[np.float64]
    normal: NDArray[np.float64]


class BodyArrays(NamedTuple):
    """A copy of every body's state, by ascending entity. Vectors have the shape (n, 2)."""

    entity: NDArray[np.int64]
    position: NDArray[np.float64]
    velocity: NDArray[np.float64]
    angle: NDArray[np.float64]


class ContactArrays(NamedTuple):
    """The fields of `Physics.hits` as arrays, one row for each pair."""

    entity: NDArray[np.int64]
    other: NDArray[np.int64]
    normal: NDArray[np.float64]
    depth: NDArray[np.float64]
    point: NDArray[np.float64]
    speed: NDArray[np.float64]
    began: NDArray[np.bool_]


class JointArrays(NamedTuple):
    """Where each joint that isn't broken is now, by ascending entity, for drawing."""

    entity: NDArray[np.int64]
    kind: NDArray[np.str_]
    """Its class's name, such as "RevoluteJoint"."""
    anchor_a: NDArray[np.float64]
    anchor_b: NDArray[np.float64]
    axis: NDArray[np.float64]
    """A unit vector: along a slider, a suspension or a rod, or the way of a hinge's angle 0."""
    value: NDArray[np.float64]
    """Its translation or distance along that, or its angle from it."""
    limits: NDArray[np.float64]
    """On that value, of shape (n, 2). They are infinite where it has none."""


class Stats(NamedTuple):
    """The size of the world, and the work of its latest step."""

    shapes: int
    """Entities with a shape or a tile map."""
    bodies: int
    projectiles: int
    grid_entries: int
    """The cells that shapes are in, added up."""
    pairs: int
    """Candidates from the broad phase."""
    contacts: int
    """Pairs in contact."""
    stage_seconds: dict[str, float]
    """For "motion", "grid", "broad", "sat", "response" and "events", handlers included."""

    @property
    def step_seconds(self) -> float:
        """The six stages together."""
        return sum(self.stage_seconds.values())

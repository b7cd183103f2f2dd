"""Rays, casts and overlap tests against a store."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import checks, native
from ..checks import ALL, LARGEST
from ..components import Shape, Transform
from ..components.shape import POINT
from ..errors import LimitError
from ..kernels.base.limits import MAX_CELLS_UNDER
from ..kernels.state.output import CastResult
from ..kernels.state.shapes import NO_TILE
from ..results import CastHit, Overlap, RayArrays
from ..vector import Point, Vec2
from .packing import layout
from .store import Store
from .tables import Tables, as_pairs

_RESULT, _ID = np.dtype(CastResult), np.dtype(np.int64)
_TOLD = layout(
    CastResult,
    ["entity", "distance", "point.x", "point.y", "normal.x", "normal.y", "column", "tile_row"],
)
_POINT = POINT._address
_new = tuple.__new__


def _cast_hit(fields: tuple[Any, ...]) -> CastHit:
    entity, distance, x, y, nx, ny, column, row = fields
    normal, tile = _new(Vec2, (nx + 0.0, ny + 0.0)), None if column == NO_TILE else (column, row)
    return _new(CastHit, (entity, _new(Vec2, (x, y)), normal, distance, tile))


def _placed(shape: Shape, transform: Transform) -> tuple[int, float, float, float]:
    checks.instance("the shape", shape, Shape)
    checks.instance("the transform", transform, Transform)
    return shape._address, transform.x, transform.y, transform.angle


@functools.cache
def _bench() -> Tables:
    """A world of its own for `collide`."""
    return Tables()


def collide(
    shape_a: Shape, transform_a: Transform, shape_b: Shape, transform_b: Transform
) -> Overlap | None:
    """The shortest move that frees shape a from shape b, or None if they at most touch.

    It needs no world, and takes no notice of layers, sensors or one-way sides.
    """
    placed = *_placed(shape_a, transform_a), *_placed(shape_b, transform_b)
    depth, nx, ny, x, y = native.collide_shapes(_bench().address, *placed)
    if depth == 0:
        return None
    normal = Vec2(nx + 0.0, ny + 0.0)
    return Overlap(normal, depth, normal * depth, Vec2(x, y))


class Queries:
    """The queries of `Physics`. They see spawns, deletions and moves at once, but no projectiles.

    Each finds only entities with a layer in `mask`, none in `exclude`, and sensors if `sensors`.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._world, self._address = store, store.tables.world, store.tables.address
        self._inputs, self._output = store.tables.inputs, store.tables.output
        self._fault = self._world.fault
        self._excluded: Any = None

    def _prepare(self, mask: int, exclude: Iterable[int] | int, sensors: bool) -> int:
        """Bring the world up to date, set the filter, and give the mask as kernels take it."""
        store = self._store
        if store.watch.changed or store.tables.changes:
            store.sync()
        if sensors is not False:
            checks.flag("sensors", sensors)
        if type(exclude) is not tuple or exclude or self._excluded is not None:
            listed = exclude if isinstance(exclude, Iterable) else (exclude,)
            ids = np.array([checks.whole("each id in exclude", each) for each in listed], np.int64)
            self._inputs.excluded.lend(ids)
            self._excluded = ids if len(ids) else None
        return -1 if mask is ALL else checks.signed(checks.bits("mask", mask))

    def _check(self) -> None:
        if not self._fault.kind:
            return
        native.forget_fault(self._address)
        raise LimitError(
            f"the query covers more than {MAX_CELLS_UNDER:,} cells of one tile map; "
            "use a smaller shape or a shorter path"
        )

    def raycast(
        self,
        start: Point,
        end: Point,
        *,
        mask: int = ALL,
        exclude: Iterable[int] = (),
        sensors: bool = False,
    ) -> CastHit | None:
        """The first hit on the way, or None. A shape that holds `start` is hit at distance 0."""
        x, y = checks.pair("start", start, LARGEST)
        to_x, to_y = checks.pair("end", end, LARGEST)
        mask = self._prepare(mask, exclude, sensors)
        found = native.cast_first(self._address, _POINT, x, y, 0.0, to_x, to_y, mask, sensors)
        if found[0] >= 0:
            return _cast_hit(found)
        self._check()
        return None

    def raycast_all(
        self,
        start: Point,
        end: Point,
        *,
        mask: int = ALL,
        exclude: Iterable[int] = (),
        sensors: bool = False,
    ) -> list[CastHit]:
        """The first hit on each entity along the ray, nearest first."""
        ends = np.array([checks.pair("start", start, LARGEST), checks.pair("end", end, LARGEST)])
        self._cast_rays(
            ends[:1], ends[1:], self._prepare(mask, exclude, sensors), sensors, every=True
        )
        hits = map(_cast_hit, _TOLD.iter_unpack(self._output.casts.raw(_TOLD.size)))
        return sorted(hits, key=lambda hit: (hit.distance, hit.entity))

    def raycast_many(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        mask: int = ALL,
        exclude: Iterable[int] = (),
        sensors: bool = False,
    ) -> RayArrays:
        """`raycast` for each row of two arrays of shape (n, 2), with no Python for each ray."""
        first, last = checks.points("starts", starts, LARGEST), checks.points("ends", ends, LARGEST)
        if len(first) != len(last):
            raise ValueError(
                f"there are {len(first)} starts but {len(last)} ends; give one of each per ray"
            )
        rays = np.empty(len(first), _RESULT)
        self._output.rays.lend(rays)
        self._cast_rays(first, last, self._prepare(mask, exclude, sensors), sensors, every=False)
        point, normal = as_pairs(rays["point"]), as_pairs(rays["normal"])
        return RayArrays(rays["entity"], rays["distance"], point, normal)

    def _cast_rays(self, starts: Any, ends: Any, mask: int, sensors: bool, *, every: bool) -> None:
        self._inputs.ray_starts.lend(starts)
        self._inputs.ray_ends.lend(ends)
        native.cast_rays(self._address, _POINT, mask, sensors, every)
        self._check()

    def shapecast(
        self,
        shape: Shape,
        transform: Transform,
        end: Point,
        *,
        mask: int = ALL,
        exclude: Iterable[int] = (),
        sensors: bool = False,
    ) -> CastHit | None:
        """The first hit as a shape slides from `transform` to `end`, or None."""
        path = *_placed(shape, transform), *checks.pair("end", end, LARGEST)
        found = native.cast_first(
            self._address, *path, self._prepare(mask, exclude, sensors), sensors
        )
        if found[0] >= 0:
            return _cast_hit(found)
        self._check()
        return None

    def at_point(
        self, point: Point, *, mask: int = ALL, exclude: Iterable[int] = (), sensors: bool = False
    ) -> list[int]:
        """The entities that hold a point, inside or on their surface, ascending."""
        placed = _POINT, *checks.pair("point", point, LARGEST), 0.0
        return self._overlapping(*placed, self._prepare(mask, exclude, sensors), sensors)

    def overlapping(
        self,
        shape: Shape,
        transform: Transform,
        *,
        mask: int = ALL,
        exclude: Iterable[int] = (),
        sensors: bool = False,
    ) -> list[int]:
        """The entities that a shape would overlap, ascending. Touching doesn't count."""
        return self._overlapping(
            *_placed(shape, transform), self._prepare(mask, exclude, sensors), sensors
        )

    def _overlapping(self, *arguments: Any) -> list[int]:
        native.find_overlapping(self._address, *arguments)
        self._check()
        found: list[int] = self._output.entities.copy(_ID).tolist()
        return found

"""Rays, casts and overlap tests against a store."""

import functools
import math
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, native
from ..checks import ALL, LARGEST
from ..components import Shape, Transform
from ..components.lock import LOCK
from ..components.shape import POINT
from ..errors import LimitError
from ..kernels.base.limits import MAX_CELLS_UNDER
from ..kernels.state.output import CastResult
from ..kernels.state.shapes import NO_TILE
from ..packing import layout
from ..results import CastHit, Overlap, RayArrays
from ..vector import Point, Vec2
from .store import Store
from .tables import Tables, as_pairs

_RESULT, _ID = np.dtype(CastResult), np.dtype(np.int64)
_TOLD = layout(
    CastResult,
    ["entity", "distance", "point.x", "point.y", "normal.x", "normal.y", "column", "tile_row"],
)
_POINT = POINT._address
_new = tuple.__new__
_NO_IDS = np.empty(0, np.int64)
_NONE = ()


def _cast_hit(fields: tuple[Any, ...]) -> CastHit:
    entity, distance, x, y, nx, ny, column, row = fields
    normal, tile = _new(Vec2, (nx + 0.0, ny + 0.0)), None if column == NO_TILE else (column, row)
    return _new(CastHit, (entity, _new(Vec2, (x, y)), normal, distance, tile))


def _placed(shape: Shape, transform: Transform) -> tuple[int, float, float, float]:
    checks.instance("the shape", shape, Shape)
    checks.instance("the transform", transform, Transform)
    # A subclass's attributes may give anything.
    x, y = checks.pair("the transform", (transform.x, transform.y), LARGEST)
    return shape._address, x, y, checks.number("the transform's angle", transform.angle)


_Filter = tuple[int, bool, NDArray[np.int64] | None]


def _filter(mask: int, exclude: Iterable[int] | int, sensors: bool) -> _Filter:
    """As kernels take it. This may run any of the game's code, so it comes before the query."""
    if sensors is not False:
        sensors = checks.flag("sensors", sensors)
    ids = None
    if type(exclude) is not tuple or exclude:
        listed = exclude if isinstance(exclude, Iterable) else (exclude,)
        ids = np.array([checks.whole("each id in exclude", each) for each in listed], np.int64)
    return -1 if mask is ALL else checks.signed(checks.bits("mask", mask)), sensors, ids


def _refuse(tables: Tables) -> NoReturn:
    native.forget_fault(tables.address)
    raise LimitError(
        f"the query covers more than {MAX_CELLS_UNDER:,} cells of one tile map; "
        "use a smaller shape or a shorter path"
    )


def _cast_rays(
    tables: Tables, starts: Any, ends: Any, mask: int, sensors: bool, *, every: bool
) -> None:
    tables.inputs.ray_starts.point_at(starts)
    tables.inputs.ray_ends.point_at(ends)
    native.cast_rays(tables.address, _POINT, mask, sensors, every)
    if tables.fault.kind:
        _refuse(tables)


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
        self._store = store

    def _prepare(self, excluded: NDArray[np.int64] | None) -> Tables:
        """Bring the world up to date, and say which entities to leave out. It needs the lock."""
        store = self._store.active()
        tables = store.tables
        if store.tracker.changed or tables.changes or tables.in_progress:
            store.sync()
        if tables.fault.kind:  # of a query that was cut short
            native.forget_fault(tables.address)
        if excluded is not None or tables.excluded is not None:
            tables.excluded = _NO_IDS if excluded is None else excluded
            tables.inputs.excluded.point_at(tables.excluded)
            tables.excluded = excluded
        return tables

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
        if exclude is _NONE and sensors is False:
            mask, ids = -1 if mask is ALL else checks.signed(checks.bits("mask", mask)), None
            store = self._store
            tables, fault = store.tables, store.tables.fault
            is_behind = store.tracker.changed or tables.changes or tables.in_progress or fault.kind
            if not is_behind and tables.excluded is None:
                # One entry that gives its own answer needs no lock.
                found = native.cast_first(
                    tables.address, _POINT, x, y, 0.0, to_x, to_y, mask, False
                )
                if found[0] >= 0:
                    return _cast_hit(found)
                if not fault.kind:
                    return None
        else:
            mask, sensors, ids = _filter(mask, exclude, sensors)
        with LOCK:
            tables = self._prepare(ids)
            found = native.cast_first(tables.address, _POINT, x, y, 0.0, to_x, to_y, mask, sensors)
            if found[0] < 0:
                return _refuse(tables) if tables.fault.kind else None
        return _cast_hit(found)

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
        mask, sensors, ids = _filter(mask, exclude, sensors)
        with LOCK:
            tables = self._prepare(ids)
            _cast_rays(tables, ends[:1], ends[1:], mask, sensors, every=True)
            hits = map(_cast_hit, _TOLD.iter_unpack(tables.output.casts.raw(_TOLD.size)))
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
        # Copies, which no other code can resize or spoil once they are checked.
        first = checks.points("starts", starts, LARGEST).copy()
        last = checks.points("ends", ends, LARGEST).copy()
        if len(first) != len(last):
            raise ValueError(
                f"there are {len(first)} starts but {len(last)} ends; give one of each per ray"
            )
        rays = np.empty(len(first), _RESULT)
        mask, sensors, ids = _filter(mask, exclude, sensors)
        with LOCK:
            tables = self._prepare(ids)
            tables.output.rays.point_at(rays)
            _cast_rays(tables, first, last, mask, sensors, every=False)
        point, normal = as_pairs(rays["point"]), as_pairs(rays["normal"])
        return RayArrays(rays["entity"], rays["distance"], point, normal)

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
        mask, sensors, ids = _filter(mask, exclude, sensors)
        with LOCK:
            tables = self._prepare(ids)
            found = native.cast_first(tables.address, *path, mask, sensors)
            if found[0] < 0:
                return _refuse(tables) if tables.fault.kind else None
        return _cast_hit(found)

    def nearest(
        self,
        point: Point,
        max_distance: float,
        *,
        count: int = 1,
        mask: int = ALL,
        exclude: Iterable[int] = (),
        sensors: bool = False,
    ) -> list[CastHit]:
        """The nearest point of each of the nearest entities, nearest first. Inside one is 0."""
        x, y = checks.pair("point", point, LARGEST)
        endless = isinstance(max_distance, float) and max_distance == math.inf
        most = LARGEST if endless else checks.at_least_zero("max_distance", max_distance)
        count = checks.count("count", count, (1 << 63) - 1)
        mask, sensors, ids = _filter(mask, exclude, sensors)
        with LOCK:
            tables = self._prepare(ids)
            native.find_nearest(tables.address, _POINT, x, y, most, count, mask, sensors)
            if tables.fault.kind:
                _refuse(tables)
            found = _TOLD.iter_unpack(tables.output.casts.raw(_TOLD.size))
        return [*map(_cast_hit, sorted(found, key=lambda hit: (hit[1], hit[0]))[:count])]

    def at_point(
        self, point: Point, *, mask: int = ALL, exclude: Iterable[int] = (), sensors: bool = False
    ) -> list[int]:
        """The entities that hold a point, inside or on their surface, ascending."""
        placed = _POINT, *checks.pair("point", point, LARGEST), 0.0
        return self._overlapping(placed, _filter(mask, exclude, sensors))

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
        return self._overlapping(_placed(shape, transform), _filter(mask, exclude, sensors))

    def _overlapping(self, placed: tuple[Any, ...], wanted: _Filter) -> list[int]:
        mask, sensors, ids = wanted
        with LOCK:
            tables = self._prepare(ids)
            native.find_overlapping(tables.address, *placed, mask, sensors)
            if tables.fault.kind:
                _refuse(tables)
            found: list[int] = tables.output.entities.copy(_ID).tolist()
        return found

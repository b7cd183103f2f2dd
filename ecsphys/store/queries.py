"""Rays, casts and overlap tests against a store."""

import math
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, native
from ..checks import ALL, LARGEST
from ..components import Shape, Transform
from ..components.lock import LOCK
from ..components.shape import POINT, checked_placing
from ..errors import LimitError
from ..kernels.base.limits import MAX_CELLS_UNDER
from ..kernels.state.output import CastResult
from ..kernels.state.shapes import NO_TILE
from ..packing import layout
from ..results import CastHit, RayArrays
from ..vector import Point, Vec2
from .store import Store
from .tables import Tables, as_pairs, tiles_of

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


_Filter = tuple[int, bool, NDArray[np.int64] | None]


def _filter(mask: int, exclude: Iterable[int] | int, sensors: bool) -> _Filter:
    """Check a query's filters, and convert them to the form that the kernels take.

    Iterating over `exclude` may run the game's code, so call this before the query starts.
    """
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
    tables: Tables,
    starts: Any,
    ends: Any,
    mask: int,
    sensors: bool,
    every: tuple[int, float] | None,
) -> None:
    """`every` is the address and angle of a shape whose every hit is wanted, or None for rays."""
    tables.inputs.ray_starts.point_at(starts)
    tables.inputs.ray_ends.point_at(ends)
    native.cast_rays(tables.address, *(every or (_POINT, 0.0)), mask, sensors, every is not None)
    if tables.fault.kind:
        _refuse(tables)


class Queries:
    """The queries of `Physics`.

    They see spawns, deletions and moves at once, but never find projectiles. Each finds only shapes
    on the layers in `mask`, skips the entities in `exclude`, and skips sensors unless `sensors` is
    true.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def _prepare(self, excluded: NDArray[np.int64] | None) -> Tables:
        """Sync the world, and tell the kernels which entities to skip.

        The caller holds the lock.
        """
        store = self._store.active()
        tables = store.tables
        if store.tracker.changed or tables.changes or tables.in_progress:
            store.sync()
        if tables.fault.kind:  # left by a query that was interrupted
            native.forget_fault(tables.address)
        if excluded is not None and store.families.held:
            excluded = np.array([store.families.root(e) for e in excluded.tolist()], np.int64)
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
        """Return the first hit of a ray from `start` to `end`, or None.

        A shape that contains `start` is hit at distance 0. The ray finds only shapes on the layers
        in `mask`, skips the entities in `exclude`, and skips sensors unless `sensors` is true.
        """
        x, y = checks.pair("start", start, LARGEST)
        to_x, to_y = checks.pair("end", end, LARGEST)
        if exclude is _NONE and sensors is False:
            mask, ids = -1 if mask is ALL else checks.signed(checks.bits("mask", mask)), None
            store = self._store
            tables, fault = store.tables, store.tables.fault
            is_behind = store.tracker.changed or tables.changes or tables.in_progress or fault.kind
            if not is_behind and tables.excluded is None:
                # A single native call that returns its whole result needs no lock.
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
        """Return the first hit on each entity along a ray from `start` to `end`, nearest first."""
        placed = _POINT, *checks.pair("start", start, LARGEST), 0.0
        return self._cast_all(placed, end, _filter(mask, exclude, sensors))

    def _cast_all(self, placed: tuple[Any, ...], end: Point, wanted: _Filter) -> list[CastHit]:
        (shape, x, y, angle), (mask, sensors, ids) = placed, wanted
        ends = np.array([(x, y), checks.pair("end", end, LARGEST)])
        with LOCK:
            tables = self._prepare(ids)
            _cast_rays(tables, ends[:1], ends[1:], mask, sensors, (shape, angle))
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
        """Cast many rays in one call, and return the first hit of each, as arrays.

        `starts` and `ends` are (n, 2) arrays. A ray that misses gets the entity -1.
        """
        # Copy the arrays, so that no other code can resize or change them once they are checked.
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
            _cast_rays(tables, first, last, mask, sensors, None)
        point, normal = as_pairs(rays["point"]), as_pairs(rays["normal"])
        return RayArrays(rays["entity"], rays["distance"], point, normal, tiles_of(rays))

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
        """Return the first hit as `shape` slides from `transform` to the point `end`, or None."""
        path = *checked_placing(shape, transform), *checks.pair("end", end, LARGEST)
        mask, sensors, ids = _filter(mask, exclude, sensors)
        with LOCK:
            tables = self._prepare(ids)
            found = native.cast_first(tables.address, *path, mask, sensors)
            if found[0] < 0:
                return _refuse(tables) if tables.fault.kind else None
        return _cast_hit(found)

    def shapecast_all(
        self,
        shape: Shape,
        transform: Transform,
        end: Point,
        *,
        mask: int = ALL,
        exclude: Iterable[int] = (),
        sensors: bool = False,
    ) -> list[CastHit]:
        """Return the first hit on each entity as `shape` slides to `end`, nearest first."""
        placed = checked_placing(shape, transform)
        return self._cast_all(placed, end, _filter(mask, exclude, sensors))

    def _find_blasted(
        self, point: Point, radius: float, impulse: float, mask: int, shielded: bool
    ) -> None:
        """The caller holds the lock."""
        at, radius = checks.pair("point", point), checks.size("radius", radius)
        push, (mask, _, _) = checks.number("impulse", impulse), _filter(mask, (), False)
        shielded, bead = checks.flag("shielded", shielded), Shape.circle(max(radius / 200, 0.001))
        tables = self._prepare(None)
        native.find_blasted(
            tables.address, _POINT, bead._address, *at, radius, push, mask, shielded
        )
        if tables.fault.kind:
            _refuse(tables)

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
        """Return the closest point of each of the `count` entities nearest to `point`.

        The hits come nearest first, and lie within `max_distance` pixels, which may be `math.inf`.
        The distance to a shape that contains `point` is 0.
        """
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
        """Return the ids of the entities that contain `point`, surface included, ascending."""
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
        one_way: bool = True,
    ) -> list[int]:
        """Return the ids of the entities that `shape` would overlap at `transform`, ascending.

        Shapes that only touch don't count. Nor do one-way shapes and tiles, if `one_way` is false.
        """
        placed, wanted = checked_placing(shape, transform), _filter(mask, exclude, sensors)
        return self._overlapping(placed, wanted, checks.flag("one_way", one_way))

    def _overlapping(
        self, placed: tuple[Any, ...], wanted: _Filter, one_way: bool = True
    ) -> list[int]:
        mask, sensors, ids = wanted
        with LOCK:
            tables = self._prepare(ids)
            native.find_overlapping(tables.address, *placed, mask, sensors, one_way)
            if tables.fault.kind:
                _refuse(tables)
            found: list[int] = tables.output.entities.copy(_ID).tolist()
        return sorted(found)

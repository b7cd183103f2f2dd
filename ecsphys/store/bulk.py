"""Reads and writes many entities at once, with no Python loop over them."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks, native
from ..components import PixelMap, Shape, TileMap
from ..components.view import FIELDS
from ..errors import LimitError
from ..kernels.base.keys import Keyed
from ..kernels.base.limits import MAX_COORDINATE, MAX_SPEED, MAX_SPIN
from ..kernels.state.bodies import CARRIED, KIN, MOVES, UNITED
from ..kernels.state.output import Blasted, BodyColumns, Lookup, Pose
from ..results import BodyArrays
from .store import Store
from .tables import Tables, as_pairs

_POSE, _KEYED, _ROW = np.dtype(Pose), np.dtype(Keyed), np.dtype(np.int64)


class ShapeArrays(NamedTuple):
    """A copy of the pose of every shape and tile map, from `Physics.shapes`, for drawing."""

    entity: NDArray[np.int64]
    """The id of each entity that has a shape or a tile map, ascending."""
    position: NDArray[np.float64]
    """The position of each entity in pixels, as an (n, 2) array."""
    angle: NDArray[np.float64]
    """The angle of each entity, in radians counter-clockwise."""
    shape: NDArray[np.intp]
    """The index in `palette` of each entity's shape or tile map."""
    palette: tuple[Shape | TileMap | PixelMap, ...]
    """The distinct shapes and maps in use."""
    moves: NDArray[np.bool_]
    """Whether each entity has a `Body`, or its root has."""
    revision: int
    """A single number. While it stays the same, only `position` and `angle` have changed."""
    root: NDArray[np.int64]
    """The id of the entity whose body each is a part of, which is its own if it has no parent."""


def _as_items(pairs: NDArray[np.float64]) -> NDArray[np.complex128]:
    """A view of each pair as one item, which NumPy indexes several times as fast."""
    return pairs.view(np.complex128)[:, 0]


def _picked(pairs: NDArray[np.float64], rows: NDArray[np.intp]) -> NDArray[np.float64]:
    return as_pairs(_as_items(pairs)[rows])


def ids_for(entities: Any, count: int) -> NDArray[Any]:
    """Check for as many ids as there are values."""
    wanted = np.asarray(entities)
    if wanted.ndim != 1 or (wanted.size and wanted.dtype.kind not in "iu"):
        raise TypeError(f"entities must be a list or array of ids, not {checks.shown(entities)}")
    if len(wanted) != count:
        raise ValueError(f"there are {len(wanted)} entities but {count} values; give one for each")
    return wanted


class Bulk:
    """Bulk access to a store. The order of its rows is worked out once for each revision."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._revision = -1
        self._palette: tuple[Any, ...] | None = None
        self._order: tuple[NDArray[np.int64], NDArray[np.intp]] | None = None

    def _sorted_tables(self) -> Tables:
        self._store.sync()
        return self.sort_rows()

    def sort_rows(self) -> Tables:
        """Bring `output.order` up to date with the rows."""
        store = self._store
        if self._revision != store.revision:
            native.order_rows(store.tables.address, store.tables.used)
            self._order, self._palette, self._revision = None, None, store.revision
        return store.tables

    def ordered(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """Return the ids of all the entities that have rows, ascending, and their rows."""
        tables = self._sorted_tables()
        if self._order is None:
            items = tables.output.order.items.copy(_KEYED)
            self._order = items["key"].copy(), items["index"].astype(np.intp)
        return self._order

    def _poses(
        self, rows: NDArray[np.intp], fraction: float | None
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        tables = self._store.tables
        if fraction is None:
            return _picked(tables.positions, rows), tables.details["angle"][rows]
        native.pose_between(tables.address, checks.at_least_zero("fraction", fraction, 1))
        poses = tables.output.poses.copy(_POSE)[rows]
        return as_pairs(poses["position"]).copy(), poses["angle"].copy()

    def bodies(self, mask: int, fraction: float | None) -> BodyArrays:
        mask = checks.signed(checks.bits("mask", mask))
        tables, columns = self._sorted_tables(), BodyColumns()
        count = native.pick_bodies(tables.address, mask)
        entity, angle = np.empty(count, np.int64), np.empty(count)
        position, velocity = np.empty((count, 2)), np.empty((count, 2))
        columns.entities.point_at(entity)
        columns.positions.point_at(position)
        columns.velocities.point_at(velocity)
        columns.angles.point_at(angle)
        spin, mass, asleep = np.empty(count), np.empty(count), np.empty(count, np.uint8)
        columns.spins.point_at(spin)
        columns.masses.point_at(mass)
        columns.asleep.point_at(asleep)
        native.read_bodies(tables.address, ctypes.addressof(columns))
        if fraction is not None:
            position, angle = self._poses(tables.output.bodies.copy(_ROW), fraction)
        return BodyArrays(entity, position, velocity, angle, spin, mass, asleep.view(bool))

    def shapes(self, fraction: float | None) -> ShapeArrays:
        tables, (_, rows) = self._store.tables, self.ordered()
        if self._palette is None:
            rows = rows[tables.details["has_shape"][rows]]
            addresses, flags = tables.rows["shape"][rows], tables.rows["flags"][rows]
            roots, root_of = tables.entities[rows], self._store.families.root
            for place in np.flatnonzero(flags & (KIN | UNITED)).tolist():
                addresses[place] = self._store.shapes[rows[place]]._address
                roots[place] = root_of(int(roots[place]))
            _, first, index = np.unique(addresses, return_index=True, return_inverse=True)
            # Order by first use, not by address, so that it is the same on every run.
            order = np.argsort(first)
            shapes = tuple(map(self._store.shapes.__getitem__, rows[first[order]].tolist()))
            self._palette = rows, np.argsort(order)[index], shapes, roots
        rows, index, palette, roots = self._palette
        entity, moves = tables.entities[rows], tables.rows["flags"][rows] & (MOVES | CARRIED) != 0
        position, angle = self._poses(rows, fraction)
        return ShapeArrays(
            entity, position, angle, index.copy(), palette, moves, self._revision, roots.copy()
        )

    def _look_up(self, entities: NDArray[Any], bodies: bool) -> tuple[NDArray[np.intp], bool]:
        """Return each entity's row or -1, and whether all were found and in ascending order."""
        tables, lookup = self._sorted_tables(), Lookup()
        wanted, rows = entities.astype(np.int64, "C"), np.empty(len(entities), np.int64)
        lookup.entities.point_at(wanted)
        lookup.rows.point_at(rows)
        ascending = native.find_rows(tables.address, ctypes.addressof(lookup), bodies)
        return rows.astype(np.intp, copy=False), ascending == len(rows)

    def _rows_for(
        self, entities: Any, count: int, *, bodies: bool, once: bool = True
    ) -> NDArray[np.intp]:
        wanted = ids_for(entities, count)
        rows, is_plain = self._look_up(wanted, bodies)
        if is_plain:
            return rows
        if not (found := rows >= 0).all():
            needs = "a Body" if bodies else "a Shape, a TileMap or a Body"
            raise ValueError(
                f"entity {wanted[np.argmin(found)]} is deleted, or lacks a Transform and {needs}; "
                "take the ids from physics.bodies()"
            )
        if once and (repeats := np.bincount(rows)).max() > 1:
            twice = self._store.tables.entities[repeats.argmax()]
            raise ValueError(f"entity {twice} is listed more than once; list each once")
        return rows

    def set_positions(self, entities: Any, positions: Any) -> None:
        checked = checks.points("positions", positions, MAX_COORDINATE).copy()
        rows = self._rows_for(entities, len(checked), bodies=False)
        tables = self._store.tables

        def teleport() -> None:
            tables.positions[rows] = checked
            tables.take(2 * rows.astype(np.int64) + 1)

        self._store.run_atomically(teleport)

    def set_velocities(self, entities: Any, velocities: Any) -> None:
        checked = checks.points("velocities", velocities, MAX_SPEED).copy()
        rows = self._rows_for(entities, len(checked), bodies=True)
        self._write_velocities(rows, checked)

    def apply_impulses(self, entities: Any, impulses: Any) -> None:
        """Apply an impulse to each body. The impulses of a body that is listed twice add up."""
        checked = checks.points("impulses", impulses, checks.LARGEST)
        rows = self._rows_for(entities, len(checked), bodies=True, once=False)
        tables, (rows, places) = self._store.tables, np.unique(rows, return_inverse=True)
        totals = np.column_stack([np.bincount(places, each, len(rows)) for each in checked.T])
        totals *= ~tables.details["kinematic"][rows, None]
        velocities = tables.velocities[rows] + totals / tables.masses[rows, None]
        if len(too_fast := np.flatnonzero((np.abs(velocities) > MAX_SPEED).any(axis=1))):
            entity = tables.entities[rows[too_fast[0]]]
            name = f"entity {entity}'s velocity after that impulse"
            checks.pair(name, velocities[too_fast[0]].tolist(), MAX_SPEED)
        self._write_velocities(rows, velocities)

    def _write(self, rows: NDArray[np.intp], **columns: NDArray[np.float64]) -> None:
        """Set fields of `Detail`. Only the rows in which they differ are woken."""
        tables = self._store.tables
        differs = np.any([tables.details[name][rows] != each for name, each in columns.items()], 0)
        changes = 2 * rows[differs].astype(np.int64)

        def write() -> None:
            for name, column in columns.items():
                tables.details[name][rows] = column
            tables.take(changes)

        self._store.run_atomically(write)

    def _write_turning(self, rows: NDArray[np.intp], name: str, values: NDArray[Any]) -> None:
        tables = self._store.tables
        if tables.maps and (turns := np.isin(rows, list(tables.maps)) & (values != 0)).any():
            place = int(turns.argmax())
            raise tables.map_error(int(rows[place]), FIELDS.index(name), values[place].item())
        self._write(rows, **{name: values})

    def set_angles(self, entities: Any, angles: Any) -> None:
        checked = checks.numbers_of("angles", angles)
        self._write_turning(self._rows_for(entities, len(checked), bodies=False), "angle", checked)

    def set_spins(self, entities: Any, spins: Any) -> None:
        checked, tables = checks.numbers_of("spins", spins, MAX_SPEED), self._store.tables
        rows = self._rows_for(entities, len(checked), bodies=True)
        self._check_limit(rows, "spin", checked * tables.details["rotates"][rows], MAX_SPIN)
        self._write_turning(rows, "spin", checked)

    def _check_limit(
        self, rows: NDArray[np.intp], name: str, values: NDArray[Any], limit: float
    ) -> None:
        if (past := np.abs(values) > limit).any():
            entity = self._store.tables.entities[rows[past.argmax()]]
            checks.number(f"entity {entity}'s {name}", values[past.argmax()].item(), limit)

    def _add_loads(self, rows: NDArray[np.intp], limit: float, **loads: NDArray[Any]) -> None:
        details, (rows, places) = self._store.tables.details, np.unique(rows, return_inverse=True)
        feels, totals = ~details["kinematic"][rows], {}
        for name, load in loads.items():
            totals[name] = details[name][rows] + np.bincount(places, load, len(rows)) * feels
            self._check_limit(rows, f"total {name.partition('_')[0]}", totals[name], limit)
        self._write(rows, **totals)

    def apply_forces(self, entities: Any, forces: Any) -> None:
        checked = checks.points("forces", forces, checks.LARGEST)
        rows = self._rows_for(entities, len(checked), bodies=True, once=False)
        self._add_loads(rows, checks.LARGEST, force_x=checked[:, 0], force_y=checked[:, 1])

    def apply_torques(self, entities: Any, torques: Any) -> None:
        checked = checks.numbers_of("torques", torques, checks.LARGEST**2)
        rows = self._rows_for(entities, len(checked), bodies=True, once=False)
        checked *= self._store.tables.details["rotates"][rows]
        self._add_loads(rows, checks.LARGEST**2, torque=checked)

    def blast(self) -> list[int]:
        """Give the bodies in `output.blasted` their new velocities, and return their ids."""
        tables = self._store.tables
        blasted = tables.output.blasted.copy(np.dtype(Blasted))
        rows, velocities = blasted["row"].astype(np.intp), as_pairs(blasted["velocity"])
        entities: list[int] = tables.entities[rows].tolist()
        too_fast = (np.abs(velocities) > MAX_SPEED).any(axis=1) | (abs(blasted["spin"]) > MAX_SPIN)
        if too_fast.any():
            raise LimitError(
                f"the explosion would take entity {entities[too_fast.argmax()]} past the limit on "
                "speed or spin; give it less impulse"
            )

        def push() -> None:
            tables.velocities[rows], tables.details["spin"][rows] = velocities, blasted["spin"]
            tables.take(2 * rows.astype(np.int64))

        self._store.run_atomically(push)
        return entities

    def _write_velocities(self, rows: NDArray[np.intp], checked: NDArray[np.float64]) -> None:
        tables = self._store.tables
        if tables.sleeps:
            for row in rows[tables.asleep(rows) & checked.any(axis=1)].tolist():
                tables.wake(row)
        _as_items(tables.velocities)[rows] = _as_items(checked)

    def sleepers(self) -> NDArray[np.int64]:
        entities, rows = self.ordered()
        return entities[self._store.tables.asleep(rows)]

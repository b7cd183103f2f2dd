"""Keeps the kernels' list of joints in sync with the entities that have them."""

import ctypes
import warnings
import weakref
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .. import native
from ..components import Disabled, Joint, Transform
from ..components.child import ChildOf
from ..components.joint import Pose, vec2
from ..components.joints import JOINTS
from ..kernels.state.bodies import FALLS, ROTATES
from ..kernels.state.inputs import LOST, THE_WORLD, JointLink
from ..kernels.state.joints import DISTANCE, PRISMATIC
from ..kernels.state.output import JointPose, MotorSpeeds
from ..results import JointArrays
from .families import Families
from .tables import Tables, as_pairs
from .tracker import ChangeTracker
from .validation import check_kinds

_KINDS, _NAMES = frozenset(JOINTS), np.array([kind.__name__ for kind in JOINTS])
_LISTED = np.dtype([(name, np.int64) for name in ("entity", "kind", "a", "b", "address")])
_LINK, _POSE = np.dtype(JointLink), np.dtype(JointPose)


class Rows(Protocol):
    """What joints need of the store."""

    tables: Tables
    tracker: ChangeTracker
    row_of: dict[int, int]
    families: Families

    def sync(self) -> None: ...


class _JointTable(NamedTuple):
    """All the joints. It is replaced whole, so an exception can't leave it half changed."""

    held: dict[int, tuple[Joint, ...]]
    listed: NDArray[Any]
    """One record for each joint, sorted by entity and then by kind."""
    ends: frozenset[int]


class Joints:
    def __init__(self, store: Rows) -> None:
        self._store = store
        self.table = self._linked_table = _JointTable({}, np.empty(0, _LISTED), frozenset())
        self._links = np.empty(0, _LINK)
        self._kept: Any = None
        self.unchecked: set[int] = set()
        """The entities whose motors may be due a warning."""

    def _check_ends(self, entity: int, joint: Joint) -> None:
        kind, ends = type(joint).__name__, [end for end in (joint.a, joint.b) if end is not None]
        for end in () if joint._had_ends or joint.broken else ends:
            if self._store.tracker.components(end).keys().isdisjoint((Transform, ChildOf)):
                raise ValueError(
                    f"entity {entity}'s {kind} is joined to entity {end}, which doesn't exist or "
                    "has no Transform; make that entity first, or use None for the world"
                )

    def _joints_of(self, entity: int, components: Mapping[type, Any]) -> tuple[Joint, ...]:
        if _KINDS.isdisjoint(components):
            return ()
        check_kinds(entity, components)
        found = tuple(components[kind] for kind in JOINTS if kind in components)
        for joint in found:
            self._check_ends(entity, joint)
            home, other = joint._held_by() or (None, entity)
            if home is self and other != entity and self._still_has(other, joint):
                raise ValueError(
                    f"entity {entity} shares its {type(joint).__name__} with entity {other}; "
                    "give each its own"
                )
        return found

    def _still_has(self, entity: int, joint: Joint) -> bool:
        return self._store.tracker.components(entity).get(joint._builtin) is joint

    def take(self, entities: list[int]) -> Exception | None:
        """Update the table with some entities' joints.

        Return the error for the first entity that is refused, or None.
        """
        tracker, old, refusal = self._store.tracker, self.table, None
        held, changed, owners = {}, [], dict[int, int]()
        for entity in entities:
            try:
                found = self._joints_of(entity, tracker.components(entity))
                if any(owners.setdefault(id(joint), entity) != entity for joint in found):
                    raise ValueError(
                        f"entity {entity} shares a joint with another; give each its own"
                    )
            except (TypeError, ValueError) as error:
                refusal, found = refusal or error, ()
                tracker.changed.add(entity)
            if found or entity in old.held:
                changed.append(entity)
                held[entity] = found
        if changed:
            self._rewrite(held, np.isin(old.listed["entity"], changed))
        return refusal

    def _rewrite(self, changed: dict[int, tuple[Joint, ...]], outdated: NDArray[np.bool_]) -> None:
        old, added = self.table, []
        self._wake(old.listed[outdated])
        for entity, found in changed.items():
            for joint in found:
                record = joint._record
                joint._home, joint._had_ends, record.stirred = (
                    (weakref.ref(self), entity),
                    True,
                    True,
                )
                added.append((entity, record.kind, record.a, record.b, joint._address))
                if record.has_motor:
                    self.unchecked.add(entity)
        listed = np.concatenate([old.listed[~outdated], np.array(added, _LISTED)], dtype=_LISTED)
        listed = listed[np.lexsort((listed["kind"], listed["entity"]))]
        held = old.held | changed
        for entity in [entity for entity, found in changed.items() if not found]:
            del held[entity]
        self.table = _JointTable(
            held, listed, frozenset(listed["a"].tolist() + listed["b"].tolist())
        )

    def _wake(self, listed: NDArray[Any]) -> None:
        tables, row_of = self._store.tables, self._store.row_of
        for end in listed["a"].tolist() + listed["b"].tolist() if tables.sleeps else ():
            if (
                end > 0
                and (row := row_of.get(self._store.families.root(end), -1)) >= 0
                and tables.flags[row] & FALLS
            ):
                tables.wake(row)

    def bare_ends(self, entities: Iterable[int]) -> set[int]:
        """The ends of those entities' joints that have no row, such as a lone `Transform`."""
        held, row_of = self.table.held, self._store.row_of
        joints = [joint for entity in held.keys() & entities for joint in held[entity]]
        ends = (end for joint in joints for end in (joint.a, joint.b))
        return {end for end in ends if end is not None and row_of.get(end, -1) < 0}

    def link(self, entities: list[int]) -> None:
        """Give the kernels the joints and the rows of their ends, once those entities have rows."""
        table, tables = self.table, self._store.tables
        if table is self._linked_table and table.ends.isdisjoint(entities):
            return
        listed, links = table.listed, np.zeros(len(table.listed), _LINK)
        links["record"], links["entity"] = listed["address"], listed["entity"]
        roots, families = np.column_stack([listed["a"], listed["b"]]), self._store.families
        if families.held and len(roots):
            roots = np.array([[families.root(a), families.root(b)] for a, b in roots.tolist()])
        for side, end in enumerate("ab"):
            rows = links[f"end_{end}"] = self._rows_of(listed[end])
            if families.held:
                rows = np.where(rows == LOST, LOST, self._rows_of(roots[:, side]))
            links[f"row_{end}"] = rows
        if self._store.tracker.any_has([Disabled]) or self._links["waits"].any():
            self._set_disabled_aside(links, entities)
        lesser, greater = np.sort([links["row_a"], links["row_b"]], axis=0).astype(np.int64)
        order = np.lexsort((greater, lesser)).astype(np.int64)
        starts = lesser[order].searchsorted(np.arange(lesser.max(initial=-2) + 2)).astype(np.int64)
        linked = links, starts, greater[order], order
        # An interruption here leaves the kernels with both old and new arrays, so keep all alive.
        self._kept = linked, table, self._kept
        tables.inputs.joints.point_at(linked[0])
        tables.inputs.joined_from.point_at(linked[1])
        tables.inputs.joined_to.point_at(linked[2])
        tables.inputs.joined_by.point_at(linked[3])
        self._links, self._kept, self._linked_table = links, linked, table

    def _set_disabled_aside(self, links: NDArray[Any], changed: list[int]) -> None:
        """Keep the joints that are disabled, or have a disabled end, from acting or breaking."""
        listed, disabled = self.table.listed, self._store.tracker.having(Disabled)
        disabled += self._store.families.descendants(disabled)
        itself, a, b = (np.isin(listed[name], disabled) for name in ("entity", "a", "b"))
        has_lost = (links["row_a"] == LOST) & ~a | (links["row_b"] == LOST) & ~b
        links["waits"] = itself | (a | b) & ~has_lost
        for name in ("row_a", "row_b", "end_a", "end_b"):
            links[name][itself] = LOST
        touched = np.isin(listed["a"], changed) | np.isin(listed["b"], changed)
        self._wake(listed[touched])

    def _rows_of(self, ends: NDArray[np.int64]) -> NDArray[np.intp]:
        tables = self._store.tables
        known = np.append(tables.entities[: tables.used], -1)
        order = np.argsort(known)
        rows = order[np.minimum(np.searchsorted(known[order], ends), len(known) - 1)]
        return np.select([ends < 0, known[rows] == ends], [THE_WORLD, rows], LOST)

    def clear(self) -> None:
        self.table = _JointTable({}, np.empty(0, _LISTED), frozenset())
        self.unchecked.clear()
        self.link([])

    def warn_of_idle_motors(self) -> None:
        """Warn once about each motor that can move neither of its ends."""
        flags, row_of = self._store.tables.flags, self._store.row_of
        for entity in sorted(self.unchecked):
            self.unchecked.discard(entity)
            for joint in self.table.held.get(entity, ()):
                ends = (end for end in (joint.a, joint.b) if end is not None)
                rows = [row_of.get(self._store.families.root(end), -1) for end in ends]
                slides = joint._kind in (PRISMATIC, DISTANCE)
                if not joint._record.has_motor or joint._warned or min(rows) < 0:
                    continue
                if not any(flags[row] & (FALLS if slides else ROTATES) for row in rows):
                    joint._warned = True
                    verb, needs = ("move", "Body()") if slides else ("turn", "Body(rotates=True)")
                    warnings.warn(
                        f"entity {entity}'s {type(joint).__name__} has a motor that can {verb} "
                        f"nothing; give one of its ends a {needs}",
                        stacklevel=5,
                    )

    # What a joint asks of its world

    def holds(self, entity: int, joint: Joint) -> bool:
        return any(each is joint for each in self.table.held.get(entity, ()))

    def reload(self, entity: int) -> None:
        self._store.tracker.changed.add(entity)

    def check_motor(self, entity: int) -> None:
        self.unchecked.add(entity)

    def _number_of(self, entity: int, joint: Joint) -> int:
        kinds = [each._kind for each in self.table.held[entity]]
        return int(self.table.listed["entity"].searchsorted(entity)) + kinds.index(joint._kind)

    def move_anchors(self, entity: int, joint: Joint) -> None:
        native.move_anchors(self._store.tables.address, self._number_of(entity, joint))

    def locate(self, entity: int, joint: Joint) -> Pose | None:
        self._store.sync()
        if not self.holds(entity, joint):
            return None
        tables, number = self._store.tables, self._number_of(entity, joint)
        native.locate_joints(tables.address, number, number + 1)
        pose = JointPose.from_buffer_copy(tables.output.joints.raw(_POSE.itemsize))
        return Pose(vec2(pose.anchor_a), vec2(pose.anchor_b), pose.value + 0.0)

    # In bulk

    def arrays(self) -> JointArrays:
        self._store.sync()
        tables, listed = self._store.tables, self.table.listed
        native.locate_joints(tables.address, 0, len(listed))
        poses = tables.output.joints.copy(_POSE)
        poses, listed = poses[poses["acts"]], listed[poses["acts"]]
        a, b, axis = (as_pairs(poses[name]).copy() for name in ("anchor_a", "anchor_b", "axis"))
        limits = np.column_stack([poses["lower"], poses["upper"]])
        entity, kind = listed["entity"].copy(), _NAMES[listed["kind"]]
        return JointArrays(
            entity, kind, a, b, axis, poses["value"].copy(), limits, poses["speed"] + 0.0
        )

    def set_motor_speeds(self, entities: NDArray[Any], speeds: NDArray[np.float64]) -> None:
        wanted, given, address = (
            entities.astype(np.int64),
            MotorSpeeds(),
            self._store.tables.address,
        )
        given.entities.point_at(wanted)
        given.speeds.point_at(speeds)
        if (place := native.set_motor_speeds(address, ctypes.addressof(given), False)) >= 0:
            raise ValueError(
                f"entity {entities[place]} holds no joint with a motor; list the joints' own "
                "entities, and give each joint a motor=Motor(speed, max_force) first"
            )
        if not (wanted[1:] > wanted[:-1]).all():
            distinct, counts = np.unique(wanted, return_counts=True)
            if counts.max() > 1:
                twice = distinct[counts.argmax()]
                raise ValueError(f"entity {twice} is listed more than once; list each once")
        native.set_motor_speeds(address, ctypes.addressof(given), True)

    def holders_joined_to(self, entities: Collection[int]) -> list[tuple[int, Joint]]:
        """Each joint that has one of some entities as an end, after the entity that holds it."""
        table = self.table
        if table.ends.isdisjoint(entities):
            return []
        listed, wanted = table.listed, list(entities)
        holders = listed["entity"][np.isin(listed["a"], wanted) | np.isin(listed["b"], wanted)]
        return [
            (entity, joint)
            for entity in dict.fromkeys(holders.tolist())
            for joint in table.held[entity]
            if joint.a in entities or joint.b in entities
        ]

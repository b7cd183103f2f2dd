"""Takes and restores snapshots, of a whole world or of some of its entities."""

import dataclasses
import functools
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, Self

import esper
import numpy as np

from .. import checks
from ..components import Body, Character, Contact, GridCell, Joint, Shape, Transform
from ..components.child import ChildOf
from ..step.pipeline import Pipeline
from ..store import entity_table
from ..store.bulk import Bulk
from ..store.entity_table import EntityTable, Owned
from ..store.hooks import TRACKED
from ..store.rows import VIEWS
from ..store.validation import shared_error
from . import rows, walk
from .checksum import checksum
from .classes import checked_classes
from .state import OF_THE_MACHINE, State
from .walk import Parts

_LOGGED = frozenset(TRACKED)
_NEED_NO_WALK = frozenset({Transform, Body, Shape, Contact, GridCell})


class Snapshot:
    """A world's state at one moment, from `Physics.snapshot`.

    Pass it to `Physics.restore` to roll back. It holds the world's own component objects, so it
    can't be pickled; use `Physics.save` to move a world elsewhere.
    """

    __slots__ = ("__weakref__", "_state", "_taker")

    def __init__(self, state: State, taker: object) -> None:
        self._state, self._taker = state, taker

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._state.table.entities)} entities>"

    def checksum(self, *, without: Iterable[type] = ()) -> int:
        """Return what `Physics.checksum` would have given when this snapshot was taken.

        Netcode can so hash a step once it is confirmed, and not each time that it is guessed.
        """
        return checksum(self._state, checked_classes("without", without))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Snapshot can't be pickled; use physics.save(file), with an io.BytesIO")


def _checked_ids(entities: Any) -> list[int]:
    if not isinstance(entities, Iterable):
        way = "; to leave later spawns alone, pass the ids that there are now" * (entities is False)
        raise TypeError(
            f"entities must be True or a list of ids, not {checks.shown(entities)}{way}"
        )
    listed = sorted({checks.whole("each of entities", each) for each in entities})
    for entity in listed:
        if not esper.entity_exists(entity):
            raise ValueError(f"entities has {entity}, which doesn't exist; leave it out")
    return listed


def is_rewritten_by_syncs(value: Any) -> bool:
    """Whether it is a joint or a character, whose record a sync or a teleport writes to."""
    return issubclass(type(value), (Joint, Character))


class Snapshots:
    """Takes and restores the snapshots of one store. Callers hold the lock."""

    def __init__(self, pipeline: Pipeline, bulk: Bulk) -> None:
        self.pipeline, self.store, self.bulk = pipeline, pipeline.store, bulk
        self._token = object()
        self._of_some: weakref.WeakSet[Snapshot] = weakref.WeakSet()
        """The snapshots of some entities whose ids can't have been given out again."""
        self._latest: Callable[[], Snapshot | None] = lambda: None

    def take(self, entities: Any, without: tuple[type, ...]) -> Snapshot:
        self.store.sync()
        with entity_table.opened(self.store.tracker):
            if entities is not True:
                snapshot = Snapshot(self._take_some(_checked_ids(entities), without), self._token)
                self._of_some.add(snapshot)
                return snapshot
            snapshot = Snapshot(self._take_all(without), self._token)
        self._latest = weakref.ref(snapshot)
        return snapshot

    def _take_all(self, without: tuple[type, ...]) -> State:
        store, latest = self.store, self._latest()
        unlogged = entity_table.having_other_than(_LOGGED)
        if latest is None or (suspects := self._suspects(latest._state, unlogged)) is None:
            table = entity_table.take()
        else:
            table = entity_table.take_again(latest._state.table, suspects)
        # What is in a row or can't change needs no walk, unless it may be of a subclass.
        is_extended = any(map(type.__subclasses__, _NEED_NO_WALK))
        roots = entity_table.components_other_than(set() if is_extended else _NEED_NO_WALK)
        rowless = table.entities.keys() - store.row_of
        for entity in rowless:
            roots += table.entities[entity].values()
        return State(
            table,
            rows.read(store, self.bulk),
            list(walk.walk(roots, without).values()),
            rowless,
            self.pipeline.config,
            self.pipeline.events.unsent(),
            store.joints.table.held,
            store.revision,
            unlogged,
            store.journal(),
        )

    def _take_some(self, entities: list[int], without: tuple[type, ...]) -> State:
        store = self.store
        entities = sorted({*entities, *store.families.descendants(entities)})
        joined = store.joints.holders_joined_to(set(entities))
        entities = sorted({*entities, *(each for each, _ in joined if each not in store.row_of)})
        table = entity_table.take(entities)
        roots = [each for owned in table.entities.values() for each in owned.values()]
        roots += [joint for _, joint in joined]
        own, filed = set(map(id, roots)), functools.cache(entity_table.ids_filed_under)

        def take_apart(value: Any) -> Parts | None:
            """Stop at the components of other entities."""
            is_anothers = id(value) not in own and id(value) in filed(value.__class__)
            return None if is_anothers else walk.parts_of(value)

        return State(
            table,
            rows.read(store, self.bulk, entities),
            list(walk.walk(roots, without, take_apart).values()),
            {each for each in entities if each not in store.row_of},
            self.pipeline.config,
            [],
            store.joints.table.held,
        )

    def _suspects(self, state: State, unlogged: set[int]) -> set[int] | None:
        """The entities that may have been given other components since, or None if any may."""
        touched = self.store.touched_since(state.revision) if state.table.is_whole else None
        return (
            None if touched is None else touched.union(state.unlogged, state.table.dead, unlogged)
        )

    def restore(self, snapshot: Snapshot) -> None:
        store, state = self.store, snapshot._state
        if snapshot._taker is not self._token:
            raise ValueError(
                "this snapshot holds another Physics's components; restore it with that one, or "
                "copy the world with physics.save and physics.load"
            )
        if store.replaced:
            store.sync()  # raises the error for a replaced `Physics`
        with entity_table.opened(store.tracker):
            table = state.table if state.table.is_whole else self._widened(snapshot)
            unlogged = entity_table.having_other_than(_LOGGED) if table.is_whole else set()
            changed = entity_table.differing(table, self._suspects(state, unlogged))
            rebound = self._to_bind_again(state, changed)
            for entity in rebound:
                self._require_free(entity, table.entities.get(entity, {}), rebound, table.is_whole)
            is_renumbered = table.is_whole and entity_table.numbering() != table.numbering
            rewinds = store.rewinds + (bool(changed) or is_renumbered)

            def write() -> None:
                store.rewinds = rewinds
                for some in list(self._of_some) if is_renumbered else ():
                    if max(some._state.table.entities, default=0) >= table.numbering.next_id:
                        self._of_some.discard(some)
                if rebound or is_renumbered:
                    self._release(state, table, rebound)
                    entity_table.put_back(table, sorted(changed), store.tracker)
                walk.put_back(state.values)
                self.write(state)

            store.run_atomically_with_syncs(write)

    def _widened(self, snapshot: Snapshot) -> EntityTable:
        """The table of some entities, which also undoes their new joints and children."""
        store, state, table = self.store, snapshot._state, snapshot._state.table
        is_renumbered = entity_table.numbering().origin is not table.numbering.origin
        if is_renumbered or snapshot not in self._of_some:
            raise ValueError(
                "this snapshot of some entities is from before esper.clear_database(), "
                "physics.load or a restore that undid their making, so its ids may now mean "
                "other entities; take a new one"
            )
        store.sync_the_rest()
        adopted = store.families.descendants(table.entities) - table.entities.keys()
        if store.joints.table.held is state.joints and not adopted:
            return table
        entities = dict(table.entities)
        absent = {child for child in adopted if child >= table.numbering.next_id}
        for child in adopted - absent:
            if store.families.held[child].parent in absent.union(table.entities):
                owned = entity_table.owned_by(child)
                entities[child] = {
                    kind: each for kind, each in owned.items() if kind is not ChildOf
                }
        for holder, joint in store.joints.holders_joined_to(table.entities.keys()):
            is_new = not any(joint is old for old in state.joints.get(holder, ()))
            if is_new and holder not in table.entities:
                owned = entities.get(holder, entity_table.owned_by(holder))
                entities[holder] = {kind: each for kind, each in owned.items() if each is not joint}
                if not entities[holder]:
                    absent.add(holder)
        entities = {entity: owned for entity, owned in entities.items() if entity not in absent}
        return table._replace(entities=entities, absent=frozenset(absent))

    def _to_bind_again(self, state: State, changed: set[int]) -> set[int]:
        """The entities whose rows may not be bound to the components that they had."""
        tracker, row_of, then = self.store.tracker, self.store.row_of, state.table.entities
        found = changed | {each for each in state.rowless if each in row_of}
        if state.table.is_whole and tracker.was_cleared():
            return found | row_of.keys() | then.keys()
        if not tracker.changed:
            return found
        logged = (int(each) for each in tracker.changed.copy() if each in then or each in row_of)
        return found.union(each for each in logged if state.table.is_whole or each in then)

    def _require_free(self, entity: int, owned: Owned, rebound: set[int], whole: bool) -> None:
        """Raise if an entity's old `Transform` or `Body` has gone to one that the restore skips."""
        tables = self.store.tables
        for kind in (Transform, Body):
            view: Any = owned.get(kind)
            if (table := getattr(view, "_table", None)) not in (None, tables):
                self.store.claim(entity, view)
            elif table is tables and not whole and tables.entities[view._row] not in rebound:
                raise shared_error(entity, kind.__name__, tables, view._row)

    def _release(self, state: State, table: EntityTable, rebound: set[int]) -> None:
        """Unbind some entities, and give their old views the old values.

        The values that the views have now might not suit the old components.
        """
        store, saved = self.store, state.rows.saved
        store.tracker.changed.update(rebound)
        store.unbind([store.row_of[each] for each in rebound if each in store.row_of])
        ids = np.ascontiguousarray(saved["record"]["entity"])
        for entity in rebound:
            now, then = entity_table.owned_by(entity), table.entities.get(entity, {})
            for kind in (Contact, GridCell):
                if isinstance(readout := now.get(kind), kind) and readout is not then.get(kind):
                    readout._source = None  # or else it would read whoever gets the id next
                    readout._builtin.__init__(readout)
            if entity in state.table.entities and entity not in state.rowless:
                start = int(ids.searchsorted(entity)) * saved.itemsize
                values = VIEWS.unpack_from(state.rows.saved_bytes, start)
                for view, packed in zip(map(then.get, (Transform, Body)), values, strict=True):
                    if view is not None:
                        view._put_back(packed)

    def write(self, state: State) -> None:
        """Finish a restore or a load, once esper has the state's entities. It is safe to repeat."""
        store, pipeline, whole = self.store, self.pipeline, state.table.is_whole
        if whole and state.config is not pipeline.config:
            kept = {name: getattr(pipeline.config, name) for name in OF_THE_MACHINE}
            if (config := dataclasses.replace(state.config, **kept)) != pipeline.config:
                pipeline.configure(config)
        if whole:
            pipeline.events.replace(state.unsent)
        else:
            pipeline.events.drop_those_of(state.table.entities)
        store.sync_the_rest()
        rows.write(store, self.bulk, state.rows, whole, self._may_sleep(state))
        pipeline.spent = []
        for value, _, items, _ in state.values:
            if is_rewritten_by_syncs(value):
                value._put_back(items[0])
                if isinstance(value, Character):
                    store.find_floor(value)

    def _may_sleep(self, state: State) -> bool:
        return state.table.is_whole or state.config.gravity == self.pipeline.config.gravity

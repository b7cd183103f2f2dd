"""Keeps the rows in step with one esper world."""

import warnings
import weakref
from _thread import get_ident
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn, Protocol

import esper
import numpy as np

from .. import native
from ..components import (
    Body,
    Character,
    Contact,
    GridCell,
    Joint,
    Projectile,
    Shape,
    TileMap,
    Transform,
)
from ..components.joints import JOINTS
from ..components.lock import LOCK
from .contacts import CONTACT
from .joints import Joints
from .readouts import Readouts
from .refusals import RARER, check_kinds, check_map, check_rotating, explained, shared_error
from .rows import Rows
from .watch import Watch, watch_current_world

_NO_TRANSFORM = "a Shape or TileMap but no Transform, so it can't collide; add one"
_NO_BODY = "a Character or Projectile but no Body, so it stays static; add a Body()"

_ROTATES, _INERTIA = map(Body._declared.index, ("rotates", "inertia"))

_stores: "weakref.WeakValueDictionary[int, Store]" = weakref.WeakValueDictionary()


class OpenStep(Protocol):
    """A step that has begun, and is neither finished nor taken back."""

    def take_back(self) -> None: ...
    def take_back_if_abandoned(self) -> None: ...


class Store(Rows):
    """Whatever is cut short here is finished by `settle`, before anything reads the rows.

    Callers hold the lock.
    """

    __slots__ = (  # for the short path of a step
        *("tables", "watch", "joints", "traits", "open_step"),
        *("torn", "shared", "unlent", "incomplete"),
    )

    def __init__(self) -> None:
        super().__init__()
        self.tables.owner = self
        self.watch: Watch = Watch()
        self.attached = self.retired = False
        self.revision = 0
        """Changes whenever an entity gains or loses a row or a component."""
        self.clearings = 0
        self.rewinds = 0
        """How many restores have changed which entities there are, or what they have."""
        self.open_step: OpenStep | None = None
        """Whoever sets it also sets `tables.unsettled`."""
        self.incomplete: dict[int, str] = {}
        """The warning that each entity is still due."""
        self.unlent: set[int] = set()
        """The entities that another thread took in, and so could give no readouts."""
        self.shared = False
        """Whether any thread but the one that steps the world has used it."""
        self.parts: Any = None
        """What its `Physics` has built on it."""
        self._readouts = Readouts(self)
        self.joints = Joints(self)
        self.torn = False
        """Whether a sync has begun and not ended."""
        self._syncing = False
        self._job: Callable[[], None] | None = None
        self._outdated: list[Any] = []  # records that maps have let go of, and rows still hold

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Physics and its systems can't be pickled or deep-copied; use physics.snapshot() "
            "to roll back, or physics.save(file) to save a game"
        )

    # The link to esper

    def attach(self) -> None:
        """Start to follow the current world, in place of any other store that does."""
        if (older := _stores.get(id(esper.event_registry))) and older is not self:
            older._retire()
        _stores[id(esper.event_registry)] = self
        me = weakref.ref(self)  # esper keeps the hooks for ever

        def knows(entity: int) -> bool:
            store = me()
            return store is not None and (
                store.row_of.get(entity) >= 0
                or entity in store.incomplete
                or entity in store.joints.book.held
            )

        self.watch, self.attached = watch_current_world(knows), True

    def serving(self) -> "Store":
        """The store that answers for this one's world. Only stepping takes a world over."""
        other = None if self.attached else _stores.get(id(self.watch.registry))
        store = self if other is None or other.retired else other
        store.note_thread()
        return store

    def note_thread(self) -> None:
        if not self.shared and self.watch.stepper not in (None, get_ident()):
            self.shared = True

    def _retire(self) -> None:
        if self.open_step is not None:
            self.open_step.take_back()
        if self._job is not None:
            self.see_through(self._job)
        unfinished, watch = self.watch.taken, Watch()
        watch.taken = unfinished
        self.watch, self.retired = watch, True
        self.repair(unfinished)
        self._forget_all()
        self.torn = self.tables.unsettled = False

    def reload(self, tilemap: TileMap) -> None:
        for row, entity in self.tables.maps.items():
            if self.shapes[row] is tilemap:
                self._outdated.append(tilemap._record)
                self.watch.changed.add(entity)

    def note_edit(self, tilemap: TileMap, column: int, cell_row: int) -> None:
        if self.tables.sleeps:
            with LOCK:
                self.settle()
                for row in self.tables.maps:
                    if self.shapes[row] is tilemap:
                        native.wake_at_tile(self.tables.address, row, column, cell_row)

    def prepare_to_rotate(self, row: int, inertia: float | None) -> None:
        """Raise if a row's body can't rotate, by the components that its entity has now."""
        entity = int(self.tables.entities[row])
        with self.watch.reach() as exists:
            if exists and (components := self.watch.components(entity)):
                check_rotating(entity, components, inertia)

    # Syncing

    def settle(self) -> None:
        """Take back an abandoned step, and finish a write or a sync that was cut short."""
        if self._syncing:
            return
        self.note_thread()
        if self._job is not None:
            self.see_through(self._job)
        if self.open_step is not None:
            self.open_step.take_back_if_abandoned()
        if self.torn and not self.retired:
            with self.watch.reach() as exists:
                if exists:
                    self._take_changes(False)
        self.tables.unsettled = self.torn or self.open_step is not None

    def see_through(self, job: Callable[[], None]) -> None:
        """Do a write that can be repeated, and finish it even if an exception lands in it."""
        self.tables.unsettled, self._job = True, job
        try:
            job()
        except BaseException:
            self._job = None if self._repeat(job) else job
            self.tables.unsettled = True
            raise
        self._job = None
        self.tables.unsettled = self.torn or self.open_step is not None

    def see_through_syncs(self, job: Callable[[], None]) -> None:
        """The same for a job that syncs, or uses views."""

        def unlisted() -> None:
            self._job = None  # or else its own `settle` would start it again
            job()

        self.see_through(unlisted)

    @staticmethod
    def _repeat(job: Callable[[], None]) -> bool:
        """False if it is interrupted again, and should wait for `settle`."""
        try:
            job()
        except (KeyboardInterrupt, SystemExit, MemoryError):
            return False
        except Exception:
            pass  # the fault is its own, and the caller raises it
        return True

    def sync(self, stepping: bool = False) -> None:
        """Take in all that the game has done since the last call."""
        if self.tables.unsettled:
            if self._syncing:
                raise RuntimeError(
                    "a Physics can't be used while it takes in changes, as from a __del__ or a "
                    "signal handler; note what is to be done, and do it afterwards"
                )
            self.settle()
        if self.watch.changed:
            if self.retired:
                raise RuntimeError(
                    "a newer Physics has taken over this one's esper world; use the newer one, "
                    "and change settings with physics.configure"
                )
            refusal = self._take_changes(True) if stepping else self._reach_changes()
            if refusal is not None:
                raise refusal
        if self.tables.changes:
            self.tables.unsettled = True
            self.tables.flush()
            self.tables.unsettled = self.open_step is not None

    def _reach_changes(self) -> Exception | None:
        with self.watch.reach() as exists:
            if not exists:
                raise RuntimeError(
                    f"this Physics belongs to the esper world {self.watch.name!r}, which has been "
                    "deleted; call ecsphys.install() in the new world"
                )
            if not self.attached:
                self.attach()
            return self._take_changes(False)

    def warn_of_incomplete(self) -> None:
        """Warn, once each, of entities with a component that does nothing without another."""
        for entity, lack in list(self.incomplete.items()):
            if lack:
                self.incomplete[entity] = ""
                warnings.warn(f"entity {entity} has {lack} with esper.add_component", stacklevel=5)

    def _take_changes(self, stepping: bool) -> Exception | None:
        """It gives the error of the first entity that it refuses. Those are tried again later."""
        watch, torn = self.watch, self.torn
        try:
            self.tables.unsettled = self.torn = self._syncing = True
            if torn:
                self.repair(watch.taken)
            if watch.was_cleared():
                self._forget_all()
                watch.start_afresh()
            refusal = self._take_entities(watch.take(stepping))
            watch.finish()
            self._outdated.clear()
            self.torn = self._syncing = False
        except BaseException:
            self._syncing = False
            raise
        self.tables.unsettled = self.open_step is not None
        return refusal

    def _take_entities(self, entities: list[int]) -> Exception | None:
        if not entities:
            return None
        self.revision += 1
        refusals: list[Exception] = []
        if Joint._ever_made and (self.joints.book.held or self.watch.may_have(JOINTS)):
            if (refusal := self.joints.take(entities)) is not None:
                refusals.append(refusal)
            if bare := self.joints.bare_ends(entities):
                self.watch.taken |= bare
                entities = sorted({*entities, *bare})
        components_of = self.watch.components

        def take(entity: int) -> None:
            try:
                self._take_entity(entity, components_of(entity))
            except (AttributeError, TypeError, ValueError) as error:
                if not refusals:
                    refusals.append(explained(error, entity, components_of(entity)))
                self.watch.changed.add(entity)
                self.drop(entity)

        # All let go before any takes hold, so a component may move from one entity to another.
        known = native.unbind_entities(books := self.books(), entities, self.unbind)
        if len(entities) > 64:
            self.tables.reserve(len(entities) - known)
        if (intake := self.watch.intake()) is None:
            for entity in entities:
                take(entity)
        else:
            intake += self._readouts, self.incomplete, self.unlent
            more_shapes = native.take_entities(books, intake, entities, take)
            self.shape_count += more_shapes
        self.joints.link(entities)
        self.tables.flush()
        return refusals.pop() if refusals else None

    def _take_entity(self, entity: int, components: Mapping[type, Any]) -> None:
        get = components.get
        transform, body = get(Transform), get(Body)
        has_shape = Shape in components or TileMap in components
        if transform is None and has_shape:
            self.incomplete.setdefault(entity, _NO_TRANSFORM)
        elif body is None and (Character in components or Projectile in components):
            self.incomplete.setdefault(entity, _NO_BODY)
        elif self.incomplete:
            self.incomplete.pop(entity, None)
        if self.unlent:
            self.unlent.discard(entity)
        if transform is None or not (
            has_shape or body is not None or entity in self.joints.book.ends
        ):
            self.drop(entity)
            return
        is_plain = type(transform) is Transform and type(get(Shape)) is Shape
        if not (is_plain and (body is None or type(body) is Body) and RARER.isdisjoint(components)):
            check_kinds(entity, components)
        if transform._table is not None:
            self.claim(entity, transform)
        if body is not None and body._table is not None:
            self.claim(entity, body)
        if TileMap in components:
            check_map(entity, components)
        if body is not None and body._row[_ROTATES]:
            check_rotating(entity, components, body._row[_INERTIA])
        self.bind(entity, components)
        if has_shape and self.watch.is_visitor:
            self.unlent.add(entity)
        elif has_shape and not self.watch.give_readouts(entity, self._readouts):
            self._lend_readout(entity, Contact, get(Contact))
            self._lend_readout(entity, GridCell, get(GridCell))

    def start_again(self, entities: Iterable[int]) -> None:
        """Forget every row and contact, and have the next sync take those entities in afresh."""
        self.settle()
        self.watch.taken |= {*self.entities(), *entities}
        try:
            self.tables.unsettled = self.torn = self._syncing = True
            self._forget_all()
            self._syncing = False
        except BaseException:
            self._syncing = False
            raise

    def _forget_all(self) -> None:
        self._readouts.store = None
        self._readouts = Readouts(self)
        for entity in (*self.entities(), *self.watch.taken):
            if (row := self.row_of.get(entity)) >= 0:
                self.unbind(row)
                self.drop(entity)
        self.joints.clear()
        self.incomplete.clear()
        self.unlent.clear()
        self.tables.flush(regrid=True)
        self.tables.replace_contacts(np.empty(0, CONTACT), 0.0)
        self.revision += 1
        self.clearings += 1

    def _lend_readout(self, entity: int, kind: type[Contact] | type[GridCell], given: Any) -> None:
        """See that an entity has a `Contact` or `GridCell`. One that another has is replaced."""
        if given is not None:
            if getattr(given, "_source", None) is self._readouts and given._value == entity:
                return
            if not given._is_attached():
                given._source, given._value = self._readouts, entity
                return
        made = kind.__new__(kind)
        made._source, made._value = self._readouts, entity
        self.watch.give(entity, made)

    def claim(self, entity: int, view: Any) -> None:
        """Free a view from a world that has let go of it without noticing yet, or refuse it."""
        holder: Store = view._table.owner
        if holder is not self and not holder._syncing:
            with holder.watch.reach() as exists:
                holder.sync() if exists and not holder.retired else holder._retire()
        if view._table is not None:
            raise shared_error(entity, type(view).__name__, view._table, view._row)


def _sync_current_world() -> None:
    if (store := _stores.get(id(esper.event_registry))) is not None and not store.retired:
        store.sync()


Body._sync_current_world = _sync_current_world

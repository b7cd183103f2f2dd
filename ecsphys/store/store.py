"""Keeps the rows in sync with one esper world."""

import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from threading import get_ident
from typing import Any, NoReturn, Protocol

import esper

from .. import native
from ..components import (
    Body,
    Character,
    Damage,
    Disabled,
    Health,
    PixelMap,
    Projectile,
    Shape,
    TileMap,
    Transform,
)
from ..components.child import ChildOf
from ..components.joints import JOINTS
from ..components.lock import LOCK
from ..components.maps import Map
from .families import Families
from .hooks import MEDIA, TRAITS
from .joints import Joints
from .media import Media
from .readouts import Readouts
from .rows import NO_TRAITS, Rows
from .tracker import ChangeTracker, require_working_hooks
from .validation import (
    check_kinds,
    check_map,
    check_medium,
    check_rotating,
    explained,
    shared_error,
)

_NO_TRANSFORM = "a Shape or TileMap but no Transform, so it can't collide; add one"
_NO_BODY = "a Character or Projectile but no Body, so it stays static; add a Body()"
_ON_CHILD = "a Character or Projectile, which does nothing on a child; give it to the root"

Journal = deque[tuple[int, list[int]]]
"""The latest revisions, each with the entities that its sync took."""

_JOURNAL_LENGTH = 64
_RARER = frozenset((*TRAITS, *MEDIA))
_ONE_BY_ONE = frozenset((Character, TileMap, PixelMap, Disabled))
_ROTATES = Body._offsets["rotates"]

_stores: "weakref.WeakValueDictionary[int, Store]" = weakref.WeakValueDictionary()


class OpenStep(Protocol):
    """A step that has begun, and has been neither finished nor undone."""

    def take_back(self) -> None: ...
    def take_back_if_abandoned(self) -> None: ...


class Store(Rows):
    """The rows of one esper world.

    A *sync* copies into the rows whatever the game has changed since the previous sync. An
    exception may interrupt any method, and `recover` then finishes its work before anything reads
    the rows. Callers hold the lock.
    """

    def __init__(self) -> None:
        require_working_hooks()
        super().__init__()
        self.tables.owner = self
        self.tracker = self._new_tracker()
        self.attached = False
        """Whether this store has ever hooked an esper world."""
        self.replaced = False
        """Whether a newer store has taken this one's world over."""
        self.revision = 0
        """Changes whenever an entity gains or loses a row or a component."""
        self._journal: Callable[[], Journal | None] = lambda: None
        self.clear_count = 0
        """How many times `clear_database` or a load has restarted the entity ids."""
        self.rewinds = 0
        """How many restores have changed which entities there are, or what they have."""
        self.open_step: OpenStep | None = None
        """The step that is under way. Whoever sets it also sets `tables.in_progress`."""
        self.incomplete: dict[int, str] = {}
        """The warning for each entity that lacks a component, or "" once it has been given."""
        self.awaiting_readouts: set[int] = set()
        """The entities whose `Contact` and `GridCell` are still to be attached.

        They were synced while another thread may have been changing the world, when attaching isn't
        safe.
        """
        self.multithreaded = False
        """Whether the store has been used by a thread other than the one that steps the world."""
        self.parts: Any = None
        """The pipeline and the other objects that `Physics` has built on this store."""
        self.readouts = Readouts(self)
        self.families = Families(self)
        self.joints = Joints(self)
        self.media = Media(self)
        self.sync_open = False
        """Whether a sync has begun and not ended."""
        self._syncing = False
        self._alike: tuple[list[int], dict[type, list[Any]]] | None = None
        self._job: Callable[[], None] | None = None
        self._outdated: list[Any] = []  # maps' old records, which rows still point at

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Physics and its systems can't be pickled or deep-copied; use physics.snapshot() "
            "to roll back, or physics.save(file) to save a game"
        )

    # The link to esper

    def attach(self) -> None:
        """Start to follow the current world, in place of any other store that does."""
        if (older := _stores.get(id(esper.event_registry))) and older is not self:
            older._hand_over()
        _stores[id(esper.event_registry)] = self
        tracker = self._new_tracker()
        tracker.hook()
        self.tracker, self.attached = tracker, True

    def _new_tracker(self) -> ChangeTracker:
        me = weakref.ref(self)  # weak, since esper keeps the hooks for ever

        def knows(entity: int) -> bool:
            store = me()
            return store is not None and (
                entity in store.row_of
                or entity in store.incomplete
                or entity in store.joints.table.held
                or entity in store.families.held
                or entity in store.families.children
            )

        return ChangeTracker(knows)

    def active(self) -> "Store":
        """The store that answers for this store's world.

        Until this store is attached, that is the store that the world already has, if any.
        """
        other = None if self.attached else _stores.get(id(self.tracker.registry))
        store = self if other is None or other.replaced else other
        store.note_thread()
        return store

    def note_thread(self) -> None:
        if not self.multithreaded and self.tracker.stepping_thread not in (None, get_ident()):
            self.multithreaded = True

    def _hand_over(self) -> None:
        if self.open_step is not None:
            self.open_step.take_back()
        if self._job is not None:
            self.run_atomically(self._job)
        self.tracker, self.replaced = self._new_tracker(), True
        self.repair()
        self._forget_all()
        self.sync_open = self.tables.in_progress = False

    def reload(self, changed: Map) -> None:
        for row, entity in self.tables.maps.items():
            if self.shapes[row] is changed:
                self._outdated.append(changed._record)
                self.tracker.changed.add(entity)

    def note_edit(self, changed: Map, cells: tuple[int, int, int, int]) -> None:
        if self.tables.sleeps:
            with LOCK:
                self.recover()
                for row in self.tables.maps:
                    if self.shapes[row] is changed:
                        native.wake_at_cells(self.tables.address, row, *cells)

    def has_children(self) -> bool:
        """Whether any entity of the world is a child, or was at the last sync."""
        return bool(self.families.held) or self.tracker.any_has((ChildOf,))

    def prepare_to_rotate(self, row: int, inertia: float) -> None:
        """Raise if the current components of a row's entity don't allow its body to rotate."""
        entity = int(self.tables.entities[row])
        with self.tracker.reach() as exists:
            if exists and (components := self.tracker.components(entity)):
                if self.has_children():
                    self.settle()
                check_rotating(entity, components, inertia, entity in self.families.children)

    # Syncing

    def settle(self) -> None:
        """Sync what can be synced, unless that is under way."""
        if not (self._syncing or self.replaced):
            self.sync_the_rest()

    def recover(self) -> None:
        """Undo an abandoned step, and finish any write or sync that was interrupted."""
        if self._syncing:  # as when a `__del__` reads a component
            self.tables.write_staged()
            return
        self.note_thread()
        if self._job is not None:
            self.run_atomically(self._job)
        if self.open_step is not None:
            self.open_step.take_back_if_abandoned()
        if self.sync_open and not self.replaced:
            with self.tracker.reach() as exists:
                if exists:
                    self._take_changes(False)
        self.tables.in_progress = self.sync_open or self.open_step is not None

    def run_atomically(self, job: Callable[[], None]) -> None:
        """Run a write that is safe to repeat, and finish it even if an exception interrupts it."""
        self.tables.in_progress, self._job = True, job
        try:
            job()
        except BaseException:
            self._job = None if self._repeat(job) else job
            self.tables.in_progress = True
            raise
        self._job = None
        self.tables.in_progress = self.sync_open or self.open_step is not None

    def run_atomically_with_syncs(self, job: Callable[[], None]) -> None:
        """Like `run_atomically`, for a job that syncs or uses views."""

        def unlisted() -> None:
            self._job = None  # or else its own `recover` would start it again
            job()

        self.run_atomically(unlisted)

    @staticmethod
    def _repeat(job: Callable[[], None]) -> bool:
        """Run a job again. Return False if it is interrupted again, leaving it for `recover`."""
        try:
            job()
        except (KeyboardInterrupt, SystemExit, MemoryError):
            return False
        except Exception:
            pass  # the job itself is at fault, and the caller raises its error
        return True

    def sync(self, stepping: bool = False) -> None:
        """Bring the rows up to date with all that the game has changed since the last sync."""
        if self.tables.in_progress:
            if self._syncing:
                raise RuntimeError(
                    "a Physics can't be used while it takes in changes, as from a __del__ or a "
                    "signal handler; note what is to be done, and do it afterwards"
                )
            self.recover()
        if self.tracker.changed:
            if self.replaced:
                raise RuntimeError(
                    "a newer Physics has taken over this one's esper world; use the newer one, "
                    "and change settings with physics.configure"
                )
            refusal = self._take_changes(True) if stepping else self._reach_changes()
            if refusal is not None:
                raise refusal
        if self.tables.changes:
            self.tables.in_progress = True
            self.tables.flush()
            self.tables.in_progress = self.open_step is not None

    def sync_alike(self, entities: list[int], columns: dict[type, list[Any]]) -> None:
        """Sync, with the news that some new entities have one component from each column."""
        is_plain = _ONE_BY_ONE.isdisjoint(columns) and Shape in columns
        is_plain &= Body in columns or Projectile not in columns
        is_plain &= self.joints.table.ends.isdisjoint(entities)
        try:
            self._alike = (entities, columns) if is_plain else None
            self.sync()
        finally:
            self._alike = None

    def sync_the_rest(self) -> None:
        """Sync all but the entities that are refused, which the next sync will raise for."""
        if self.tracker.changed:
            self._reach_changes()
        if self.tables.changes:
            self.tables.flush()

    def _reach_changes(self) -> Exception | None:
        with self.tracker.reach() as exists:
            if not exists:
                raise self.tracker.deleted_error()
            if not self.attached:
                self.attach()
            return self._take_changes(False)

    def warn_of_incomplete(self) -> None:
        """Warn once about each entity with a component that does nothing without another."""
        for entity, lack in list(self.incomplete.items()):
            if lack:
                self.incomplete[entity] = ""
                warnings.warn(f"entity {entity} has {lack} with esper.add_component", stacklevel=5)

    def _take_changes(self, stepping: bool) -> Exception | None:
        """Sync the changed entities, and return the error for the first one refused, or None.

        A refused entity is tried again in the next sync.
        """
        tracker, sync_open = self.tracker, self.sync_open
        try:
            self.tables.in_progress = self.sync_open = self._syncing = True
            if sync_open:
                self.repair()
            if tracker.was_cleared():
                self._forget_all()
                tracker.forget_clearing()
            refusal = self._take_entities(tracker.take(stepping))
            tracker.finish()
            self._outdated.clear()
            self.families.outdated.clear()
            self.sync_open = self._syncing = False
        except BaseException:
            self._syncing = False
            raise
        self.tables.in_progress = self.open_step is not None
        return refusal

    def _take_entities(self, entities: list[int]) -> Exception | None:
        if not entities:
            return None
        self.revision += 1
        if (journal := self._journal()) is not None:
            journal.append((self.revision, entities))
        families, refusals = self.families, list[Exception]()
        if has_families := self.has_children():
            if self.tables.changes:  # so that a child which is set free starts from its new place
                self.tables.flush()
            families.take(entities)
            entities = sorted(self.tracker.pending)
        if self.joints.table.held or self.tracker.any_has(JOINTS):
            if (refusal := self.joints.take(entities)) is not None:
                refusals.append(refusal)
            if bare := self.joints.bare_ends(entities):
                self.tracker.pending |= bare
                entities = sorted({*entities, *bare})
        # Unbind every row before binding any, so that a component can move between entities.
        self._unbind_entities(entities)
        alike, self._alike = self._alike, None
        if alike is not None and alike[0] == entities:
            shaped = list[int]()  # they have their readouts
            self._bind_alike(*alike)
        elif has_families:
            unbound, shaped = set(entities), []
            for wave in families.waves(entities):
                self._unbind_entities([entity for entity in wave if entity not in unbound])
                self.reserve(len(wave))
                shaped += self._bind_entities(wave, refusals)
                families.link(wave)
            entities = sorted(self.tracker.pending)
        else:
            shaped = self._bind_entities(entities, refusals)
        self.awaiting_readouts.difference_update(entities)
        if self.tracker.on_other_thread:
            self.awaiting_readouts.update(shaped)
        elif shaped:
            self.readouts.attach(self.tracker, shaped)
        self.joints.link(entities)
        if self.media.held or self.tracker.any_has(MEDIA):
            self.media.take(entities)
        self.tables.flush()
        return refusals.pop() if refusals else None

    def _unbind_entities(self, entities: list[int]) -> None:
        known = [row for row in map(self.row_of.get, entities) if row is not None]
        if known:
            self.unbind(known)
        self.reserve(len(entities) - len(known))

    def _bind_entities(self, entities: list[int], refusals: list[Exception]) -> list[int]:
        """Return those that collide. The first error goes in `refusals`, if that is empty."""
        shaped = []
        for entity in entities:
            try:
                if self._take_entity(entity):
                    shaped.append(entity)
            except (AttributeError, TypeError, ValueError) as error:
                if not refusals:
                    refusals.append(explained(error, entity, self.tracker.components(entity)))
                self.tracker.changed.add(entity)
                self.drop(entity)
        self.tables.write_staged()
        return shaped

    def _bind_alike(self, entities: list[int], columns: dict[type, list[Any]]) -> None:
        """They have been checked, and each has a `Shape` and lacks nothing."""
        first, *others = entities
        self._take_entity(first)
        if others:
            self.bind_like(first, others, {kind: each[1:] for kind, each in columns.items()})
        self.tables.write_staged()

    def _take_entity(self, entity: int) -> bool:
        """Check an entity, and bind or drop its row. Return whether the entity collides."""
        is_kin = entity in self.families.held or entity in self.families.children
        is_left_out = is_kin and not self.families.admits(entity)
        components = self.tracker.components(entity)
        get = components.get
        transform, body = get(Transform), get(Body)
        shape = get(Shape, tilemap := get(TileMap, get(PixelMap)))
        if is_left_out or Disabled in components:
            self.incomplete.pop(entity, None)
            self.drop(entity)
            return False
        if transform is None and shape is not None:
            self.incomplete.setdefault(entity, _NO_TRANSFORM)
        elif body is None and (Character in components or Projectile in components):
            self.incomplete.setdefault(entity, _ON_CHILD if ChildOf in components else _NO_BODY)
        elif self.incomplete:
            self.incomplete.pop(entity, None)
        is_bare = shape is body is None and not (is_kin or entity in self.joints.table.ends)
        if transform is None or is_bare:
            self.drop(entity)
            return False
        traits = NO_TRAITS
        for kind, component in components.items():
            if type(component) is not kind or (kind is ChildOf and not is_kin):
                check_kinds(entity, components)
            if kind in _RARER:
                traits = get(Health), get(Damage), get(Projectile), get(Character)
                if kind in MEDIA:
                    check_medium(entity, components)
        if transform._table is not None:
            self.claim(entity, transform)
        if body is not None and body._table is not None:
            self.claim(entity, body)
        if (character := traits[-1]) is not None and id(character) in self.character_rows:
            raise shared_error(entity, "Character", self.tables, self.character_rows[id(character)])
        if tilemap is not None:
            check_map(entity, components)
            tilemap._holders.add(self)
        if body is not None and body._row[_ROTATES]:
            check_rotating(entity, components, None, entity in self.families.children)
        self.bind(entity, transform, body, shape, traits)
        return shape is not None

    def journal(self) -> Journal:
        """The journal that `touched_since` reads. It is kept only while a caller holds it."""
        if (journal := self._journal()) is None:
            self._journal = weakref.ref(journal := deque(maxlen=_JOURNAL_LENGTH))
        return journal

    def touched_since(self, revision: int) -> set[int] | None:
        """The entities whose ecsphys components may have been swapped, or None if any may have."""
        if revision == self.revision and not self.tracker.changed:
            return set()
        later = [entities for each, entities in self._journal() or () if each > revision]
        if len(later) != self.revision - revision or self.tracker.was_cleared():
            return None
        return self.tracker.changed.union(self.tracker.pending, *later)

    def start_again(self, entities: Iterable[int]) -> None:
        """Forget every row and contact, and have the next sync add the given entities afresh."""
        self.recover()
        self.tracker.pending |= {*self.row_of, *entities}
        try:
            self.tables.in_progress = self.sync_open = self._syncing = True
            self._forget_all()
            self._syncing = False
        except BaseException:
            self._syncing = False
            raise

    def _forget_all(self) -> None:
        self.readouts.store = None
        self.readouts = Readouts(self)
        self.unbind(list(self.row_of.values()))
        for entity in list(self.row_of):
            self.drop(entity)
        self.families.clear()
        self.joints.clear()
        self.media.clear()
        self.incomplete.clear()
        self.awaiting_readouts.clear()
        self.tables.flush(regrid=True)
        self.tables.forget_contacts()
        self.revision += 1
        self.clear_count += 1

    def claim(self, entity: int, view: Any) -> None:
        """Free a `Transform` or `Body` for `entity`, or raise if another entity still has it.

        The view may have been removed from another world that hasn't synced since.
        """
        holder: Store = view._table.owner
        if holder is not self and not holder._syncing:
            with holder.tracker.reach() as exists:
                holder.sync() if exists and not holder.replaced else holder._hand_over()
        if view._table is not None:
            raise shared_error(entity, type(view).__name__, view._table, view._row)


def _current_store() -> Store | None:
    store = _stores.get(id(esper.event_registry))
    return None if store is None or store.replaced else store


Body._current_store = _current_store

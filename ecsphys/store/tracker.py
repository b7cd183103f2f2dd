"""Tells the store which entities of an esper world have changed, and what they have now."""

import contextlib
import functools
import itertools
import sys
from collections.abc import Callable, Iterable, Mapping
from threading import get_ident
from typing import Any

import esper

from ..components import Body, Contact, Transform
from .hooks import NO_ENTITY, ChangeLog, ComponentIndex, DeadEntities, give_contacts
from .worlds import EsperWorld, visiting

_NOTHING: Mapping[type, Any] = {}


def _is_another(thread: int | None) -> bool:
    """Whether a thread is alive, and isn't the caller's."""
    return thread is not None and thread != get_ident() and thread in sys._current_frames()


def _as_id(value: object) -> int:
    """The int that a dict treats as the same key as `value`, or else `NO_ENTITY`.

    A NumPy integer is one such value.
    """
    return hash(value) if hash(value) == value else NO_ENTITY


class ChangeTracker(EsperWorld):
    """Follows the world that was current when it was made, from the call of `hook` on.

    Once hooked, it never switches worlds, since that would also switch them for other threads.

    esper logs an entity before it changes it. So if another thread logged the latest entity, that
    change may be still to come, and a sync leaves the entity in the log for the next one.
    """

    def __init__(self, knows: Callable[[int], bool]) -> None:
        """`knows` says whether the store must be told of an entity's deletion."""
        super().__init__()
        self._entities, self._systems = esper._entities, esper._processors
        self._caches = esper._get_component_cache, esper._get_components_cache
        self._log = ChangeLog(self._entities, knows)
        self._index: dict[type, set[int]] = {}
        self._unsure = NO_ENTITY
        self.hooked = False
        self.changed = self._log.changed
        """The logged entities. The set is non-empty whenever a sync has work to do."""
        self.pending: set[int] = set()
        """What `take` has returned since the last `finish`. An interrupted sync gets it again."""
        self.stepping_thread: int | None = None
        """The thread that last stepped the world."""
        self.on_other_thread = False
        """Whether, at the last `take`, another thread may have been changing the world."""

    def hook(self) -> None:
        """Put the logging containers in place of esper's own. The world must be current."""
        log = self._log
        self._index = ComponentIndex(esper._components, log)
        log.dead = DeadEntities(esper._dead_entities, log)
        esper._components, esper._dead_entities, self.hooked = self._index, log.dead, True
        give_contacts()

    def reach(self) -> contextlib.AbstractContextManager[bool]:
        """Like `visit`, but switch worlds only if the hooks aren't installed yet."""
        if not self.hooked:
            return self.visit()
        exists = esper.event_registry is self.registry or any(
            part is self.registry for part in esper._context_map.get(self.name, ())
        )
        return contextlib.nullcontext(exists)

    def runs_before(self, system: esper.Processor, other: esper.Processor) -> bool:
        """Whether esper runs one system before another, or would by their priorities."""
        places = {id(each): place for place, each in enumerate(self._systems)}
        if id(system) in places and id(other) in places:
            return places[id(system)] < places[id(other)]
        return system.priority > other.priority

    def was_cleared(self) -> bool:
        """Whether `clear_database` has run since the last `forget_clearing`."""
        return self._log.cleared

    def forget_clearing(self) -> None:
        self._log.cleared = False

    def take(self, stepping: bool = False) -> list[int]:
        """The entities that may have changed since the last `finish`, ascending."""
        # Each call on `changed` is atomic, so what another thread logs meanwhile isn't lost.
        log, logged = self._log, self.changed.copy()
        logged.discard(NO_ENTITY)
        self.changed.add(NO_ENTITY)
        self.pending |= {each if type(each) is int else _as_id(each) for each in logged}
        self.pending.discard(NO_ENTITY)
        self.changed -= logged
        self.on_other_thread = not stepping and _is_another(log.writer)
        self._unsure = log.latest
        if stepping:
            log.writer = None
        return sorted(self.pending)

    def finish(self) -> None:
        """Note that the store has synced every entity that `take` returned."""
        self.pending = set()
        if self.on_other_thread:
            self.changed.add(self._unsure)
        else:
            self.changed.discard(NO_ENTITY)

    def components(self, entity: int) -> Mapping[type, Any]:
        """An entity's components by type. A deleted one has none, even if esper still lists it."""
        found = _NOTHING if entity in self._log.dead else self._entities.get(entity, _NOTHING)
        return dict(found) if self.on_other_thread else found

    def exists(self, entity: int) -> bool:
        return entity in self._entities and entity not in self._log.dead

    def is_dead(self, entity: int) -> bool:
        """Whether an entity is deleted, but esper still lists it."""
        return entity in self._log.dead

    def delete(self, entity: int) -> None:
        self._log.dead.add(entity)

    def listed(self, entity: int) -> Mapping[type, Any]:
        """The components that esper lists for an entity, even if it is deleted."""
        return self._entities.get(entity, _NOTHING)

    def attach(self, kind: type, entities: list[int], make: Callable[[Any, int, Any], Any]) -> None:
        """Give some entities a component each, without logging them. The call can be repeated.

        `make` gets the type, the entity, and its present component of that type or None.
        """
        if kind not in self._index:
            self._index[kind] = set()
        members, world = self._index[kind], self._entities
        for entity in entities:
            if entity in world:  # a `__del__` may delete it at any point in the sync
                owned = world[entity]
                owned[kind] = make(kind, entity, owned.get(kind))
                if entity in world:
                    set.add(members, entity)
        for cache in self._caches:
            cache.clear()

    def having(self, kind: type) -> list[int]:
        """The entities that have a component of that type, and are not deleted."""
        return list(self._index.get(kind, set()) - self._log.dead)

    def any_has(self, kinds: Iterable[type]) -> bool:
        """Whether any entity has a component of one of those types."""
        return not self._index.keys().isdisjoint(kinds)


def _hooks_work(elsewhere: str) -> bool:
    """Whether the hooks log every kind of change. The current world must be empty."""
    tracker, told = ChangeTracker(lambda entity: True), []
    tracker.hook()
    entity, transform, contact = esper.create_entity(Body()), Transform(), Contact()

    def listen() -> None:
        told.append(tracker.take())
        tracker.finish()

    listen()
    esper.add_component(entity, transform)
    listen()
    esper.get_component(Contact)  # `attach` must drop what this caches
    tracker.attach(Contact, [entity], lambda *_: contact)
    works = tracker.components(entity)[Transform] is transform
    works &= esper.get_component(Contact) == [(entity, contact)]
    works &= isinstance(esper._entity_count, itertools.count)
    with visiting(elsewhere), tracker.reach() as exists:
        works &= exists  # the hooks must also outlast a switch of worlds
    changes: list[tuple[Callable[..., object], object]] = [
        (esper.add_component, Transform()),
        (esper.remove_component, Body),
        (esper.add_component, Body()),
        (esper.try_remove_component, Body),
        (esper.delete_entity, False),
    ]
    for change, argument in changes:
        change(entity, argument)
        listen()
    works &= told == [[entity]] * (2 + len(changes)) and not tracker.components(entity)
    esper.clear_database()
    return works and bool(tracker.changed) and tracker.was_cleared()


@functools.cache
def require_working_hooks() -> None:
    """Try the hooks in a scratch world, and raise if this version of esper defeats them."""
    current, name, cause = esper.current_world, "ecsphys: trying esper", None
    try:
        with visiting(name):
            if _hooks_work(current):
                return
    except (AttributeError, KeyError, TypeError) as error:
        cause = error
    finally:
        if name in esper.list_worlds():
            esper.delete_world(name)
    raise RuntimeError(
        f"ecsphys can't hook esper {getattr(esper, '__version__', '')}, so it wouldn't notice "
        'changes to entities; run `pip install "esper==3.9"`, or upgrade ecsphys'
    ) from cause

"""Learns which entities have changed. This is the only file that touches esper's private state.

esper has no hooks, and scanning a world for replaced components takes longer than a step. But it
tells a per-type set of every addition, replacement and removal. `HookedWatch` swaps those sets for
ones that take notes, so a change costs the same in a world of any size. If esper's insides are not
as expected, `ScanningWatch` gets the same answers, slowly, from the public API.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import esper

from ..components import (
    Body,
    Character,
    Contact,
    Damage,
    GridCell,
    Health,
    Projectile,
    Shape,
    TileMap,
    Transform,
)

_GIVEN = (Contact, GridCell)
WATCHED = (Transform, Shape, TileMap, Body, Health, Damage, Projectile, Character, *_GIVEN)

_LOOK = -1  # not an entity: it only makes `changed` true
_NOTHING: Mapping[type, Any] = {}


@contextlib.contextmanager
def visiting(name: str) -> Iterator[None]:
    """Make an esper world current for a while."""
    current = esper.current_world
    esper.switch_world(name)
    try:
        yield
    finally:
        esper.switch_world(current)


def id_counter() -> object:
    """What gives out the current world's ids. `clear_database` replaces it."""
    return getattr(esper, "_entity_count", None)


class Watch:
    """The esper world that was current when this was made."""

    def __init__(self) -> None:
        self.name = esper.current_world
        # A name can be deleted and used again. This dict is public, and belongs to one world.
        self.registry = esper.event_registry
        self.changed: set[int] = {_LOOK}
        """True whenever `take` may have something to tell."""

    @contextlib.contextmanager
    def visit(self) -> Iterator[bool]:
        """Make this world current for a while. It yields False if the world has been deleted."""
        if esper.event_registry is self.registry or self.name not in esper.list_worlds():
            yield esper.event_registry is self.registry
            return
        with visiting(self.name):
            yield esper.event_registry is self.registry

    def was_cleared(self) -> bool:
        """Whether `clear_database` has run since the last `take`."""
        return False

    def take(self) -> list[int]:
        """The entities that may have changed since the last call, ascending."""
        raise NotImplementedError

    def components(self, entity: int) -> Mapping[type, Any]:
        """An entity's components by type. A deleted one has none, even if esper still lists it."""
        raise NotImplementedError

    def give(self, entity: int, component: Any) -> None:
        """Add one of the plugin's own components, which is no news."""
        esper.add_component(entity, component)
        self.changed.discard(entity)

    def _drain(self) -> list[int]:
        self.changed.discard(_LOOK)
        entities = sorted(self.changed)
        self.changed.clear()
        return entities


class _Noting(set[int]):
    """A set of entities that notes those which pass through it."""

    __slots__ = ("notes",)

    def __init__(self, members: Iterable[int], notes: set[int]) -> None:
        super().__init__(members)
        self.notes = notes

    def add(self, entity: int) -> None:
        self.notes.add(entity)
        set.add(self, entity)

    def discard(self, entity: Any) -> None:
        self.notes.add(entity)
        set.discard(self, entity)

    def clear(self) -> None:
        self.notes.add(_LOOK)
        set.clear(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (list(self),)


class _Members(_Noting):
    __slots__ = ()

    def __bool__(self) -> bool:
        # esper throws a type's set away when it is empty.
        return True


class _Everyone:
    """Stands in for the set of a type that the plugin gives to every shape.

    Listing its members only when a game asks for them saves 42 bytes an entity for each such type.
    """

    def __init__(self, kind: type, entities: dict[int, Any], notes: set[int]) -> None:
        self.kind, self.entities = kind, entities
        self.add = self.discard = notes.add

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        """Too many, perhaps. esper only uses it to choose the smallest set to walk."""
        return len(self.entities)

    def __iter__(self) -> Iterator[int]:
        return (entity for entity, components in self.entities.items() if self.kind in components)

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (list(self),)


class HookedWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self._entities, self._by_type = esper._entities, esper._components
        self._dead = esper._dead_entities = _Noting(esper._dead_entities, self.changed)
        self._hook()

    def _hook(self) -> None:
        for kind in WATCHED:
            if kind in _GIVEN:
                self._by_type[kind] = _Everyone(kind, self._entities, self.changed)  # type: ignore[assignment]
                continue
            members = self._by_type[kind] = _Members(self._by_type.get(kind, ()), self.changed)
            self.changed.update(members)
        self._first_hook = self._by_type[WATCHED[0]]

    def was_cleared(self) -> bool:
        return self._by_type.get(WATCHED[0]) is not self._first_hook

    def take(self) -> list[int]:
        if self.was_cleared():
            self._hook()
        return self._drain()

    def components(self, entity: int) -> Mapping[type, Any]:
        return _NOTHING if entity in self._dead else self._entities.get(entity, _NOTHING)


class ScanningWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[int, Mapping[type, Any]] = {}

    def was_cleared(self) -> bool:
        """It shows only once an id is in use again, with neither its old place nor its cells."""
        for entity, then in self._seen.items():
            if GridCell in then and esper.entity_exists(entity):
                now = self.components(entity)
                return all(now.get(kind) is not then.get(kind) for kind in (Transform, GridCell))
        return False

    def give(self, entity: int, component: Any) -> None:
        super().give(entity, component)
        self._seen[entity] = self.components(entity)

    def take(self) -> list[int]:
        if self.was_cleared():
            self._seen.clear()
        entities = {entity for kind in WATCHED for entity, _ in esper.get_component(kind)}
        for entity in entities | self._seen.keys():
            now, then = self.components(entity), self._seen.pop(entity, _NOTHING)
            if any(now.get(kind) is not then.get(kind) for kind in WATCHED):
                self.changed.add(entity)
            if now:
                self._seen[entity] = now
        changed = self._drain()
        self.changed.add(_LOOK)
        return changed

    def components(self, entity: int) -> Mapping[type, Any]:
        if not esper.entity_exists(entity):
            return _NOTHING
        found = ((kind, esper.try_component(entity, kind)) for kind in WATCHED)
        return {kind: component for kind, component in found if component is not None}


def _try_hooks(elsewhere: str) -> bool:
    watch = HookedWatch()
    entity, transform = esper.create_entity(Body()), Transform()
    told = [watch.take()]
    esper.add_component(entity, transform)
    told.append(watch.take())
    watch.give(entity, contact := Contact())
    found = watch.components(entity)[Transform] is transform
    found &= esper.get_components(Contact, Transform) == [(entity, (contact, transform))]
    found &= esper.get_component(Contact) == [(entity, contact)]
    with visiting(elsewhere):
        pass  # the hooks must outlast a switch of worlds
    changes: list[tuple[Callable[..., object], object]] = [
        (esper.add_component, Transform()),
        (esper.remove_component, Body),
        (esper.add_component, Body()),
        (esper.try_remove_component, Body),
        (esper.delete_entity, False),
    ]
    for change, argument in changes:
        change(entity, argument)
        told.append(watch.take())
    gone = not watch.components(entity)
    esper.clear_database()
    return told == [[entity]] * 7 and found and gone and bool(watch.changed) and watch.was_cleared()


@functools.cache
def hooks_work() -> bool:
    """Put this version of esper through every kind of change, in a world made for that."""
    current, name = esper.current_world, "ecsphys: trying esper"
    try:
        with visiting(name):
            return _try_hooks(current)
    except (AttributeError, KeyError, TypeError):
        return False
    finally:
        esper.delete_world(name)


def watch_current_world() -> Watch:
    return HookedWatch() if hooks_work() else ScanningWatch()

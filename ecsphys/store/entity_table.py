"""Copies an esper world's table of entities and components, and restores it.

This uses esper's private state, since no public call makes an entity with a chosen id, or reads or
sets the next id. The world in question must be current.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Set
from operator import is_
from typing import Any, NamedTuple

import esper

from .tracker import ChangeTracker
from .worlds import EsperWorld, id_counter

Owned = dict[type, Any]
"""An entity's components, by the types that esper files them under."""

_ALREADY_OPEN = contextlib.nullcontext()


class Numbering(NamedTuple):
    """The state of the counter that gives out a world's entity ids."""

    next_id: int
    origin: object
    """The world's `id_counter()`, which identifies this run of ids."""


class EntityTable(NamedTuple):
    """Entities with their components, by reference. Nothing in it is ever changed."""

    entities: dict[int, Owned]
    dead: frozenset[int]
    """The entities that the next `esper.process` will delete."""
    numbering: Numbering
    is_whole: bool = True
    """Whether it has every entity. If not, it says nothing of the others, or of the next id."""
    absent: frozenset[int] = frozenset()
    """The entities that don't exist, in a table that isn't whole."""


class _Counter(itertools.count):  # type: ignore[type-arg]
    """Replaces esper's id counter on a restore, since a counter can't be wound back."""

    origin: object


def opened(world: EsperWorld) -> contextlib.AbstractContextManager[None]:
    """Make a world current for the functions here, or raise if it has been deleted."""
    return _ALREADY_OPEN if esper.event_registry is world.registry else _visit(world)


@contextlib.contextmanager
def _visit(world: EsperWorld) -> Iterator[None]:
    with world.visit() as exists:
        if not exists:
            raise world.deleted_error()
        yield


def numbering() -> Numbering:
    # A counter's repr is the one way to read it that doesn't use an id up.
    return Numbering(int(repr(esper._entity_count).partition("(")[2][:-1]), id_counter())


def new_ids(count: int) -> list[int]:
    return list(itertools.islice(esper._entity_count, count))


def add(entities: list[int], columns: dict[type, list[Any]], tracker: ChangeTracker) -> None:
    """Make entities, each with one component from each column. It is safe to repeat."""
    by_type, tables = esper._components, list[Owned]([{} for _ in entities])
    for kind, column in columns.items():
        for owned, component in zip(tables, column, strict=True):
            owned[kind] = component
    tracker.changed.update(entities)
    esper._entities.update(zip(entities, tables, strict=True))
    for kind in columns:
        if kind not in by_type:
            by_type[kind] = set()
        by_type[kind].update(entities)
    esper.clear_cache()


def take(entities: list[int] | None = None) -> EntityTable:
    """Copy the table of some entities that exist, or of all."""
    world = esper._entities
    if entities is not None:
        return EntityTable({e: world[e].copy() for e in entities}, frozenset(), numbering(), False)
    return _whole({entity: owned.copy() for entity, owned in world.items()})


def take_again(earlier: EntityTable, suspects: set[int]) -> EntityTable:
    """Copy the whole table, sharing with an earlier one all but the `suspects` and the new."""
    world, known = esper._entities, earlier.entities
    copies: dict[int, Any] = dict(zip(world, map(known.get, world), strict=True))
    for entity in (world.keys() - known) | (world.keys() & suspects):
        copies[entity] = world[entity].copy()
    return _whole(copies)


def _whole(copies: dict[int, Owned]) -> EntityTable:
    dead = esper._dead_entities
    return EntityTable(copies, frozenset(iter(dead) if dead else ()), numbering())


def having_other_than(kinds: Set[type]) -> set[int]:
    """The entities that have a component which is filed under none of some types."""
    by_type = esper._components
    return set().union(*map(by_type.__getitem__, by_type.keys() - kinds))


def components_other_than(kinds: Set[type]) -> list[Any]:
    """The components of every entity, but for those that are filed under some types."""
    world, by_type = esper._entities, esper._components
    return [world[each][kind] for kind in by_type.keys() - kinds for each in by_type[kind]]


def ids_filed_under(kind: type) -> set[int]:
    """The `id` of every component of one type."""
    return {id(esper._entities[each][kind]) for each in esper._components.get(kind, ())}


def differing(table: EntityTable, suspects: Iterable[int] | None = None) -> set[int]:
    """The entities that have been created, deleted or given other components since `table`.

    If `suspects` is given, no other entity can have been given other components.
    """
    now, then = esper._entities, table.entities
    if table.is_whole:
        found = (now.keys() ^ then.keys()) | (table.dead ^ esper._dead_entities)
    else:
        found = {*table.absent, *(each for each in then if not esper.entity_exists(each))}
    for entity in then if suspects is None else then.keys() & suspects:
        # Components are compared by identity, since a game's `==` may mean anything.
        new = now.get(entity, old := then[entity])
        if [*new] != [*old] or not all(map(is_, new.values(), old.values())):
            found.add(entity)
    return found


def owned_by(entity: int) -> Owned:
    return esper._entities.get(entity, {})


def put_back(table: EntityTable, entities: Iterable[int], tracker: ChangeTracker) -> None:
    """Restore the world to `table`, given the `differing` entities. It is safe to repeat."""
    world, by_type, dead = esper._entities, esper._components, esper._dead_entities
    esper.clear_cache()
    for entity in entities:
        then = table.entities.get(entity, {})
        for kind in owned_by(entity):
            if kind not in then and (members := by_type.get(kind)) is not None:
                members.discard(entity)
                if not members:
                    del by_type[kind]
        for kind in then:
            if kind not in by_type:
                by_type[kind] = set()
            by_type[kind].add(entity)
        if entity in table.entities:
            world[entity] = then.copy()
        else:
            world.pop(entity, None)
        dead.add(entity) if entity in table.dead else dead.discard(entity)
        tracker.changed.add(entity)
    esper.clear_cache()
    if not table.is_whole:
        return
    if list(world) != list(table.entities):  # `esper.get_entities` shows the order
        # Move each entity to the end in a single call, which no exception can interrupt.
        world.update(zip(table.entities, map(world.pop, table.entities), strict=True))
    counter = _Counter(table.numbering.next_id)
    counter.origin = table.numbering.origin
    esper._entity_count = counter

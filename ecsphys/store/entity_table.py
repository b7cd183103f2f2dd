"""Copies an esper world's table of entities and components, and restores it.

This uses esper's private state, since no public call makes an entity with a chosen id, or reads or
sets the next id. The world in question must be current.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from operator import is_
from typing import Any, NamedTuple

import esper

from .tracker import ChangeTracker
from .worlds import EsperWorld, id_counter

Owned = dict[type, Any]
"""An entity's components, by the types that esper files them under."""


class Numbering(NamedTuple):
    """The state of the counter that gives out a world's entity ids."""

    next_id: int
    origin: object
    """The world's `id_counter()`, which identifies this run of ids."""


class EntityTable(NamedTuple):
    """Every entity with its components, by reference. Nothing in it is ever changed."""

    entities: dict[int, Owned]
    dead: frozenset[int]
    """The entities that the next `esper.process` will delete."""
    numbering: Numbering


class _Counter(itertools.count):  # type: ignore[type-arg]
    """Replaces esper's id counter on a restore, since a counter can't be wound back."""

    origin: object


@contextlib.contextmanager
def opened(world: EsperWorld) -> Iterator[None]:
    """Make a world current for the functions here, or raise if it has been deleted."""
    with world.visit() as exists:
        if not exists:
            raise world.deleted_error()
        yield


def numbering() -> Numbering:
    # A counter's repr is the one way to read it that doesn't use an id up.
    return Numbering(int(repr(esper._entity_count).partition("(")[2][:-1]), id_counter())


def take() -> EntityTable:
    copies = {entity: owned.copy() for entity, owned in esper._entities.items()}
    return EntityTable(copies, frozenset(esper._dead_entities), numbering())


def _are_same(now: Owned, then: Owned) -> bool:
    """Components are compared by identity, since a game's `==` may mean anything."""
    return [*now] == [*then] and all(map(is_, now.values(), then.values()))


def differing(table: EntityTable) -> set[int]:
    """The entities that have been created, deleted or given other components since `table`."""
    now, then = esper._entities, table.entities
    found = (now.keys() ^ then.keys()) | (table.dead ^ esper._dead_entities)
    return found | {each for each in now.keys() - found if not _are_same(now[each], then[each])}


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
    if list(world) != list(table.entities):  # `esper.get_entities` shows the order
        # Move each entity to the end in a single call, which no exception can interrupt.
        world.update(zip(table.entities, map(world.pop, table.entities), strict=True))
    counter = _Counter(table.numbering.next_id)
    counter.origin = table.numbering.origin
    esper._entity_count = counter

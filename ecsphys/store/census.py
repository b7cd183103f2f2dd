"""Lists all that an esper world holds, and puts that back.

With `watch/`, this is the only file that touches esper's private state: no public call makes an
entity with a chosen id, or tells or sets the next one. The world in question must be current.
"""

import contextlib
import gc
import itertools
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress
from operator import is_not, methodcaller, ne
from typing import Any, NamedTuple

import esper

from .watch import HookedWatch, Watch, id_counter

Owned = dict[type, Any]
"""An entity's components, by the types that esper files them under."""


class Numbering(NamedTuple):
    """Where a world's ids have got to."""

    next_id: int
    origin: object
    """Its `id_counter`."""


class Census(NamedTuple):
    """The components themselves, not copies. Nothing in it is ever changed."""

    entities: dict[int, Owned]
    dead: frozenset[int]
    """Those of them that the next `esper.process` will delete."""
    numbering: Numbering


class _Counter(itertools.count):  # type: ignore[type-arg]
    """Stands in for a counter, which can't be wound back."""

    origin: object


@contextlib.contextmanager
def opened(watch: Watch, call: str) -> Iterator[None]:
    """Make a world current for the functions here, or raise if they can't work in it."""
    with watch.visit() as exists:
        if not exists:
            raise RuntimeError(
                f"this Physics belongs to the esper world {watch.name!r}, which has been "
                "deleted; call ecsphys.install() in the new world"
            )
        counter = getattr(esper, "_entity_count", None)
        if not isinstance(watch, HookedWatch) or not isinstance(counter, itertools.count):
            raise RuntimeError(
                f"physics.{call} must choose entities' ids, which ecsphys can't do in esper "
                f"{getattr(esper, '__version__', '')}; install esper 3.9, or upgrade ecsphys"
            )
        yield


def numbering() -> Numbering:
    # A counter's repr is the one way to read it that doesn't use an id up.
    return Numbering(int(repr(esper._entity_count).partition("(")[2][:-1]), id_counter())


def take() -> Census:
    entities = esper._entities
    copies = dict(zip(entities, map(methodcaller("copy"), entities.values()), strict=True))
    return Census(copies, frozenset(esper._dead_entities), numbering())


def _as_dicts(listed: list[Any]) -> list[Owned]:
    is_bundle = map(is_not, map(type, listed), itertools.repeat(dict))
    for place in list(compress(itertools.count(), is_bundle)):
        listed[place] = listed[place].as_dict()
    return listed


def differing(census: Census) -> set[int]:
    """The entities that have come, gone or swapped a component, with no Python for the others."""
    now, then = esper._entities, census.entities
    found = (now.keys() ^ then.keys()) | (census.dead ^ esper._dead_entities)
    # Components are compared by identity, since a game's `==` may mean anything. Those of all the
    # entities are compared in one run, in which one that is known to differ stands for itself.
    # A bundle never changes, so one that is still in its place needs no more looking at.
    ids = list(compress(then, map(is_not, then.values(), map(now.get, then, then.values()))))
    old = _as_dicts(list(map(then.__getitem__, ids)))
    new = _as_dicts(list(map(now.get, ids, old)))
    sizes = list(map(len, old))
    for place in list(compress(itertools.count(), map(ne, sizes, map(len, new)))):
        found.add(ids[place])
        new[place] = old[place]
    # The collector lists the keys and values of many dicts several times as fast as a loop does.
    before, after = gc.get_referents(*old), gc.get_referents(*new)
    if len(before) == len(after) and not any(map(is_not, before, after)):
        return found
    parts: list[Callable[[Owned], Iterable[Any]]] = [dict.keys, dict.values]
    for part in parts:
        swapped = list(map(is_not, *(chain.from_iterable(map(part, each)) for each in (old, new))))
        if True in swapped:
            found.update(compress(chain.from_iterable(map(itertools.repeat, ids, sizes)), swapped))
    return found


def owned_by(entity: int) -> Owned:
    return esper._entities.get(entity, {})


def put_back(census: Census, entities: Iterable[int], watch: Watch) -> None:
    """Make the world as it was, given the `differing` entities. It can be repeated."""
    world, by_type, dead = esper._entities, esper._components, esper._dead_entities
    esper.clear_cache()
    for entity in entities:
        then = census.entities.get(entity, {})
        for kind in owned_by(entity):
            if kind not in then and (members := by_type.get(kind)) is not None:
                members.discard(entity)
                if not members:
                    del by_type[kind]
        for kind in then:
            by_type.setdefault(kind, set()).add(entity)
        if entity in census.entities:
            world[entity] = then.copy()
        else:
            world.pop(entity, None)
        dead.add(entity) if entity in census.dead else dead.discard(entity)
        watch.changed.add(entity)
    if list(world) != list(census.entities):  # `esper.get_entities` shows the order
        # Each is moved to the end, in one call, in which no exception can land.
        world.update(zip(census.entities, map(world.pop, census.entities), strict=True))
    counter = _Counter(census.numbering.next_id)
    counter.origin = census.numbering.origin
    esper._entity_count = counter

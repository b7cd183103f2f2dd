"""Has esper tell of each change, by standing in for its private sets.

A `Members`, from the native module, takes the place of the set of each watched type. It holds a bit
for an entity, where a set holds 42 bytes, and it lists them in ascending order.
"""

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import esper

from ... import native
from ...components import Body, Contact, GridCell, Transform
from ...components.lock import LOCK
from ..packing import slot_offset
from .base import GIVEN, LOOK, NOTHING, WATCHED, Watch, is_another, visiting
from .bundles import set_up_bundles

_FEW_NOTES = 256


class _Notes:
    """The entities that esper has changed, for a store that may never come to read them."""

    __slots__ = ("changed", "dead", "entities", "knows", "latest", "room", "writer")

    def __init__(self, changed: set[int], knows: Callable[[int], bool]) -> None:
        self.changed, self.entities, self.knows = changed, esper._entities, knows
        self.latest, self.room = LOOK, _FEW_NOTES
        self.writer: int | None = None
        self.dead: set[int] = set()

    def prune(self) -> None:
        """Forget the entities that have come and gone unseen."""
        with LOCK:
            gone = self.changed.difference(self.entities, (LOOK, self.latest))
            self.changed.difference_update([each for each in gone if not self.knows(each)])
            self.room = 2 * len(self.changed) + _FEW_NOTES


class _Dead(set[int]):
    """Notes each entity that is deleted. esper empties this last of all in `clear_database`."""

    __slots__ = ("emptied", "notes")

    def __init__(self, members: Iterable[int], notes: _Notes, emptied: Callable[[], None]) -> None:
        super().__init__(members)
        self.notes, self.emptied = notes, emptied

    def add(self, entity: int) -> None:
        native.note_entity(self.notes, entity)
        set.add(self, entity)

    def clear(self) -> None:
        set.clear(self)
        self.emptied()

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (list(self),)


@functools.cache
def _set_up_glue() -> None:
    slots = (slot_offset(_Notes, name) for name in ("changed", "dead", "latest", "writer", "room"))
    native.place_notes((_Notes, *slots))
    set_up_bundles()


class HookedWatch(Watch):
    """It never switches worlds, which would pull the current one from under another thread.

    esper calls a hook before it makes its change. So if another thread made the latest note, that
    change may be still to come: the note is kept until that thread's next, or the next step.
    """

    def __init__(self, knows: Callable[[int], bool] = lambda entity: True) -> None:
        super().__init__()
        _set_up_glue()
        self._entities = esper._entities
        self._by_type: dict[type, Any] = esper._components
        self._caches = esper._get_component_cache, esper._get_components_cache
        self._notes, self._cleared, self._unsure = _Notes(self.changed, knows), False, LOOK
        self._dead = self._notes.dead = _Dead(esper._dead_entities, self._notes, self._hook_again)
        self._hook()
        esper._dead_entities = self._dead

    def _hook(self) -> None:
        for kind in WATCHED:
            members = native.Members(self._notes)
            for entity in self._by_type.get(kind, ()):
                members.add_quietly(entity)
            self._by_type[kind] = members
            self.changed.update(members)
        self._given = [self._by_type[kind] for kind in GIVEN]
        self._first_hook = self._by_type[WATCHED[0]]

    def _is_unhooked(self) -> bool:
        return self._by_type.get(WATCHED[0]) is not self._first_hook

    def _hook_again(self) -> None:
        if self._is_unhooked():
            with LOCK:
                self.changed.add(LOOK)
                self._cleared = True
                self._hook()

    def reach(self) -> contextlib.AbstractContextManager[bool]:
        exists = esper.event_registry is self.registry or any(
            part is self.registry for part in esper._context_map.get(self.name, ())
        )
        return contextlib.nullcontext(exists)

    def was_cleared(self) -> bool:
        return self._cleared or self._is_unhooked()

    def start_afresh(self) -> None:
        self._hook_again()
        self._cleared = False

    def take(self, stepping: bool = False) -> list[int]:
        entities, notes = self._drain(), self._notes
        self.is_visitor = not stepping and is_another(notes.writer)
        self._unsure = notes.latest
        if stepping:
            notes.writer = None
        return entities

    def finish(self) -> None:
        self.taken = set()
        if self.is_visitor:
            self.changed.add(self._unsure)
        else:
            self.changed.discard(LOOK)

    def components(self, entity: int) -> Mapping[type, Any]:
        found = NOTHING if entity in self._dead else self._entities.get(entity, NOTHING)
        return dict(found) if self.is_visitor else found

    def give(self, entity: int, component: Any) -> None:
        self._clear_caches()
        self._given[GIVEN.index(type(component))].give(entity, self._entities[entity], component)

    def give_readouts(self, entity: int, source: object) -> bool:
        self._clear_caches()
        return native.bundle_entity(self._entities, self._given[0], self._given[1], source, entity)

    def _clear_caches(self) -> None:
        if self._caches[0] or self._caches[1]:
            for cache in self._caches:
                cache.clear()

    def intake(self) -> tuple[Any, ...] | None:
        if self.is_visitor:
            return None
        return self._entities, *self._given, self._dead, *self._caches

    def may_have(self, kinds: Iterable[type]) -> bool:
        return any(len(self._by_type.get(kind, ())) for kind in kinds)


def try_hooks(elsewhere: str) -> bool:
    """Whether esper behaves as the stand-ins expect. It leaves the current world hooked."""
    watch = HookedWatch()
    entity, transform = esper.create_entity(Body()), Transform()
    told = []

    def listen() -> None:
        told.append(watch.take())
        watch.finish()

    listen()
    esper.add_component(entity, transform)
    listen()
    esper.get_component(Contact)  # `give` must drop what this caches
    watch.give(entity, contact := Contact())
    found = watch.components(entity)[Transform] is transform
    found &= esper.get_components(Contact, Transform) == [(entity, (contact, transform))]
    found &= esper.get_component(Contact) == [(entity, contact)]
    with visiting(elsewhere), watch.reach() as exists:
        found &= exists  # the hooks must also outlast a switch of worlds
    changes: list[tuple[Callable[..., object], object]] = [
        (esper.add_component, Transform()),
        (esper.remove_component, Body),
        (esper.add_component, Body()),
        (esper.try_remove_component, Body),
        (esper.delete_entity, False),
    ]
    for change, argument in changes:
        for kind in GIVEN:
            esper.try_remove_component(entity, kind)
        listen()
        found &= watch.give_readouts(entity, None)
        found &= [each for each, _ in esper.get_components(GridCell, Transform)] == [entity]
        found &= esper.try_component(entity, Contact) is esper.components_for_entity(entity)[-2]
        change(entity, argument)
        listen()
    gone = not watch.components(entity)
    esper.clear_dead_entities()
    gone &= not esper.get_component(Contact)
    esper.clear_database()
    return (
        told == [[entity]] * 12 and found and gone and bool(watch.changed) and watch.was_cleared()
    )

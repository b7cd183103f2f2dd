"""Subclasses of esper's private containers, which log the entities that esper changes.

esper has no hooks, and scanning a world for replaced components takes longer than a step. But it
tells a set, one for each type of component, of every addition, replacement and removal. The
subclasses here do what the plain containers do, and also log the entity. So a change costs the same
in a world of any size, and esper behaves as it always does, in a call that fails too. There are
three exceptions: an entity with a shape gets its `Contact` at once, deleting one that has gone is
harmless, and deleting a parent deletes its children.
"""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from threading import get_ident
from typing import Any

import esper

from ..components import (
    Body,
    Character,
    Contact,
    Damage,
    Disabled,
    Fluid,
    ForceField,
    GridCell,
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

READOUTS = (Contact, GridCell)
TRAITS = (Health, Damage, Projectile, Character)
MEDIA = (Fluid, ForceField)
SHAPES = (Shape, TileMap, PixelMap)
TRACKED = (Transform, *SHAPES, Body, *TRAITS, *MEDIA, *JOINTS, *READOUTS, Disabled, ChildOf)

NO_ENTITY = -1
"""A placeholder in `ChangeLog.changed`, which makes the set true without naming an entity."""

_SHORT_LOG = 256


class ChangeLog:
    """The entities that esper has changed since the last sync.

    A call that fails may have logged a value that is no id, such as None.
    """

    def __init__(self, entities: dict[int, Any], knows: Callable[[int], bool]) -> None:
        """`entities` is esper's own dict. `knows` says whether the store has seen an entity."""
        self.entities, self._knows = entities, knows
        self.changed = {NO_ENTITY}
        self.dead: set[int] = set()
        self.latest = NO_ENTITY
        self.writer: int | None = None
        """The thread that logged `latest`."""
        self.cleared = False
        """Whether `clear_database` has run since the last sync."""
        self._room = _SHORT_LOG

    def log_removal(self, entity: int) -> None:
        """Log an entity that is being deleted or is losing a component.

        When the log is long, also forget the entities that were created and deleted between syncs.
        Otherwise the log of a world that never steps would keep growing.
        """
        self.latest, self.writer = entity, get_ident()
        self.changed.add(entity)
        if len(self.changed) > self._room:
            with LOCK:
                gone = self.changed.difference(self.entities, (NO_ENTITY, entity))
                self.changed.difference_update([each for each in gone if not self._knows(each)])
                self._room = 2 * len(self.changed) + _SHORT_LOG


class _LoggingSet(set[int]):
    __slots__ = ("log",)

    def __init__(self, entities: Iterable[int], log: ChangeLog) -> None:
        super().__init__(entities)
        self.log = log

    def __reduce__(self) -> tuple[Any, ...]:
        return set, (list(self),)


class _Members(_LoggingSet):
    """The entities that have one type of component."""

    __slots__ = ()

    def add(self, entity: int) -> None:
        log = self.log
        log.latest, log.writer = entity, get_ident()
        log.changed.add(entity)
        set.add(self, entity)

    def discard(self, entity: Any) -> None:
        if entity not in self.log.dead:  # a dead entity was logged when it was deleted
            self.log.log_removal(entity)
        set.discard(self, entity)


class _Children(_Members):
    """The entities that have a `ChildOf`. Their parents are read only when one may be deleted."""

    __slots__ = ("_of", "_parents", "_unread")

    def __init__(self, entities: Iterable[int], log: ChangeLog) -> None:
        super().__init__(entities, log)
        self._unread, self._parents = set(self), dict[int, int]()
        self._of: dict[int, set[int]] = {}

    def add(self, entity: int) -> None:
        self._unread.add(entity)
        super().add(entity)

    def discard(self, entity: Any) -> None:
        super().discard(entity)
        self._unread.discard(entity)
        self._forget(entity)

    def _forget(self, entity: int) -> None:
        if siblings := self._of.get(parent := self._parents.get(entity, NO_ENTITY)):
            siblings.discard(entity)
            if not siblings:
                del self._of[parent]
        self._parents.pop(entity, None)

    def below(self, top: int) -> list[int]:
        """The descendants of an entity, each after its parent."""
        for entity in self._unread.copy():
            self._forget(entity)
            link = self.log.entities.get(entity, {}).get(ChildOf)
            if isinstance(link, ChildOf) and hasattr(link, "_record"):
                self._parents[entity] = link._record.parent
                self._of.setdefault(link._record.parent, set()).add(entity)
            self._unread.discard(entity)
        found = [top]
        for entity in found:
            found += sorted(self._of.get(entity, set()) - {top})
        return found[1:]


_newly_shaped: deque[tuple["ComponentIndex", int]] = deque()
_clear_cache = esper.clear_cache


class _Shaped(_Members):
    """The entities that have one of the `SHAPES`."""

    __slots__ = ("index",)
    index: "ComponentIndex"

    def add(self, entity: int) -> None:
        _Members.add(self, entity)
        _newly_shaped.append((self.index, entity))


def give_contacts() -> None:
    """Give each entity that has just gained a shape an empty `Contact`, for a sync to connect.

    This replaces `esper.clear_cache`, which is esper's only call after it has added a component.
    """
    _clear_cache()
    while _newly_shaped:
        try:
            index, entity = _newly_shaped.popleft()
        except IndexError:  # another thread has taken it
            return
        owned = index.log.entities.get(entity)
        if (
            owned
            and Contact not in owned
            and (Shape in owned or TileMap in owned or PixelMap in owned)
        ):
            contact = object.__new__(Contact)
            contact._source, contact._value = None, ()
            if Contact not in index:
                index[Contact] = set()
            owned[Contact] = contact
            set.add(index[Contact], entity)


esper.clear_cache = give_contacts


class DeadEntities(_LoggingSet):
    """The entities that the next `esper.process` will delete."""

    __slots__ = ()

    def add(self, entity: int) -> None:
        if entity in self.log.entities:
            self.log.log_removal(entity)
            set.add(self, entity)

    def __iter__(self) -> Iterator[int]:
        """Leave out those that have since been deleted at once, for which esper would raise."""
        return filter(self.log.entities.__contains__, set.__iter__(self))


_delete_entity = esper.delete_entity


@functools.wraps(_delete_entity)
def _delete_unless_gone(entity: int, immediate: bool = False) -> None:
    # An immediate deletion looks the entity up before it reaches any of the hooks.
    if entity in esper._entities or not isinstance(esper._dead_entities, DeadEntities):
        if type(children := esper._components.get(ChildOf)) is _Children:
            for child in reversed(children.below(entity)):
                _delete_entity(child, immediate)
        _delete_entity(entity, immediate)


esper.delete_entity = _delete_unless_gone


class ComponentIndex(dict[type, set[int]]):
    """The set of entities for each type of component.

    esper drops a set when it is empty, and makes a new one when it is needed again. So each set is
    hooked as it is stored.
    """

    __slots__ = ("log",)

    def __init__(self, plain: dict[type, set[int]], log: ChangeLog) -> None:
        self.log = log
        for kind, entities in list(plain.items()):
            self[kind] = entities

    def __setitem__(self, kind: type, entities: set[int]) -> None:
        if kind in TRACKED:
            self.log.changed.update(entities)
            if kind in SHAPES:
                _newly_shaped.extend((self, entity) for entity in entities)
                entities = _Shaped(entities, self.log)
                entities.index = self
            else:
                entities = (_Children if kind is ChildOf else _Members)(entities, self.log)
        super().__setitem__(kind, entities)

    def clear(self) -> None:
        """Only `clear_database` calls this, just before it clears the entities.

        They are cleared here too, so that no other thread can sync between the two.
        """
        with LOCK:
            self.log.cleared = True
            self.log.changed.add(NO_ENTITY)
            super().clear()
            self.log.entities.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (list(self.items()),)

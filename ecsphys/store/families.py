"""Keeps track of which entities are children of which, and links their rows.

A sync takes entities in *waves*: those with no parent, then their children, and so on. So a child
always finds its parent's row as it will stay. Every method may be interrupted and called again.
"""

import math
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

import numpy as np

from .. import native
from ..checks import LARGEST
from ..components import Body, ChildOf, Shape, Transform
from ..kernels.base.limits import MAX_COORDINATE, MAX_NESTING
from ..kernels.state.bodies import HAS_HAD_PARTS
from ..vector import Vec2
from .tables import Tables
from .tracker import ChangeTracker
from .validation import check_child, check_kinds, check_root


class Rows(Protocol):
    """What families need of the store."""

    tables: Tables
    tracker: ChangeTracker
    row_of: dict[int, int]
    bodies: list[Any]
    shapes: list[Any]


class Families:
    def __init__(self, store: Rows) -> None:
        self._store = store
        self.held: dict[int, ChildOf] = {}
        """Each child's component."""
        self.children: dict[int, set[int]] = {}
        """Those of each parent. No set is empty."""
        self.outdated: list[ChildOf] = []
        """The components that rows may still point at, until the sync ends."""
        self._accepted: dict[int, int] = {}  # the parent of each child that has passed its checks
        self._seen: dict[int, tuple[int, bool]] = {}  # each parent, as its children last found it

    def clear(self) -> None:
        self.outdated += self.held.values()
        self.held, self.children, self._accepted, self._seen = {}, {}, {}, {}

    def root(self, entity: int) -> int:
        """As of the last sync."""
        for _ in range(MAX_NESTING):
            if entity not in self.held:
                break
            entity = self.held[entity]._record.parent
        return entity

    def descendants(self, entities: Iterable[int]) -> set[int]:
        found, wave = set[int](), set(entities)
        while wave := {c for e in wave & self.children.keys() for c in self.children[e]} - found:
            found |= wave
        return found

    def note_write(self, entity: int, link: ChildOf) -> None:
        tables = self._store.tables
        if tables.in_progress:
            tables.recover()
        if self.held.get(entity) is link and (row := self._store.row_of.get(entity, -1)) >= 0:
            tables.wake(row)

    def _is_bare(self, entity: int) -> bool:
        """Whether an entity has a row only for as long as it is a parent."""
        store, row = self._store, self._store.row_of.get(entity, -1)
        return row < 0 or store.shapes[row] is store.bodies[row] is None

    def _note_bereft(self, parent: int) -> None:
        """A rotating body that has lost its last part isn't refused for having no shape."""
        body = (components := self._store.tracker.components(parent)).get(Body)
        if isinstance(body, Body) and hasattr(body, "_table") and Shape not in components:
            body._given |= HAS_HAD_PARTS

    def _take_link(self, entity: int, new: Any) -> None:
        old, pending = self.held.get(entity), self._store.tracker.pending
        if new is not None:
            if new._record.parent not in self.children and self._is_bare(new._record.parent):
                pending.add(new._record.parent)
            self.children.setdefault(new._record.parent, set()).add(entity)
        if old is not None and (new is None or new._record.parent != old._record.parent):
            parent = old._record.parent
            if self.children.get(parent, {entity}) <= {entity}:
                pending.update([parent] * self._is_bare(parent))
                self._note_bereft(parent)
                self._seen.pop(parent, None)
                self.children.pop(parent, None)
            else:
                self.children[parent].discard(entity)
        self.outdated.append(old or new)
        if new is None:
            self._accepted.pop(entity, None)
            del self.held[entity]
        else:
            self.held[entity] = new

    def take(self, entities: list[int]) -> None:
        """Note some entities' parents. Those that gain or lose a row by it are left pending."""
        components = self._store.tracker.components
        for entity in entities:
            new = components(entity).get(ChildOf)
            new = new if isinstance(new, ChildOf) and hasattr(new, "_address") else None
            if new is not self.held.get(entity):
                self._take_link(entity, new)

    def _depth(self, entity: int) -> int:
        depth = 0
        while entity in self.held and depth <= MAX_NESTING:
            entity, depth = self.held[entity]._record.parent, depth + 1
        return depth

    def waves(self, entities: list[int]) -> Iterator[list[int]]:
        """The caller takes each before it asks for the next, which has the children it concerns."""
        store, waves = self._store, [set[int]() for _ in range(MAX_NESTING + 2)]
        for entity in entities:
            waves[self._depth(entity)].add(entity)
        for depth, wave in enumerate(waves):
            if wave:
                yield sorted(wave)
            for parent in wave & self.children.keys():
                state = store.row_of.get(parent, -1), Transform in store.tracker.components(parent)
                # The joints and the depth of all below a child depend on its own parent.
                if depth or state != self._seen.get(parent) or state[0] < 0:
                    store.tracker.pending |= self.children[parent]
                    waves[min(depth + 1, MAX_NESTING + 1)] |= self.children[parent]
                    self._seen[parent] = state

    def admits(self, entity: int) -> bool:
        """Check a member of a family, and return whether it can have a row."""
        tracker, link = self._store.tracker, self.held.get(entity)
        if link is None:
            check_root(entity, tracker.components, lambda: self.descendants([entity]))
            return True
        parent = link._record.parent
        if not tracker.exists(parent) and (
            self._accepted.get(entity) == parent or tracker.is_dead(parent)
        ):
            tracker.delete(entity)
            return False
        check_kinds(entity, tracker.components(entity))
        check_child(entity, tracker.components, tracker.exists)
        home, other = getattr(link, "_home", (lambda: None, entity))
        holder = home()
        if (
            isinstance(holder, Families)
            and (holder, other) != (self, entity)
            and holder._has(other, link)
        ):
            raise ValueError(
                f"entity {entity} shares its ChildOf with entity {other}; give each its own"
            )
        link._home, self._accepted[entity] = (weakref.ref(self), entity), parent
        if Transform not in tracker.components(entity):
            tracker.attach(Transform, [entity], lambda *_: self._first_place(link))
        return parent in self._store.row_of

    def _first_place(self, link: ChildOf) -> Transform:
        """To the bit as the kernels would put it, which they don't while it is disabled."""
        offset, angle, components = Vec2(0.0, 0.0), 0.0, self._store.tracker.components
        while True:
            offset, angle = link.offset + offset.rotated(link.angle), angle + link.angle
            if ChildOf not in (above := components(link.parent)):
                root = above[Transform]
                x, y = np.clip(root.to_world(offset), -MAX_COORDINATE, MAX_COORDINATE).tolist()
                return Transform(x, y, math.fmod(root.angle + angle, LARGEST))
            link = above[ChildOf]

    def _has(self, entity: int, link: ChildOf) -> bool:
        return self._store.tracker.components(entity).get(ChildOf) is link

    def link(self, entities: list[int]) -> None:
        """Once those entities' rows are written."""
        row_of, address = self._store.row_of, self._store.tables.address
        for entity in entities:
            if (link := self.held.get(entity)) is not None and entity in row_of:
                native.link_child(
                    address, row_of[entity], row_of[link._record.parent], link._address
                )

"""Turns a step's contacts and damage into esper events."""

from collections import deque
from collections.abc import Container
from typing import Any

import esper
import numpy as np

from ..components.lock import LOCK
from ..results import Hit
from ..store import Store, contacts
from .handlers import in_order


def _entities_in(event: tuple[Any, ...]) -> tuple[int, ...]:
    return (event[1].entity, event[1].other) if isinstance(event[1], Hit) else (event[1],)


class Events:
    """The queue of one world's events.

    Events are queued so that none is lost when a handler raises or switches worlds. Each event
    advances by a single assignment, so that Ctrl-C can neither drop nor repeat it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue: list[tuple[Any, ...]] = []
        self._started = 0  # how many queued events have been moved to `_waiting`
        self._waiting: deque[tuple[Any, list[Any]]] = deque()  # the handlers of one event
        self._clear_count = 0
        self.due = False
        """Whether a step has found contacts whose events are not yet queued."""

    def collect(self) -> None:
        """Queue the step's events. A `Hit` is built only for an event that has a handler."""
        if self._queue:
            self._drop_if_cleared()
        handled = self._store.tracker.registry
        if not self.due or not handled:
            self.due = False
            return
        queue = self._queue[self._started :] + self._of_step()
        self._clear_count = self._store.clear_count
        # If the queue is empty, no handler is waiting either, so there is nothing to replace.
        if queue:
            self._queue, self._started, self.due = queue, 0, False
        self.due = False

    def post(self, name: str, entities: list[int]) -> None:
        """Queue an event for each of some entities, unless it is queued already."""
        if name in self._store.tracker.registry:
            self._drop_if_cleared()
            self._clear_count, unsent = self._store.clear_count, self._queue[self._started :]
            queued = {event[1] for event in unsent if event[0] == name}
            self._queue += [(name, entity) for entity in entities if entity not in queued]

    def _of_step(self) -> list[tuple[Any, ...]]:
        handled, tables = self._store.tracker.registry, self._store.tables
        queue: list[tuple[Any, ...]] = []
        with LOCK:
            if "contact_end" in handled:
                queue.extend(("contact_end", hit) for hit in contacts.ended(tables))
            if "contact_begin" in handled:
                queue.extend(("contact_begin", hit) for hit in contacts.begun(tables))
            if "joint_break" in handled:
                broken = tables.world.joints.broken.copy(np.dtype(np.int64))
                queue.extend(("joint_break", entity) for entity in broken.tolist())
            if ("damage" in handled or "death" in handled) and tables.world.events.damage.count:
                for hit, amount, fatal in contacts.damage_dealt(tables):
                    queue.append(("damage", hit, amount))
                    if fatal:
                        queue.append(("death", hit.entity))
        return queue

    def unsent(self) -> list[tuple[Any, ...]]:
        """The events that no handler has had yet, each as its name and its arguments."""
        self._drop_if_cleared()
        return self._queue[self._started :] + (self._of_step() if self.due else [])

    def replace(self, unsent: list[tuple[Any, ...]]) -> None:
        """Replace the queue with the unsent events of a snapshot or save that is being restored."""
        self._waiting, self._queue, self._started, self.due = deque(), unsent[:], 0, False
        self._clear_count = self._store.clear_count

    def drop_those_of(self, entities: Container[int]) -> None:
        """Queue the step's events, and drop the unsent ones that concern some entities."""
        self.collect()
        unsent = self._queue[self._started :]
        kept = [each for each in unsent if not any(e in entities for e in _entities_in(each))]
        self._queue[self._started :] = kept

    def send(self) -> None:
        """Deliver the queue for as long as its own world is current.

        `esper.dispatch_event` would run the rest of an event's handlers after one has switched
        worlds, skip them after one has raised, and fail if one removes itself.
        """
        store = self._store
        if not self._queue and not store.tracker.registry:
            self.due = False
            return
        self.collect()
        while self._queue and esper.event_registry is store.tracker.registry and not store.replaced:
            if self._waiting:
                if (handler := self._waiting[0][0]()) is None:
                    self._waiting.popleft()
                    continue
                handler(*self._waiting.popleft()[1])
                self._drop_if_cleared()
            elif self._started < len(self._queue):
                name, *arguments = self._queue[self._started]
                handlers = in_order(esper.event_registry.get(name, ()))
                waiting = deque((each, arguments) for each in handlers)
                self._waiting, self._started = waiting, self._started + 1
            else:
                self._queue, self._started = [], 0

    def _drop_if_cleared(self) -> None:
        """Drop waiting events after `clear_database`, since their ids would mean other entities."""
        if self._clear_count != self._store.clear_count or self._store.tracker.was_cleared():
            self._waiting, self._queue, self._started = deque(), [], 0

"""Turns a step's contacts and damage into esper events."""

from collections import deque
from typing import Any

import esper

from ..store import Store, contacts


class Events:
    """A queue, so that what a handler cuts short, by raising or by switching worlds, isn't lost."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue: deque[tuple[Any, ...]] = deque()
        self._waiting: deque[tuple[Any, list[Any]]] = deque()  # the handlers of one event
        self._clearings = 0
        self.due = False
        """Whether a step has found contacts whose events are not yet queued."""

    def collect(self) -> None:
        """Queue the step's events. A `Hit` is built only for an event that has a handler."""
        self._drop_if_cleared()
        if not self.due:
            return
        self.due = False
        queue, tables, handled = self._queue, self._store.tables, self._store.watch.registry
        if "contact_end" in handled:
            queue.extend(("contact_end", hit) for hit in contacts.ended(tables))
        if "contact_begin" in handled:
            queue.extend(("contact_begin", hit) for hit in contacts.begun(tables))
        if ("damage" in handled or "death" in handled) and tables.world.events.damage.count:
            for hit, amount, fatal in contacts.damage_dealt(tables):
                queue.append(("damage", hit, amount))
                if fatal:
                    queue.append(("death", hit.entity))

    def send(self) -> None:
        """Deliver the queue for as long as its own world is current.

        `esper.dispatch_event` would run the rest of an event's handlers after one has switched
        worlds, skip them after one has raised, and fail if one removes itself.
        """
        self.collect()
        store, waiting = self._store, self._waiting
        registry = store.watch.registry
        while (waiting or self._queue) and esper.event_registry is registry and not store.retired:
            if not waiting:
                name, *arguments = self._queue.popleft()
                waiting.extend((handler, arguments) for handler in registry.get(name, ()))
                continue
            reference, arguments = waiting.popleft()
            if (handler := reference()) is not None:
                handler(*arguments)
            if esper.event_registry is registry:
                self._drop_if_cleared()

    def _drop_if_cleared(self) -> None:
        """After `clear_database`, the ids in waiting events would mean other entities."""
        store, pending = self._store, self._queue or self._waiting
        if self._clearings != store.clearings or (pending and store.watch.was_cleared()):
            self._clearings = store.clearings
            self._queue.clear()
            self._waiting.clear()

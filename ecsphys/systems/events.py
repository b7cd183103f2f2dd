"""Turns a step's contacts and blows into esper events."""

from collections import deque
from typing import Any

import esper

from ..store import Store, contacts


class Events:
    """A queue, so that what a handler cuts short, by raising or by switching worlds, isn't lost."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue: deque[tuple[Any, ...]] = deque()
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
        if ("damage" in handled or "death" in handled) and tables.world.blows.count:
            for hit, amount, fatal in contacts.blows(tables):
                queue.append(("damage", hit, amount))
                if fatal:
                    queue.append(("death", hit.entity))

    def send(self) -> None:
        """Deliver the queue for as long as its own world is current."""
        self.collect()
        queue, store = self._queue, self._store
        while queue and esper.event_registry is store.watch.registry and not store.retired:
            esper.dispatch_event(*queue.popleft())
            if esper.event_registry is store.watch.registry:
                self._drop_if_cleared()

    def _drop_if_cleared(self) -> None:
        """After `clear_database`, the ids in waiting events would mean other entities."""
        store = self._store
        if self._clearings != store.clearings or (self._queue and store.watch.was_cleared()):
            self._clearings = store.clearings
            self._queue.clear()

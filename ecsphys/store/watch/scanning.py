"""The fallback, which finds changes through esper's public API."""

import contextlib
from collections.abc import Mapping
from typing import Any

import esper

from ...components import GridCell, Transform
from .base import NOTHING, WATCHED, Watch, is_another


class ScanningWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[int, Mapping[type, Any]] = {}

    def reach(self) -> contextlib.AbstractContextManager[bool]:
        if is_another(self.stepper):
            raise RuntimeError(
                "with this version of esper, only the thread that steps a world can query it; "
                "ask from that thread"
            )
        return self.visit()

    def was_cleared(self) -> bool:
        """It shows only once an id is in use again, with neither its old place nor its cells."""
        if esper.event_registry is not self.registry:
            return False
        for entity, then in self._seen.items():
            if GridCell in then and esper.entity_exists(entity):
                now = self.components(entity)
                return all(now.get(kind) is not then.get(kind) for kind in (Transform, GridCell))
        return False

    def start_afresh(self) -> None:
        self._seen.clear()

    def give(self, entity: int, component: Any) -> None:
        esper.add_component(entity, component)
        self._seen[entity] = self.components(entity)

    def take(self, stepping: bool = False) -> list[int]:
        entities = {entity for kind in WATCHED for entity, _ in esper.get_component(kind)}
        for entity in entities | self._seen.keys():
            now, then = self.components(entity), self._seen.get(entity, NOTHING)
            if any(now.get(kind) is not then.get(kind) for kind in WATCHED):
                self.changed.add(entity)
            if now:
                self._seen[entity] = now
            else:
                self._seen.pop(entity, None)
        return self._drain()

    def components(self, entity: int) -> Mapping[type, Any]:
        if not esper.entity_exists(entity):
            return NOTHING
        found = ((kind, esper.try_component(entity, kind)) for kind in WATCHED)
        return {kind: component for kind, component in found if component is not None}

"""What every watch has: its world, and the entities that have changed."""

import contextlib
import sys
from _thread import get_ident
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import esper

from ...components import (
    Body,
    Character,
    Contact,
    Damage,
    GridCell,
    Health,
    Projectile,
    Shape,
    TileMap,
    Transform,
)
from ...components.joints import JOINTS

GIVEN = (Contact, GridCell)
WATCHED = (Transform, Shape, TileMap, Body, Health, Damage, Projectile, Character, *JOINTS, *GIVEN)

LOOK = -1  # not an entity: it only makes `changed` true
NOTHING: Mapping[type, Any] = {}


@contextlib.contextmanager
def visiting(name: str) -> Iterator[None]:
    """Make an esper world current for a while."""
    current = esper.current_world
    esper.switch_world(name)
    try:
        yield
    finally:
        esper.switch_world(current)


def is_another(thread: int | None) -> bool:
    """Whether a thread is alive, and isn't the caller's."""
    return thread is not None and thread != get_ident() and thread in sys._current_frames()


class Watch:
    """The esper world that was current when this was made."""

    # For the short path of a step.
    __slots__ = ("__dict__", "changed", "order", "processors", "registry", "stepper")

    def __init__(self) -> None:
        self.name = esper.current_world
        # A name can be deleted and used again. This dict is public, and belongs to one world.
        self.registry = esper.event_registry
        self.changed: set[int] = {LOOK}
        """True whenever `take` may have something to tell."""
        self.taken: set[int] = set()
        """What `take` has told, until `finish`. A sync that is cut short is told it again."""
        self.stepper: int | None = None
        """The thread that last stepped the world."""
        self.is_visitor = False
        """Whether, at the last `take`, another thread may have been changing the world."""
        self.order: list[Any] = getattr(esper, "_processors", [])
        """The world's systems, as esper runs them."""
        self.processors: object = getattr(esper, "_processors_dict", None)
        """What `esper.get_processor` looks in."""

    def runs_before(self, system: esper.Processor, other: esper.Processor) -> bool:
        """Whether both are in the world, in that order."""
        places = {id(each): place for place, each in enumerate(self.order)}
        if id(system) in places and id(other) in places:
            return places[id(system)] < places[id(other)]
        return system.priority > other.priority

    @contextlib.contextmanager
    def visit(self) -> Iterator[bool]:
        """Make this world current for a while. It yields False if the world has been deleted."""
        if esper.event_registry is self.registry or self.name not in esper.list_worlds():
            yield esper.event_registry is self.registry
            return
        with visiting(self.name):
            yield esper.event_registry is self.registry

    def reach(self) -> contextlib.AbstractContextManager[bool]:
        """As `visit`, but only as far as this watch's own methods need it."""
        return self.visit()

    def was_cleared(self) -> bool:
        """Whether `clear_database` has run since the last `start_afresh`."""
        return False

    def start_afresh(self) -> None:
        """Note that the store has forgotten the cleared world."""

    def take(self, stepping: bool = False) -> list[int]:
        """The entities that may have changed since the last `finish`, ascending."""
        raise NotImplementedError

    def finish(self) -> None:
        """Note that all that `take` told has been taken in."""
        self.taken = set()

    def components(self, entity: int) -> Mapping[type, Any]:
        """An entity's components by type. A deleted one has none, even if esper still lists it."""
        raise NotImplementedError

    def give(self, entity: int, component: Any) -> None:
        """Add one of the plugin's own components, which is no news."""
        raise NotImplementedError

    def give_readouts(self, entity: int, source: object) -> bool:
        """Give an entity that has neither its `Contact` and `GridCell`. False if `give` must."""
        return False

    def intake(self) -> tuple[Any, ...] | None:
        """What the native module needs of esper to take entities in, if it may."""
        return None

    def may_have(self, kinds: Iterable[type]) -> bool:
        """False only if no entity has any of those, which are all watched."""
        return True

    def _drain(self) -> list[int]:
        # Each call is atomic, so a note that another thread adds meanwhile isn't lost.
        noted = self.changed.copy()
        noted.discard(LOOK)
        self.changed.add(LOOK)
        self.taken |= noted
        self.changed -= noted
        return sorted(self.taken)

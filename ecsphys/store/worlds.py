"""A handle on one esper world, and the identity of the counter that gives out its ids."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

import esper


@contextlib.contextmanager
def visiting(name: str) -> Iterator[None]:
    """Make an esper world current for a while."""
    current = esper.current_world
    esper.switch_world(name)
    try:
        yield
    finally:
        esper.switch_world(current)


class EsperWorld:
    """The esper world that was current when this object was made."""

    def __init__(self) -> None:
        self.name = esper.current_world
        # A name can be deleted and used again, but this dict belongs to one world alone.
        self.registry = esper.event_registry

    @contextlib.contextmanager
    def visit(self) -> Iterator[bool]:
        """Make this world current for a while. It yields False if the world has been deleted."""
        if esper.event_registry is self.registry or self.name not in esper.list_worlds():
            yield esper.event_registry is self.registry
            return
        with visiting(self.name):
            yield esper.event_registry is self.registry

    def deleted_error(self) -> RuntimeError:
        return RuntimeError(
            f"this Physics belongs to the esper world {self.name!r}, which has been deleted; "
            "call ecsphys.install() in the new world"
        )


class Loaded:
    """The `id_counter` of a world that has come from a save."""


INCOMING: ContextVar[Loaded | None] = ContextVar("incoming", default=None)
"""Set while a save is decoded, since its components belong to the world that it will make."""


def id_counter() -> object:
    """An object that stands for the current world's run of ids.

    `clear_database` and `physics.load` replace it, since an id then means another entity. A restore
    winds the counter back, and keeps this object.
    """
    counter = INCOMING.get() or esper._entity_count
    return getattr(counter, "origin", counter)

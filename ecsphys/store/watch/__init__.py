"""Learns which entities have changed. Only this and `census.py` touch esper's private state.

esper has no hooks, and scanning a world for replaced components takes longer than a step. But it
tells a per-type set of every addition, replacement and removal. `HookedWatch` swaps those sets for
ones that take notes, so a change costs the same in a world of any size. If esper's insides are not
as expected, `ScanningWatch` gets the same answers, slowly, from the public API.
"""

import functools
import warnings
from collections.abc import Callable
from contextvars import ContextVar

import esper

from .base import WATCHED, Watch, visiting
from .hooks import HookedWatch, try_hooks

__all__ = [
    "INCOMING",
    "WATCHED",
    "HookedWatch",
    "Loaded",
    "Watch",
    "hooks_work",
    "id_counter",
    "watch_current_world",
]


def id_counter() -> object:
    """What gives out the current world's ids. `clear_database` and `physics.load` replace it."""
    counter = INCOMING.get() or getattr(esper, "_entity_count", None)
    return getattr(counter, "origin", counter)  # one that is wound back is still the same


class Loaded:
    """The `id_counter` of a world that has come from a save."""


INCOMING: ContextVar[Loaded | None] = ContextVar("incoming", default=None)
"""Set while a save is unpickled, whose components belong to the world that it will make."""


@functools.cache
def hooks_work() -> bool:
    """Put this version of esper through every kind of change, in a world made for that."""
    current, name = esper.current_world, "ecsphys: trying esper"
    try:
        with visiting(name):
            work = try_hooks(current)
    except (AttributeError, KeyError, TypeError):
        work = False
    finally:
        if name in esper.list_worlds():
            esper.delete_world(name)
    if not work:
        warnings.warn(
            f"ecsphys can't hook esper {getattr(esper, '__version__', '')}, so it will scan every "
            "entity for changes, which is far slower; install esper 3.9, or upgrade ecsphys",
            RuntimeWarning,
            stacklevel=5,
        )
    return work


def watch_current_world(knows: Callable[[int], bool]) -> Watch:
    """`knows` says whether the store must be told of an entity's deletion."""
    if hooks_work():
        return HookedWatch(knows)
    from .scanning import ScanningWatch

    return ScanningWatch()

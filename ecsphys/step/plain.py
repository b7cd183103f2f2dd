"""Gives the everyday stage a short path, through the native module.

`Pipeline.run` remains the definition. The short path does only what that would with nothing to take
in, warn of or send, and calls it in every other case.
"""

import functools
import sys
from collections.abc import Callable
from time import perf_counter
from types import FunctionType
from typing import Any

import esper

from .. import native
from ..kernels.base.limits import MIN_DT
from ..kernels.base.memory import Array
from ..kernels.state.world import World
from ..store import Store
from ..store.joints import Joints
from ..store.packing import offset_of, slot_offset
from ..store.tables import Tables
from ..store.watch import Watch
from .events import Events
from .loops import LOOP_CODE
from .pipeline import Pipeline

_HOLDERS: dict[str, type] = {
    "": Pipeline,
    "events": Events,
    "store": Store,
    "store.tables": Tables,
    "store.watch": Watch,
    "store.joints": Joints,
}
"""The objects whose slots it uses, by the way to each from a pipeline."""

_STATE = (
    *("stage", "_last", "_loop", "_dt", "_usual_dt", "_max_dt", "_broken", "_detected"),
    *("_responding", "_seconds_address", "_systems", "_address", "events.due", "store.open_step"),
    *("store.traits", "store.tables.unsettled", "store.watch.registry", "store.watch.stepper"),
    *("store.watch.processors", "store.watch.order"),
)
"""What it reads and writes, in the order of `glue/stages.c`. Each is a slot of its class."""

_ALWAYS = (
    *("store.watch.changed", "store.tables.changes", "store.torn", "store.shared"),
    *("_skipping", "_ignored"),
)
_TO_BEGIN = (
    *("store.tables.unsettled", "store.unlent", "store.incomplete", "store.joints.unchecked"),
    *("events.due", "spent", "_lent", "_by_hand"),
)
_TO_END = ("events._queue", "store.watch.registry")
_GUARDS = (_ALWAYS + _TO_BEGIN, *[_ALWAYS] * 4, _ALWAYS + _TO_END)
"""For each stage, what must be empty, False or None."""

_ENTRIES = "move_bodies", "update_grid", "broad_phase", "find_contacts", "respond", "begin_step"


@functools.cache
def _place(path: str) -> tuple[int, int]:
    """The number of its holder, and where that has the slot."""
    holder, _, name = path.rpartition(".")
    return list(_HOLDERS).index(holder), slot_offset(_HOLDERS[holder], name)


def shortened(process: Callable[..., None]) -> Any:
    """What takes the place of the systems' `process`, in their class."""

    class Process(native.Process):
        """Only a tool that looks in the class's own dict meets this, and takes it for `process`."""

        __class__ = FunctionType  # type: ignore[assignment]
        __call__ = __wrapped__ = staticmethod(process)

        def __getattr__(self, name: str) -> Any:
            return getattr(process, name)

        def __repr__(self) -> str:
            return repr(process)

    Process.__doc__ = process.__doc__
    native.place_stages(
        (
            *(process, Pipeline, LOOP_CODE, vars(esper), vars(native), perf_counter),
            offset_of(World, "events.spent") + offset_of(Array, "count"),
            offset_of(World, "fault.kind"),
            MIN_DT,
            tuple(map(sys.intern, (*_ENTRIES, "_turn", "event_registry"))),
            tuple(map(_place, list(_HOLDERS)[1:])),
            tuple(map(_place, _STATE)),
            tuple(tuple(map(_place, guards)) for guards in _GUARDS),
        )
    )
    return Process()

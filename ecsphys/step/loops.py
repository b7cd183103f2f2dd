"""Finds the call of `esper.process` that runs a step, and tells whether it is over."""

import sys
from threading import get_ident
from types import FrameType

import esper

LOOP_CODE = getattr(esper.process, "__code__", None)
_LOOPS = {"process", "timed_process"}
_ESPER = vars(esper)


def loop_running(system: esper.Processor, caller: FrameType | None) -> FrameType | None:
    """The frame of the `esper.process` call that is running a system, or None if run by hand."""
    frame = caller
    while frame is not None:
        if frame.f_globals is _ESPER and frame.f_code.co_name in _LOOPS:
            direct = frame is caller or any(each is system for each in frame.f_locals.values())
            return frame if direct else None
        frame = frame.f_back
    return None


def is_running(call: FrameType, thread: int) -> bool:
    """Whether a call on some thread has yet to return or raise."""
    frame = sys._getframe(1) if thread == get_ident() else sys._current_frames().get(thread)
    while frame is not None and frame is not call:
        frame = frame.f_back
    return frame is not None

"""One thin esper processor for each stage, and the pipeline that they share."""

from .stages import (
    SYSTEMS,
    BroadPhaseSystem,
    EventSystem,
    GridUpdateSystem,
    MotionSystem,
    ResponseSystem,
    SATSystem,
)

__all__ = [
    "SYSTEMS",
    "BroadPhaseSystem",
    "EventSystem",
    "GridUpdateSystem",
    "MotionSystem",
    "ResponseSystem",
    "SATSystem",
]

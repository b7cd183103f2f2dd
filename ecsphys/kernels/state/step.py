"""How far the step has come. Written by `entries`."""

from ..base.memory import Struct, struct


@struct
class Step(Struct):
    dt: float
    last_dt: float
    moved: bool  # MotionSystem ran in this step
    responding: bool  # there is a ResponseSystem
    has_ignored: bool  # the game has ignored a hit, in this step or an earlier one
    responded: bool  # the solvers hold this step's impulses
    detected: bool  # the contacts are found, and wait for the response

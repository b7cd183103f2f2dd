"""The limit that a step or a query has passed. Written by `state`, through these functions."""

from ..base.decorators import inline
from ..base.memory import Struct, struct

NO_FAULT, TOO_FAR, TOO_FAST, TOO_MANY_PAIRS, TOO_MANY_TILES, TOO_MUCH_SPIN = range(6)


@struct
class Fault(Struct):
    kind: int
    entity: int


@inline
def report_fault(fault: Fault, kind: int, entity: int) -> None:
    fault.kind, fault.entity = kind, entity


@inline
def clear_fault(fault: Fault) -> None:
    fault.kind = NO_FAULT

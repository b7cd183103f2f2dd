"""The limit that a step or a query has passed. Written by `state`, through these functions."""

from ..base.decorators import inline, kernel
from ..base.memory import Struct, Table, struct

NO_FAULT, RUNAWAY, TOO_MANY_PAIRS, TOO_MANY_TILES = range(4)


@struct
class Fault(Struct):
    kind: int
    entity: int
    runaways: Table[int]  # the entities that would go too far, or move or spin too fast


@inline
def report_fault(fault: Fault, kind: int, entity: int) -> None:
    fault.kind, fault.entity = kind, entity


@kernel
def report_runaway(fault: Fault, entity: int) -> None:
    fault.runaways.append(entity)
    fault.kind, fault.entity = RUNAWAY, entity


@inline
def clear_fault(fault: Fault) -> None:
    fault.kind = NO_FAULT
    fault.runaways.clear()

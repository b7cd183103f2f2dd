"""How long bodies have rested, and which sleep together. Written by `sleep`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Struct, Table, Vec, struct


@struct
class Rest(Struct):
    seconds: float  # for which the body has been slow
    drift: Vec  # its recent moves, less what a slow body would have made
    swung: float  # the same of its turns, at its outline
    island: int  # while it sleeps, the lowest entity that sleeps with it
    next: Int32  # the row of the next that does, in a ring
    bears: bool  # no force moves it, and a sleeper may be touching it or joined to it
    disturbed: bool  # set while the sleepers that touch it are looked for


@struct
class RestingIsland(Struct):
    entity: int  # the lowest
    restless: bool
    falls: bool  # gravity pulls some body of it
    held: bool  # by terrain, or by a joint to something that no force moves
    floats: bool
    drifts: bool
    load: Vec  # the sum of the forces on it from gravity, fluids and fields
    weight: float


@struct
class Sleep(Struct):
    rests: Table[Rest]  # by row. It is empty, or short, until sleep needs it.
    parents: Table[Int32]  # by row, while islands are found
    islands: Table[RestingIsland]  # by the row of the root
    roused: KeyList  # rows whose islands are due to wake, each by 1 if it may keep its timers
    order: KeyList  # new sleepers, by island
    late: KeyList  # the entity and row of each body that woke after this step's motion
    found: Table[Int32]

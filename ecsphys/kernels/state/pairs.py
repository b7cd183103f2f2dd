"""The broad phase's pairs. Written by `broad`."""

from ..base.memory import Int32, Struct, Table, UInt8, struct


@struct
class Pair(Struct):
    a: Int32
    b: Int32


@struct
class Meetings(Struct):
    """Where a block of tests found that bounds meet: a byte for each test, and a bit for a lane."""

    first: Int32
    second: Int32
    bits: int


@struct
class Pairs(Struct):
    candidates: Table[Pair]
    filtered: int  # how many of them have passed the layers
    count: int  # with the pairs that became a mark on a body near terrain
    near_terrain: Table[Int32]
    current: bool  # they are those of the grid as it stands
    static: Table[Pair]  # each static shape in a static sensor
    still: Table[Pair]  # within the still layer, past the layers
    still_listed: bool  # since that layer was filled
    meetings: Table[Meetings]
    followed: Table[UInt8]  # a bit for each entry of the level being paired
    changed: Table[Int32]  # the rows marked CHANGED
    seekers: Table[Int32]
    found: Table[Int32]

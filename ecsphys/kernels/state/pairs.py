"""The broad phase's pairs. Written by `broad`."""

from ..base.memory import Int32, Struct, Table, UInt8, struct


@struct
class Pair(Struct):
    a: Int32
    b: Int32


@struct
class Meetings(Struct):
    """Where a block of tests found that bounds meet, with a bit for each test."""

    first: Int32
    second: Int32
    bits: int


@struct
class Cover(Struct):
    """How many other bodies hold the middle of one."""

    entity: int
    count: int


@struct
class Pairs(Struct):
    candidates: Table[Pair]
    filtered: int  # how many of them have passed the layers
    count: int  # all that have, with those that were dropped afterwards
    with_terrain: int  # how many of those became a mark on a body near terrain
    covers: Table[Cover]  # by row, as they were when this step's contacts were sought
    covered: Table[Int32]  # the rows that have any
    crowding: int  # the sum of the covers of the crowded
    relisted: bool  # they were too many to keep, and so were listed again
    counting: bool  # they are being listed only to be counted into the covers
    near_terrain: Table[Int32]
    near_sensors: bool  # some dynamic body is paired with a sensor
    current: bool  # they are those of the grid as it stands
    static: Table[Pair]  # each static shape in a static sensor
    still: Table[Pair]  # within the still layer, past the layers
    still_listed: bool  # since that layer was filled
    meetings: Table[Meetings]
    # The level being paired: a byte for each side of an entry, and a bit for whether it is followed
    lefts: Table[UInt8]
    bottoms: Table[UInt8]
    rights: Table[UInt8]
    tops: Table[UInt8]
    followed: Table[int]
    changed: Table[Int32]  # the rows marked CHANGED
    seekers: Table[Int32]
    found: Table[Int32]

"""The contacts of this step and the last. Written by `contacts`."""

from ..base.decorators import kernel
from ..base.keys import KeyList
from ..base.memory import Float32, Int32, Struct, Table, UInt8, Vec, struct
from .pairs import Pair

# ContactRecord.flags
REPORTED = 1 << 0  # the game sees it as a Hit
SOLID = 1 << 1  # the solver acts on it
NEAR = 1 << 2  # no overlap: reported only as the continuation of a contact
SWEPT = 1 << 3
PASSING = 1 << 4  # a swept hit that stopped nothing
STARTED_INSIDE = 1 << 5  # a passing hit that is no news if last step reported the pair
SHOVES = 1 << 6  # `normal_impulse` is what a projectile gives its target
BEGAN = 1 << 7
DEEPEST = 1 << 8  # stands for its pair
IGNORED = 1 << 9
HURT_ENTITY = 1 << 10  # this touch has dealt its damage to that side
HURT_OTHER = 1 << 11
PINCHED = 1 << 12  # a kinematic body is crushing the other, which may only not go deeper
IMPACT = 1 << 13  # a hard hit part of the way through the step, which stands for its pair
PIERCED = 1 << 14  # a projectile is passing through a body
NEWLY_PIERCED = 1 << 15  # and that counts against its `pierce`
ADRIFT = 1 << 16  # its bodies press on each other, but no terrain holds them at their height
HELD = 1 << 17  # its bodies were kept from moving into each other, so the next step must solve them
SUNK = 1 << 18  # and one turns, and they were in each other already
ECHO = 1 << 19  # it stands for its pair, and so does an earlier one between the same two bodies
REPEATS = 1 << 20  # it is solid, and so is an earlier one between the same two bodies
SPARE = 1 << 21  # another one between the same two bodies stands for it, but to the game
STRUCK = 1 << 22  # the rigid solver has given it an impulse
STOPPED = 1 << 23  # the rigid solver has pushed on its two bodies, and left them at rest together
LEANING = 1 << 24  # they touched in the last step, and still touch if the solver loads it
CHASED = 1 << 25  # they have bounced or parted, and something may bring them together again at once
STALLED = 1 << 26  # they have been held again, and haven't moved past each other at all

UNTIMED = -1.0
"""The `time` of a contact that no sweep has found."""


@struct
class ContactRecord(Struct):
    """One normal between two entities. `entity` has the lower id, and the rows are their bodies."""

    streamed = True

    entity: int
    other: int
    normal: Vec  # from other towards entity
    point: Vec
    depth: float  # what the game is told
    speed: float
    column: Int32
    tile_row: Int32
    flags: Int32
    arc_radius: Float32  # of the body's path along a concave arc, or 0
    overlap: float  # what the solver undoes; negative for a gap
    normal_impulse: float
    tangent_impulse: float
    position_impulse: float
    time: Float32  # the share of the step at which a sweep found it
    row: Int32
    other_row: Int32
    pressure_arm: Float32  # r × n of the rigid solver's normal impulse
    rolling_impulse: Float32


@struct
class PieceOverlap(Struct):
    """A piece that the probe overlaps where it stands."""

    own_part: int
    part: int
    number: int
    column: int
    tile_row: int
    point: Vec
    normal: Vec
    depth: float
    exposed: bool
    reported: bool
    done: bool  # its two parts are sure to have a hit


@struct
class Depenetration(Struct):
    """The shortest move that frees a body from the terrain."""

    row: int
    shift: Vec
    safe: Vec  # the same, or where a crushed body began the step
    rest: Vec  # of a halted body's move, from where its flight has ended
    crushed: bool


@struct
class Backing(Struct):
    """The terrain that a body touches."""

    normal: Vec  # the sum of its normals
    shift: Vec  # that frees the body from it
    rest: Vec


@struct
class CircleGap(Struct):
    normal: Vec
    depth: float
    square: float  # of the distance between the centres


@struct
class Contacts(Struct):
    fresh: Table[ContactRecord]  # as they are found, in no order
    current: Table[ContactRecord]  # by entity, then by other
    previous: Table[ContactRecord]
    held: bool  # some of `current` or `previous` may have that flag
    pair_count: int  # of the pairs that the game is told of
    # Those of sleepers with all that lies still. They are in neither of the two above.
    dormant: Table[ContactRecord]
    dormant_pairs: int
    hurtful: Table[Int32]  # those of them that may deal damage
    unsorted: bool  # a body has slept or woken since they were set apart
    sortings: int
    rehomed: KeyList  # by entity: the rows that have a new entity or body, since the latest sync
    highest: int  # of the ids in `current`, or -1 if that has yet to be found
    highest_dormant: int
    spare: Table[ContactRecord]
    as_solved: Table[ContactRecord]  # what `current` was, if late contacts have joined it since
    backings: Table[Backing]  # by row. All are zero between two steps.
    stops: Table[float]  # by row: the share of the step at which a sweep first stopped it
    depenetrations: Table[Depenetration]
    overlaps: Table[PieceOverlap]
    on_curve: bool  # the latest probe is deep in a surface whose normal turns as it sinks
    order: KeyList
    marks: Table[UInt8]
    united: KeyList  # the current contacts of unions, by their two rows
    united_before: KeyList  # and the previous ones
    close: Table[Pair]  # the candidates that a quick test hasn't ruled out
    circles: Table[Pair]  # the candidates that are two plain circles
    gaps: Table[CircleGap]  # of those
    convex: Table[Pair]  # the close ones that are tested in lanes


@kernel
def find_pair(contacts: Table[ContactRecord], first: int, second: int) -> tuple[int, int]:
    """The run of a sorted table that is between two entities."""
    entity, other, low, high = min(first, second), max(first, second), 0, len(contacts)
    while low < high:
        here = contacts[(low + high) >> 1]
        if here.entity < entity or (here.entity == entity and here.other < other):
            low = ((low + high) >> 1) + 1
        else:
            high = (low + high) >> 1
    while high < len(contacts) and (contacts[high].entity, contacts[high].other) == (entity, other):
        high += 1
    return low, high

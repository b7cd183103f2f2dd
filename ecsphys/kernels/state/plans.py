"""Where sweeps take bodies. Written by `continuous`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Struct, Table, UInt8, Vec, struct
from .character import CharacterState
from .search import SweepHit

# Plans.engagements
ENGAGED = 1  # the row has a solid contact in this step, which may turn it back
OFF_TERRAIN = 2  # and it has just left terrain


@struct
class Plan(Struct):
    """One body's sweep. Detection works it out and the response carries it out."""

    row: int
    position: Vec
    velocity: Vec
    given_position: Vec  # the row's, when the plan was made
    given_velocity: Vec
    pressed: Vec  # the sum of the normals that it ran into
    floor_velocity: Vec
    spent: bool
    walks: bool  # `state` is filled in
    rewinds: bool  # it only says where to find contacts: the rigid solver takes the whole step
    angle: float  # of a body that rotates
    given_angle: float
    state: CharacterState
    # Of a character that pushes
    push_row: int  # the body that it pushes, or -1
    push_way: Vec
    push_arms: Vec  # the least and the greatest r × way, from that body's centroid
    push_turn: float  # from that body's first angle to the one at which it is flat on the character
    push_speed: float  # that it wants that body to have along the way, relative to its floor
    stepped_on: int  # the body that a character has stepped up on to, or -1
    sunk: float  # a character's deepest overlap with a body at its side, or 0
    sunk_in: int  # that entity
    way_back: Vec
    following: Vec  # a character's stride, if a body is moving away just ahead of it
    rammed: Vec  # the velocity that a kinematic body pushes a character at
    undone: Vec  # a knock that the game has taken back from a character
    resistance: float  # the factor by which the solvers scale a character's mass
    push_force: float
    push_reach: float  # how far along the way that body's pivot is from its own when they touch
    held: Vec  # the velocity that that body has kept it from walking at
    lag: Vec  # by how much that body keeps it under its own velocity


@struct
class PairImpulse(Struct):
    """What `entity` was given by `other`."""

    entity: int
    other: int
    impulse: Vec
    row: int  # the entity's, if the rigid solver may yet take its step again. Else -1.


@struct
class Meeting(Struct):
    """Where the sweep of a fast pair has found that two dynamic bodies first touch."""

    a: Int32
    b: Int32
    part_a: Int32
    part_b: Int32
    candidate: Int32
    hard: bool  # it is fast enough to end their flights
    happens: bool  # nothing stops either body sooner
    fraction: float  # of the step
    normal: Vec  # from b towards a
    point: Vec
    speed: float
    start_overlap: float  # along the normal at the start of the step; negative for a gap


@struct
class Flight(Struct):
    """How long a body in a meeting keeps to its path."""

    ends: float  # the share of the step at which it first hits terrain or a body hard
    hits_body: bool
    stopped: bool  # it is listed among those, if any are
    slow: bool  # and is a character that has no need of a sweep but for that
    unturned: bool  # or is taken as it began, since its new angle would put it in terrain


@struct
class Plans(Struct):
    items: Table[Plan]  # the last is the one being worked out
    numbers: Table[Int32]  # by row. One is valid if that plan names the row.
    meetings: Table[Meeting]
    order: KeyList  # of the characters by entity, and then of the meetings by time
    flights: Table[Flight]  # by row, for the bodies in meetings
    scouted: Table[Int32]  # until they are all listed
    stopped: Table[Int32]  # the bodies that hit terrain hard, while characters are planned
    engagements: Table[UInt8]  # for each row
    rebounds: Table[Int32]  # last step's contacts that this step may need again
    halted: Table[Int32]  # the rows with that mark
    touch: SweepHit  # where terrain has swung into the probe
    found: Table[Int32]
    impulses: Table[PairImpulse]
    obstacle: SweepHit  # what its body is trying to get over, round, along or away from
    pushed: SweepHit  # the body that its character is pushing

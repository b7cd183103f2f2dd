"""Where sweeps take bodies. Written by `continuous`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Struct, Table, Vec, struct
from .character import CharacterState
from .search import SweepHit


@struct
class Impact(Struct):
    """Where a body meets another that moves, part of the way through the step."""

    other: int  # a row, or -1 for no impact
    fraction: float  # of the step
    normal: Vec
    arm: Vec  # from each one's pivot to the point, at that time
    other_arm: Vec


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
    impact: Impact
    angle: float  # of a body that rotates
    given_angle: float
    state: CharacterState
    # Of a character that has a push force
    push_row: int  # or -1
    push: Vec  # the impulse
    push_torque: float
    lag: Vec  # by how much that body keeps it under its own velocity


@struct
class PairImpulse(Struct):
    """What `entity` was given by `other`."""

    entity: int
    other: int
    impulse: Vec


@struct
class Flight(Struct):
    """A bullet's way to the first thing that it hits hard."""

    path: Vec  # as far as terrain lets it go
    share: float  # of the step, that the path takes
    ends: float  # the share of the step at which it hits terrain or a body
    hits_body: bool


@struct
class Plans(Struct):
    items: Table[Plan]  # the last is the one being worked out
    numbers: Table[Int32]  # by row. One is valid if that plan names the row.
    flights: Table[Flight]  # by row, for bullets
    bullets: KeyList  # by entity
    touch: SweepHit  # where terrain has swung into the probe
    found: Table[Int32]
    impulses: Table[PairImpulse]
    obstacle: SweepHit  # what its character is trying to get over, round or along
    pushed: SweepHit  # the body that its character is pushing

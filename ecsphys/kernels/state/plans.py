"""Where sweeps take bodies. Written by `continuous`."""

from ..base.memory import Struct, Table, Vec, struct
from .search import SweepHit
from .traits import CharacterState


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
    angle: float  # of a body that rotates
    given_angle: float
    state: CharacterState


@struct
class PairImpulse(Struct):
    """What `entity` was given by `other`."""

    entity: int
    other: int
    impulse: Vec


@struct
class Plans(Struct):
    items: Table[Plan]  # the last is the one being worked out
    impulses: Table[PairImpulse]
    obstacle: SweepHit  # the wall that its character is trying to step over

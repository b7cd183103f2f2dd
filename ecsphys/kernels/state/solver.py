"""The projection solver's bodies and constraints. Written by `dynamics`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Struct, Table, Vec, struct


@struct
class SolverBody(Struct):
    """Body 0 stands for all terrain."""

    velocity: Vec
    shift: Vec
    inverse_mass: float
    row: Int32
    constraints: Int32  # how many it has, not counting an isolated one


@struct
class SolverStart(Struct):
    """What a solver body was like before the solver."""

    position: Vec
    velocity: Vec
    depenetration: Vec
    safe: Vec  # the shift from which it slides to the solver's
    pushed: float  # the speed that characters give it
    crushed: bool
    looked_back: bool  # for a wall behind it


@struct
class ContactConstraint(Struct):
    """A contact between two solver bodies. The terrain's own speed is folded into the targets."""

    a: Int32
    b: Int32
    normal: Vec
    effective_mass: float
    target_speed: float  # the least speed apart along the normal
    normal_impulse: float
    overlap: float
    friction: float
    tangent_impulse: float
    target_tangent_speed: float  # what friction aims for
    tangent_speed: float  # the terrain's own, which is the aim once the bodies are in place
    position_impulse: float
    over_relaxation: float  # what early passes multiply their corrections by
    restitution_speed: float  # the target speed once the bodies are in place
    contact: Int32  # -1 for a wall that the body isn't touching
    touching: bool
    bounces: bool


@struct
class Island(Struct):
    lightest: float  # the greatest inverse mass
    heaviest: float
    mass: float
    # For `limit_energy`
    before: float
    work: float
    change: float
    drive: float
    share: float
    # For `mark_crushed`
    press: Vec  # the normal of the kinematic body that pushes it hardest
    press_impulse: float
    pinched: bool


@struct
class Unknown(Struct):
    """One impulse, while conjugate gradients work on it."""

    a: Int32
    b: Int32
    axis: Vec
    mass: float
    residual: float
    direction: float
    change: float
    below: float  # how far it may fall
    above: float
    free: bool


@struct
class Solver(Struct):
    bodies: Table[SolverBody]
    starts: Table[SolverStart]
    constrained: Table[Int32]  # the contacts that need a constraint
    constraints: Table[ContactConstraint]
    isolated: Table[ContactConstraint]  # those whose bodies have no other
    terrain: Table[ContactConstraint]  # until they are put last among the others
    joined: Table[Int32]  # the bodies in `constraints`
    island_numbers: Table[Int32]  # by body
    islands: Table[Island]
    high_ratio: KeyList  # the constraints of islands with very unlike masses, by island
    unknowns: Table[Unknown]
    responses: Table[Vec]  # by body
    aligned: Table[Int32]

"""The projection solver's bodies and constraints. Written by `dynamics`."""

from ..base.memory import Int32, Struct, Table, Vec, struct


@struct
class SolverBody(Struct):
    """Body 0 stands for all terrain."""

    velocity: Vec
    shift: Vec
    inverse_mass: float
    row: Int32
    constraints: Int32


@struct
class SolverStart(Struct):
    """What a solver body was like before the solver."""

    velocity: Vec
    depenetration: Vec
    crushed: bool
    looked_back: bool  # for a wall behind it
    light: bool  # beside a far heavier body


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
class Solver(Struct):
    bodies: Table[SolverBody]
    starts: Table[SolverStart]
    constraints: Table[ContactConstraint]
    isolated: Table[ContactConstraint]  # those whose bodies have no other
    terrain: Table[ContactConstraint]  # until they are put last among the others
    high_ratio: Table[Int32]  # the constraints of bodies far lighter than a neighbour
    high_ratio_copies: Table[ContactConstraint]
    aligned: Table[Int32]

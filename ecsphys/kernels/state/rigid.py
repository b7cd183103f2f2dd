"""The rigid solver's bodies and constraints. Written by `rigid`."""

from ..base.lanes import Lanes, VecLanes
from ..base.memory import Int32, Ref, Struct, Table, Vec, struct


@struct
class RigidBody(Struct):
    """Body 0 stands for all that is static. Shifts and turns are from where contacts were found."""

    velocity: Vec
    shift: Vec
    spin: float
    turn: float
    inverse_mass: float
    inverse_inertia: float
    kick: Vec  # what gravity and forces add to the velocity in each substep
    spin_kick: float
    centroid: Vec  # where contacts were found
    free: Vec  # the shift that frees it from the terrain there
    row: int


@struct
class ManifoldPoint(Struct):
    separation: float  # where contacts were found; negative for an overlap
    arm_a: float  # r × n, from each body's centroid
    arm_b: float
    effective_mass: float
    impulse: float  # in one substep


@struct
class Foot(Struct):
    """One of the points that a manifold's two are chosen from, as in `ClipPoint`."""

    across: float
    height: float
    separation: float


@struct
class ManifoldSeed(Struct):
    """A contact that is to have a manifold."""

    contact: Int32
    a: Int32  # its dynamic row
    b: Int32
    clipped: bool  # `first` and `second` are the two shapes' `clip`, as they stand
    normal: Vec
    first: Foot
    second: Foot


@struct
class Manifold(Struct):
    """The constraint of one contact: a normal, one or two points, and one row of friction."""

    a: Int32
    b: Int32
    count: Int32
    contact: Int32
    normal: Vec  # from b towards a
    first: ManifoldPoint
    second: ManifoldPoint
    friction: float
    tangent_arm_a: float  # r × t
    tangent_arm_b: float
    tangent_mass: float
    tangent_speed: float  # what friction aims for, which is 0 but on a conveyor
    tangent_impulse: float
    rolling_limit: float  # the rolling friction times the radius
    rolling_impulse: float
    total: Vec  # the step's normal and tangent impulses


@struct
class FourBodies(Struct):
    """The place among the bodies of each lane's. An idle lane has body 0."""

    first: Int32
    second: Int32
    third: Int32
    fourth: Int32


@struct
class PointLanes(Struct):
    """Four of `ManifoldPoint`. Where there is no such point, the mass is 0."""

    arm_a: Lanes
    arm_b: Lanes
    impulse: Lanes
    separation: Lanes
    effective_mass: Lanes


@struct
class ManifoldBatch(Struct):
    """Four manifolds of one colour. Through the substeps, their impulses are kept only here."""

    a: FourBodies
    b: FourBodies
    has_second: bool  # some lane has two points
    is_special: bool  # some lane has rolling friction or a conveyor
    padding: Vec  # with the next, so that no lanes cross a cache line
    spare: float
    normal: VecLanes
    first: PointLanes
    tangent_arm_a: Lanes
    tangent_arm_b: Lanes
    tangent_impulse: Lanes
    tangent_mass: Lanes
    friction: Lanes
    total: VecLanes
    second: PointLanes


@struct
class SpecialLanes(Struct):
    """The rest of a batch, which most have no use for. Apart, it stays out of the cache."""

    tangent_speed: Lanes
    rolling_limit: Lanes
    rolling_impulse: Lanes


@struct
class Colouring(Struct):
    """Some constraints, put in batches of four that share no body that can be pushed."""

    next_colours: Table[Int32]  # by body
    starts: Table[Int32]  # by colour
    places: Table[Int32]  # by constraint: its colour, and then its place in `order`
    order: Table[Int32]  # the constraint in each lane of each batch, or -1


@struct
class ArcManifold(Struct):
    """A manifold on a concave arc, whose normal turns as the body goes round."""

    manifold: int
    core: Vec  # from a's centroid to the vertex, or the centre of the round end, that touches
    radius: float  # of that end
    to_centre: Vec  # from there to the arc's centre
    path_radius: float
    quadrant: Vec


@struct
class BouncyManifold(Struct):
    manifold: int
    bounce: float
    resting_speed: float
    pull: float  # the closing acceleration
    sudden: bool  # it is a swept impact that is yet to happen
    shocked: bool  # it is among the springs


@struct
class ShockSpring(Struct):
    bouncy: Ref[BouncyManifold]
    second: bool  # which of its points
    compression: float
    closing: float


@struct
class Budget(Struct):
    """An island's."""

    mass: float
    energy: float  # twice the kinetic energy
    drive: float  # the speed that it may be given from outside
    most: float  # of the square root of `energy`


@struct
class Rigid(Struct):
    bodies: Table[RigidBody]
    slots: Table[Int32]  # by row. One is valid if that body names the row.
    parents: Table[Int32]  # by row while bodies are chosen, and then by body
    manifolds: Table[Manifold]
    seeds: Table[ManifoldSeed]
    to_clip: Table[Int32]  # those of the seeds that can be clipped in lanes
    on_terrain: Table[Int32]  # the contacts that wait to be listed last
    idle: Manifold  # all zeros, for a lane with none
    colouring: Colouring
    batches: Table[ManifoldBatch]
    specials: Table[SpecialLanes]  # by batch
    budgets: Table[Budget]  # by the body that is the root of each island
    feet: Table[Foot]
    arcs: Table[ArcManifold]
    bouncy: Table[BouncyManifold]
    springs: Table[ShockSpring]
    reached: Table[float]  # by body, the share of its shift that a flung one may make
    takes_all: bool  # no contact is the projection solver's, or a character's
    worst_ratio: float  # of the masses of two bodies that touch

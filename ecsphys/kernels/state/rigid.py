"""The rigid solver's bodies and constraints. Written by `rigid`."""

from ..base.keys import KeyList
from ..base.lanes import Lanes, VecLanes
from ..base.memory import Int32, Struct, Table, UInt8, Vec, struct
from .exact import System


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
    row: int
    island: Int32
    lively: bool  # it moves so far that its manifolds must follow it
    borne: bool  # terrain or a joint held it up when the step began
    calm: float  # the speed of its outline above which it is lively


@struct
class Track(Struct):
    """The rest of a rigid body, which the passes over the manifolds don't need."""

    last_shift: Vec  # at the start of the substep
    last_turn: float
    swing: float
    braced: float  # the greatest mass that one of its contacts asks it to have
    approach: Vec  # its own velocity into that contact's other body
    next: Int32  # in its island, or -1
    encounter: Int32  # with terrain, or -1
    node: Int32  # in the exact solver
    group: Int32  # of joints, that solves it exactly, or -1
    last_load: Int32  # the place of its heaviest contact with terrain in the last step, or -1
    on_terrain: bool  # detection has found some near it
    guarded: bool  # it is near terrain that it has no manifold with
    loaded: bool  # some manifold pushes it as the step ends
    joined: bool  # it is in a mechanism
    planned: bool  # its velocity is a plan's, or a joint's, and isn't half a step old


@struct
class ManifoldPoint(Struct):
    separation: float  # where contacts were found; negative for an overlap
    arm_a: float  # r × n, from each body's centroid
    arm_b: float
    effective_mass: float
    impulse: float  # in one substep
    excess: float  # overlap that `separation` leaves out, since it must give no speed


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
    a: Int32  # its rows
    b: Int32
    clipped: bool  # `first` and `second` are the two shapes' `clip`, as they stand
    normal: Vec
    first: Foot
    second: Foot


@struct
class PatchPoint(Struct):
    own: Vec  # on the probe's surface, from its origin
    other: Vec  # on the other's
    separation: float
    spare: float  # of that, which only lets a near miss go by
    own_part: Int32
    other_part: Int32
    column: Int32
    tile_row: Int32


@struct
class Patch(Struct):
    """Where the probe touches one surface, or soon may."""

    normal: Vec
    first: PatchPoint
    second: PatchPoint  # its separation is FAR if there is one point
    # What it takes over from its encounter's last manifolds
    before: Vec  # their normal
    load: float
    arm: float  # of that load
    tangent: float
    rolling: float
    row: Int32
    on_arc: bool
    rolls: bool  # it is on a curve or a corner, so any move changes its normal or its arms
    pinched: bool


@struct
class Encounter(Struct):
    """A body and all its terrain, or two bodies, whose manifolds are found again as they move."""

    a: Int32
    b: Int32  # 0 for terrain
    first: Int32  # of its manifolds, or -1
    pinned: bool  # its manifolds stay as they are where contacts were found
    leeway: float  # how far the two may move before that is done
    shift: Vec  # of a from b, when it last was
    turn_a: float
    turn_b: float
    time: float
    clearance: float  # how far they may move before they could touch at all
    ahead: float  # its manifolds are those of this many seconds later, when a hit is due
    drift: float  # how far moving terrain near the body goes in a step


@struct
class Origin(Struct):
    """The two shapes that one point of a manifold is between."""

    point: Vec
    own_part: Int32
    other_part: Int32
    column: Int32
    tile_row: Int32
    contact: Int32  # theirs, or -1


@struct
class Source(Struct):
    """Where a tracked manifold comes from."""

    first: Origin
    second: Origin
    split: bool  # those are of different shapes, so each has its share of the impulses
    lean: float  # the second's share of a hit
    speed: float  # at which the two were closing
    time: float
    faster: Int32  # the point that was closing so
    next: Int32  # in its encounter, or -1
    rolls: bool  # as in `Patch`
    taken: bool  # by a patch


@struct
class GivenImpulse(Struct):
    """What `entity` was given by `other`, through a tracked manifold."""

    entity: int
    other: int
    impulse: Vec


@struct
class Push(Struct):
    """A character's motor, which drives body a along a way relative to its floor b."""

    a: Int32
    b: Int32
    next: Int32  # of its island, or -1
    way: Vec
    arm: float  # of the middle of the face by which it pushes
    spread: float  # half of that face's width, or 0 if the body can't turn
    spin: float  # that would lay the body flat on that face
    speed: float
    mass: float
    most: float  # of the impulse of one substep
    impulse: float
    levelling: float  # the part of it that is moved from that middle to an end of the face
    owned: bool  # as a manifold may be


@struct
class Manifold(Struct):
    """The constraint of one surface: a normal, one or two points, and one row of friction."""

    a: Int32
    b: Int32
    count: Int32  # 0 once it is retired
    contact: Int32  # or -1, if detection found none
    next: Int32  # in its island, or -1
    next_owned: Int32  # in its group
    owned: bool  # a group of joints solves it, and it has no lane
    tracked: bool  # it belongs to an encounter, and has a `Source`
    normal: Vec  # from b towards a
    first: ManifoldPoint
    second: ManifoldPoint
    flat: float  # a gap or an overlap that is smaller than this is rounding
    coupling: float  # how much a unit impulse at one point speeds up the other
    bounce: float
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
    is_open: bool  # its manifolds have its impulses, and are being changed
    padding: Vec  # with the next, so that no lanes cross a cache line
    spare: float
    normal: VecLanes
    first: PointLanes
    tangent_arm_a: Lanes
    tangent_arm_b: Lanes
    tangent_impulse: Lanes
    tangent_mass: Lanes
    friction: Lanes
    flat: Lanes
    total: VecLanes
    second: PointLanes
    coupling: Lanes
    coupled: Lanes  # 1 / (1 - c1 c2), with c the coupling times a point's mass, or 0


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
    places: Table[Int32]  # by constraint: its colour, and then its place in `order`, or -1
    order: Table[Int32]  # the constraint in each lane of each batch, or -1


@struct
class RigidIsland(Struct):
    """Bodies that touch or are joined. Terrain joins nothing."""

    first_body: Int32
    first_manifold: Int32
    first_push: Int32  # of those that act on no other island
    bodies: Int32
    pairs: Int32  # of its bodies, that have a seed
    intricate: Int32  # and that have an encounter from the start
    swift: Int32  # its bodies that go further than a slow move
    mass: float
    lightest: float  # the greatest inverse mass
    heaviest: float
    margin: float  # the least of its shapes'
    pushed: float  # the greatest speed at which a character pushes one of its bodies
    jointed: bool
    anchored: bool  # a joint ties it to something that it can't move
    whole: bool  # one group of joints solves all of it
    pieces: Int32  # its mechanisms, and its bodies that have no joint
    mechanisms: Int32
    group: Int32
    small: bool  # the exact solver can afford it
    uneven: bool  # its masses are very unlike
    wedged: bool  # a small one has a load that is far more than its weight
    bouncy: bool
    grounded: bool  # it has a manifold with terrain
    elastic: bool  # no manifold can take or add energy
    passive: bool  # no manifold, joint or push can add any
    pinched: bool
    freed: bool  # terrain has just moved one of its bodies
    lively: bool
    lands: bool  # it began the step with a body in flight, or about to knock on something
    mended: bool  # by the exact solver, in the latest half of a substep
    overlapped: bool
    parts: bool  # some manifold has an excess
    borne: bool  # terrain or a joint holds it up as the step ends
    presses: bool  # a body that is always rigid presses on another then
    # Its budget of energy
    drive: float  # the speed that it may be given from outside
    most: float  # of the square root of twice its kinetic energy
    kept: float  # the kinetic and potential energy that it began with


@struct
class Rigid(Struct):
    bodies: Table[RigidBody]
    tracks: Table[Track]  # by body
    slots: Table[Int32]  # by row. One is valid if that body names the row.
    parents: Table[Int32]  # by row while bodies are chosen, and then by body
    wanted: Table[UInt8]  # by row, for the root of each island that is this solver's
    islands: Table[RigidIsland]  # island 0 has the bodies that nothing pushes
    watched: Table[Int32]  # the islands that are small or bouncy
    budgeted: Table[Int32]  # the islands whose energy is limited
    lively: Table[Int32]  # the bodies
    manifolds: Table[Manifold]
    sources: Table[Source]  # by manifold
    seeds: Table[ManifoldSeed]
    to_clip: Table[Int32]  # those of the seeds that can be clipped in lanes
    intricate: Table[Int32]  # the contacts that get their manifolds from an encounter
    intricate_pairs: Table[Int32]  # the first of those for each pair of dynamic bodies
    encounters: Table[Encounter]
    patches: Table[Patch]
    ends: Table[PatchPoint]  # of the patches of one surface
    pushes: Table[Push]
    found: Table[Int32]
    drivers: KeyList  # the kinematic bodies near one that is being guarded
    impulses: Table[GivenImpulse]
    idle: Manifold  # all zeros, for a lane with none
    colouring: Colouring
    batches: Table[ManifoldBatch]
    specials: Table[SpecialLanes]  # by batch
    opened: Table[Int32]  # the batches that are open
    system: System
    substeps: int
    h: float  # the length of one
    time: float  # the share of the step that has passed
    batched: bool
    takes_all: bool  # no contact is the projection solver's, or a character's
    worst_ratio: float  # of the masses of two bodies that touch, but on no small island

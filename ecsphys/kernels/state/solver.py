"""The projection solver's bodies and constraints. Written by `dynamics`."""

from ..base.keys import KeyList
from ..base.lanes import Lanes, VecLanes
from ..base.memory import Float32, Int32, Struct, Table, UInt8, Vec, struct
from .pairs import Pair
from .rigid import Colouring, FourBodies


@struct
class SolverBody(Struct):
    """Body 0 stands for all terrain."""

    velocity: Vec
    shift: Vec
    inverse_mass: float
    margin: float  # of its shape
    slow_move: float
    row: Int32
    constraints: Int32  # how many it has, not counting an isolated one


@struct
class SolverStart(Struct):
    """What a solver body was like before the solver."""

    position: Vec
    velocity: Vec
    depenetration: Vec
    safe: Vec  # the shift from which it slides to the solver's
    braced: float  # the greatest mass that one of its contacts asks it to have
    approach: Vec  # its own velocity into that contact's other body
    pushed: float  # the speed that characters give it
    crushed: bool
    listed: bool  # among the joined
    borne: bool  # it is held up, while its island's bounces are balanced
    looked_back: bool  # for a wall behind it


@struct
class ContactConstraint(Struct):
    """A contact between two solver bodies. The terrain's own speed is folded into the targets."""

    streamed = True

    a: Int32
    b: Int32
    normal: Vec
    effective_mass: float
    target_speed: float  # the least speed apart along the normal
    normal_impulse: float
    most: float  # of that impulse. Only a character's push has a limit.
    overlap: float
    friction: float
    tangent_impulse: float
    target_tangent_speed: float  # what friction aims for
    tangent_speed: float  # the terrain's own, which is the aim once the bodies are in place
    position_impulse: float
    over_relaxation: Float32  # what early passes multiply their corrections by
    rounding: Float32  # a smaller impulse is no load
    restitution_speed: float  # the target speed once the bodies are in place
    contact: Int32  # -1 for a push or a wall behind, or -2 less the place of its late contact
    touching: bool
    bounces: bool
    elastic: bool


@struct
class ConstraintBatch(Struct):
    """Four constraints that share no body but terrain, during the passes over velocities."""

    a: FourBodies
    b: FourBodies
    normal: VecLanes
    mass: Lanes
    over_relaxation: Lanes
    target: Lanes
    impulse: Lanes
    most: Lanes
    grips: bool  # some lane has friction. If none has, the rest is unset.
    friction: Lanes
    tangent_target: Lanes
    tangent_impulse: Lanes


@struct
class Face(Struct):
    """Of two circles, as it was when they met."""

    normal: Vec
    overlap: float


@struct
class Island(Struct):
    lightest: float  # the greatest inverse mass
    heaviest: float
    mass: float
    bodies: int
    error: float  # that the passes have left
    speed: float  # the most that one of its impulses gives
    struck: bool  # it has a hard hit
    lively: bool  # it moves so fast that its old loads say little
    settles: bool  # a contact with friction has begun to bear a load
    spare: int  # its constraints less its bodies
    grounded: bool
    last_pass: int  # of the settling passes, that it needs so far
    solved: bool  # exactly, in the latest round
    # For `limit_energy`
    before: float
    work: float
    change: float
    drive: float
    ram: float  # what terrain that moves may add to that
    surface_work: float  # that it does
    share: float
    # For `balance_bounces`
    rebound: float  # the least bounce of those that `limit_energy` has cancelled, or FAR
    rise: float  # the potential energy that the solver's shifts have added
    loss: float  # the kinetic energy that restitution takes
    bounces: bool
    elastic: bool
    # For `ease_crowds`
    squeeze: float  # the sum of its overlaps, less what a jam has
    walls: int  # its constraints with terrain
    opening: Vec  # the sum of their normals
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
class Stray(Struct):
    """A body that has left the path along which its pairs were tested."""

    move: Vec  # as it stands
    swung: float
    reach: float  # the longer of its travel and its distance from that path's end
    share: float  # of its motion that it may keep
    debt: float  # the energy of the height that it has been given, and hasn't paid for
    substeps: Int32  # that it has left, if it is in a group of joints
    round: Int32  # the latest in which its pairs are swept
    shove: Int32  # its place among the shoves, or 0
    island: Int32  # in the projection solver, or 0
    first_pair: Int32  # the place of the first of its neighbours, or -1
    met_by: Int32  # a row that has it among its neighbours
    has_searched: bool  # for those, with the proxy that it has now
    is_sunk: bool  # it began the step deep in another
    listed: bool
    is_due: bool  # it is to be moved after this round
    was_held: bool  # in the last step, if it is the first body of a group
    is_stuck: bool  # and that group can't keep even one substep
    is_turned: bool  # back, with such a group
    pairs: Int32  # how many of its pairs are held, once holding is over
    stuck: Int32  # and were held in the last step too


@struct
class Tally(Struct):
    """Of an island's strays."""

    far: Int32  # those that have gone further than a slow move
    sunk: Int32


@struct
class Neighbours(Struct):
    """Two bodies that holding may have to keep apart."""

    a: Int32
    b: Int32
    next_of_a: Int32  # in the list of each, or -1
    next_of_b: Int32
    depth: float  # when the step began, or FAR until that is needed
    room: float  # by which they may close along the axis with no need for a sweep
    axis: Vec  # of that depth, from b towards a. It is zero if their pieces have several.


@struct
class Drive(Struct):
    """What is behind a body that has been shoved."""

    mass: float  # or FAR for terrain
    pace: float  # how far that mass travels in the step
    ram: Vec  # the velocity of that terrain
    takes_up: bool  # the body takes that velocity up, since it doesn't bounce off what shoves it


@struct
class Shove(Struct):
    """What a stray is asked to give way by."""

    up: Vec  # the most that this round asks, on each axis
    down: Vec
    drive: Drive
    next: Drive  # once this round's shove is made
    blocked: bool  # it has been shoved, and something has stopped it


@struct
class Knot(Struct):
    """Bodies that have stalled on each other. Only its root has the sums."""

    centre: Vec  # of mass
    velocity: Vec
    mass: float
    inertia: float
    angular_momentum: float
    listed: bool  # this body
    turns: bool  # all of its bodies rotate
    elastic: bool
    is_due: bool  # to be freed


@struct
class Account(Struct):
    """A body's energy through the response. The root of a group also has the group's sums."""

    position: Vec  # before the response
    velocity: Vec
    momentum: Vec
    spin: float
    on_floor: bool
    slid: float  # on a slope, the energy that the slope bore of its fall, for each unit of mass
    slides: float  # and that it bears now
    has_landed: bool  # this body has come to rest in the step
    hops: bool  # and has been sent up again
    landed: float  # the mass of those that have
    mass: float
    gain: float
    kinetic: float
    before: float  # the kinetic energy that it had
    listed: bool
    bodies: Int32
    exempt: bool  # something may add energy
    lossy: bool  # or take it
    lifted: bool  # by holding, or by a corner
    grounded: bool  # terrain may have pushed it along gravity
    walled: bool  # or across


@struct
class Solver(Struct):
    bodies: Table[SolverBody]
    starts: Table[SolverStart]
    constrained: Table[Int32]  # the contacts that need a constraint
    circles: Table[Int32]  # those of them that are between two circles
    faces: Table[Face]  # of those, by contact
    constraints: Table[ContactConstraint]
    isolated: Table[ContactConstraint]  # those whose bodies have no other
    terrain: Table[ContactConstraint]  # until they are put last among the others
    colouring: Colouring
    batches: Table[ConstraintBatch]
    idle: ContactConstraint  # for a spare lane
    near_walls: Table[UInt8]  # by body: whether it may have a wall behind it
    joined: Table[Int32]  # the bodies in `constraints`
    island_numbers: Table[Int32]  # by body
    islands: Table[Island]
    unsolved: KeyList  # the constraints of the islands that passes can't solve, by island
    unknowns: Table[Unknown]
    nodes: Table[Int32]  # by body, in the exact solver
    responses: Table[Vec]  # by body, and later the impulses of the pairs that are stuck
    aligned: Table[Int32]
    pushes: Table[ContactConstraint]  # until they are put last among the others
    strays: Table[Stray]  # by row. None is listed between two steps.
    strayed: Table[Int32]  # the listed rows
    tallies: Table[Tally]  # by island, of either solver
    any_churns: bool
    near: Table[Pair]  # each stray with all that its first search has found
    neighbours: Table[Neighbours]
    shoves: Table[Shove]
    round: int  # of holding
    suspects: Table[Int32]  # those whose pairs are to be swept
    held: Table[Int32]  # those that the latest round has cut short, or shoved
    found: Table[Int32]
    stopped: Table[Int32]  # the contacts of the pairs that were held
    stalled: Table[Int32]  # those that haven't moved past each other at all
    knots: Table[Knot]  # by row
    may_gain: bool  # some constraint has a bounce of 1 and no friction, or has clipped a corner
    accounts: Table[Account]  # by row
    parents: Table[Int32]  # by row, of the knots, and then of the groups that share their energy

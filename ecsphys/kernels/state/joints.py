"""Joints and their constraints. Written by `rigid`, and by Python between entries."""

from ..base.keys import KeyList
from ..base.lanes import Lanes, VecLanes
from ..base.memory import Int32, Ref, Struct, Table, Vec, struct
from .exact import Layout
from .rigid import Colouring, FourBodies

# JointRecord.kind
REVOLUTE, PRISMATIC, DISTANCE, WELD, WHEEL, GEAR, TARGET, PULLEY, MOTORISED, ANGLE = range(10)

# AxisConstraint.roles
LOCKED = 1 << 0
SPRUNG = 1 << 1
DRIVEN = 1 << 2
LIMITED = 1 << 3
WINDS = 1 << 4  # its motor winds a rope, and so can only pull
PAIRED = 1 << 5  # it is one of two at right angles, whose one cap is on the sum of their forces
STOP = 1 << 6  # its limit is an extra one, whose force is kept where a lock's would be
ANGULAR = 1 << 7


@struct
class JointRecord(Struct):
    """A joint, which owns this. A cap or a limit that isn't set is infinite."""

    kind: int
    a: int  # an entity, or -1 for the world
    b: int
    collide: bool
    limited: bool
    has_motor: bool
    has_spring: bool
    framed: bool  # it has taken effect
    broken: bool
    stirred: bool  # a setting has changed, so its ends must wake
    # Where it is fixed, in each end's own frame
    local_a: Vec
    local_b: Vec
    local_axis: Vec
    rest_angle: float
    break_force: float
    break_torque: float
    motor_lag: float  # the slack that a winch has paid out
    last_length: float  # what the game had set in the last step, or 0
    last_change: float  # the latest that it has made to that
    unchanged: float  # the seconds since then
    # What it bore in the last substep, as forces
    point_force: Vec
    first_lock: float
    second_lock: float
    spring_force: float
    motor_force: float
    lower_force: float
    upper_force: float
    # The `swerve` of its point and of its first two axes, as accelerations
    point_swerve: Vec
    axis_swerves: Vec
    # What it did to b, as a mean over the last step
    reaction: Vec
    torque: float
    # Settings
    lower: float
    upper: float
    motor_speed: float
    motor_cap: float
    hertz: float
    damping: float
    rest: float
    spring_cap: float
    length: float
    ratio: float
    target: Vec  # or the velocity that a `MotorJoint` drives at
    target_cap: float  # or -1 for one that follows from the mass
    # In the world, as they were given
    anchor_a: Vec
    anchor_b: Vec
    axis: Vec
    ground_a: Vec
    ground_b: Vec


@struct
class JointEnds(Struct):
    """How a joint's ends stand where contacts were found. A fixed end's pivot is its anchor."""

    a: Int32  # among the rigid bodies
    b: Int32
    arm_a: Vec  # from the pivot to the anchor
    arm_b: Vec
    between: Vec  # from a's pivot to b's
    scale: float  # of the larger end's tolerances


@struct
class PointBatch(Struct):
    """Four points of a mesh, of one colour. Through the substeps, their impulses are only here."""

    a: FourBodies
    b: FourBodies
    impulse: VecLanes
    # Of this substep
    arm_a: VecLanes
    arm_b: VecLanes
    mass: VecLanes  # the diagonal of the effective mass
    coupled_mass: Lanes  # and the rest of it
    gap: VecLanes
    # As in `JointEnds`
    reach: Lanes
    first_arm_a: VecLanes
    first_arm_b: VecLanes
    between: VecLanes
    total: VecLanes


@struct
class AxisConstraint(Struct):
    """One coordinate of a joint, with the fields of a `Jacobian`, and an impulse for each role."""

    along_a: Lanes
    along_b: Lanes
    couple: float
    value: float
    a: Int32
    b: Int32
    record: Ref[JointRecord]
    roles: int
    reach: float  # the most of an error that is corrected at once
    effective_mass: float
    rate: float  # of its value, when it was last aimed
    swerve: float  # the part of that rate that has come of the axis's own turning
    # What its roles ask for
    rest: float  # where its lock or its spring holds it
    least: float
    most: float
    reel: float  # the speed at which the game is moving its lock or its upper limit
    speed: float
    cap: float  # of its motor's impulse, or of its spring's if it is `PAIRED`
    goal: float  # the length that a winch has paid out
    # Impulses
    lock: float
    spring: float
    motor: float
    lower: float
    upper: float
    total: Vec
    total_couple: float


@struct
class JointConstraint(Struct):
    """A joint that acts in this step: a point that holds two anchors together, and some axes."""

    ends: JointEnds
    kind: Int32
    first_axis: Int32
    axes: Int32
    next: Int32  # in its group, or -1
    has_point: bool
    in_mesh: bool
    # As it was last aimed
    arm_a: Vec
    arm_b: Vec
    gap: Vec  # from a's anchor to b's
    levers: Vec  # the lengths of the two arms on which its force acts
    # Of its point
    impulse: Vec
    total: Vec
    swerve: Vec
    load: float  # the size of all its impulse
    record: Ref[JointRecord]
    size: float  # the square of a length that is typical of its ends
    angle: float
    axis: Vec


@struct
class Member(Struct):
    """What joints need to know of a rigid body."""

    turn: Vec  # the cosine and sine of the body's
    spin: float  # when its joints were last aimed
    strain: float  # h Σ λ r, of the impulses λ on its arms r
    usual_strain: float  # the same of the last step's mean forces
    loose: float  # the share of its strain that counts in flight, when one joint can move it too
    joints: Int32
    mechanism: Int32  # the group that its joints make, or -1
    next: Int32  # in the group that solves it, or -1
    next_joined: Int32  # in its mechanism, or -1
    place: Int32  # among the bodies that leave a trail


@struct
class Footprint(Struct):
    shift: Vec
    velocity: Vec
    turn: float
    spin: float
    is_open: bool  # its group was


@struct
class Group(Struct):
    """Bodies that are solved together: a mechanism, or several and the bodies that they touch."""

    first_body: Int32
    first_joint: Int32
    last_joint: Int32
    first_manifold: Int32
    bodies: Int32
    joints: Int32
    layout: Layout
    signature: int  # a hash of which bodies its joints join
    margin: float  # the least of its shapes'
    error: float  # the worst of its joints', when the step began or, if less, since
    is_open: bool  # its latest placing has left a new error
    anchored: bool  # a joint can bear its weight
    began_open: bool  # a joint had an error when the step began, as when a game moves a pivot
    elastic: bool  # its joints only lock, and its shapes have a bounce of 1 and no friction
    passive: bool  # its joints can add no energy
    borne: bool  # it was held up when the step began
    struck: bool  # in this substep
    is_mesh: bool  # it is too large to factorise
    is_whole: bool  # it is all of an island, and has all of that island's manifolds


@struct
class Joints(Struct):
    constraints: Table[JointConstraint]
    axes: Table[AxisConstraint]
    members: Table[Member]  # by rigid body
    groups: Table[Group]  # first the mechanisms
    mechanisms: int
    end_count: int  # the joints' ends are the first of the rigid bodies
    solved: Table[Int32]  # the groups that the exact solver takes
    trailed: Table[Int32]  # their bodies
    trail: Table[Footprint]  # by substep, and then by those
    meshes: Table[int]  # the signatures of those that it can't take
    last_meshes: Table[int]
    # Of meshes
    points: Table[Int32]  # the constraints that have one, in the order of their colours
    aimed: Table[Int32]  # the constraints that have axes
    mesh_axes: Table[Int32]
    idle: JointConstraint  # all zeros, for a lane with no point
    colouring: Colouring
    batches: Table[PointBatch]
    colours: Table[int]  # by body, a bit for each that its points have
    order: KeyList
    broken: Table[int]  # the entities whose joints broke in this step

"""Joints and their constraints. Written by `rigid`, and by Python between entries."""

from ..base.keys import KeyList
from ..base.lanes import Lanes, VecLanes
from ..base.memory import Int32, Ref, Struct, Table, Vec, struct
from .rigid import Colouring, FourBodies

# JointRecord.kind
REVOLUTE, PRISMATIC, DISTANCE, WELD, WHEEL, GEAR, TARGET = range(7)

# AxisConstraint.roles
LOCKED = 1 << 0
SPRUNG = 1 << 1
DRIVEN = 1 << 2
LIMITED = 1 << 3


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
    motor_lag: float  # how far it is behind where its motor would have it
    # What it bore in the last substep, as forces, for the warm start
    point_force: Vec
    first_lock: float
    second_lock: float
    spring_force: float
    motor_force: float
    lower_force: float
    upper_force: float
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
    target: Vec
    target_cap: float
    # In the world, as it was made
    anchor_a: Vec
    anchor_b: Vec
    axis: Vec


@struct
class JointEnds(Struct):
    """How a joint's ends stand where contacts were found. A fixed end's pivot is its anchor."""

    a: Int32  # among the rigid bodies
    b: Int32
    arm_a: Vec  # from the pivot to the anchor
    arm_b: Vec
    between: Vec  # from a's pivot to b's
    reach: float  # the most of an error that is corrected at once


@struct
class PointConstraint(Struct):
    """Holds two anchors together."""

    constraint: Int32  # the `JointConstraint` that it is part of
    place: Int32  # its lane, counted through all the batches
    impulse: Vec
    total: Vec


@struct
class PointBatch(Struct):
    """Four points of one colour. Through the substeps, their impulses are kept only here."""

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

    a: Int32
    b: Int32
    record: Ref[JointRecord]
    roles: int
    rest: float  # where its lock or its spring holds it
    reach: float
    direction: Vec
    arm_a: float
    arm_b: float
    couple: float
    value: float
    effective_mass: float
    lock: float
    spring: float
    motor: float
    goal: float  # where the motor would have it, once that is known
    has_goal: bool
    lower: float
    upper: float
    total: Vec
    total_couple: float


@struct
class JointConstraint(Struct):
    """A joint that acts in this step: a point, some axes, or both."""

    record: Ref[JointRecord]
    point: Int32  # -1 for none
    first_axis: Int32
    axes: Int32
    kind: Int32
    ends: JointEnds
    angle: float
    axis: Vec


@struct
class Joints(Struct):
    constraints: Table[JointConstraint]
    points: Table[PointConstraint]
    targets: Table[PointConstraint]
    idle: JointEnds  # all zeros, for a lane with no point
    colouring: Colouring  # of the points
    batches: Table[PointBatch]  # those of the points, and then one for each target
    point_batches: int
    axes: Table[AxisConstraint]
    aimed: Table[Int32]  # the constraints that have axes
    turns: Table[Vec]  # the cosine and sine of each end's turn. Ends are the first rigid bodies.
    strains: Table[float]  # by end
    colours: Table[int]  # by row, a bit for each that its joints have
    order: KeyList
    broken: Table[int]  # the entities whose joints broke in this step

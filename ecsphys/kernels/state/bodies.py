"""One row for each entity. Written by `dynamics`, and by Python between entries."""

from ..base.memory import Array, Int32, Ref, Struct, Table, UInt8, Vec, struct
from .shapes import ShapeRecord
from .traits import Traits

# Row.flags. A row that collides has exactly one of the first five, its role.
STATIC = 1 << 0
KINEMATIC = 1 << 1
DYNAMIC = 1 << 2
SENSOR = 1 << 3
PROJECTILE = 1 << 4
TERRAIN = STATIC | KINEMATIC
SOLIDS = TERRAIN | DYNAMIC
ROLES = SOLIDS | SENSOR | PROJECTILE
MOVES = 1 << 5  # has a Body
FALLS = 1 << 6  # has a Body that isn't kinematic
TUNED = 1 << 7  # has spin, drag or a gravity scale, so motion must read its details
WALKS = 1 << 8
HURTS = 1 << 9
ALIGNS = 1 << 10
VOID = 1 << 11  # deleted or teleported since its contacts were found
ROTATES = 1 << 12
FORCED = 1 << 13  # has a force, a torque or a drag on its spin
ASLEEP = 1 << 14
BULLET = 1 << 15
JOINTED = 1 << 16  # it was the end of a joint when the step began
KIN = 1 << 17  # it has a parent or a child
CARRIED = 1 << 18  # it is a child whose root has a Body
PART = 1 << 19  # and its shape is in its root's, so it has no role
FOLLOWS = 1 << 20  # or else it has a role and moves, with no Body of its own
UNITED = 1 << 21  # its shape is a `Union`
STEERED = 1 << 22  # it has a cap on its speed, or a place to be at the end of the step
IMMERSED = 1 << 23  # a fluid or a force field acts on it in this step
RIGID = ROTATES | BULLET | JOINTED  # a dynamic body with any of these is always the rigid solver's
FIRM = JOINTED | WALKS | ASLEEP  # and one with any of these is never shoved

# Detail.given
HAS_CENTER = 1 << 0
HAS_GOAL = 1 << 1
HAS_GOAL_ANGLE = 1 << 2
GOALS = HAS_GOAL | HAS_GOAL_ANGLE
USED = 2
"""Those two are shifted by this once a step's motion has used them."""
HAS_HAD_PARTS = 1 << 5


@struct
class Row(Struct):
    """All that a plain contact needs of an entity, in one cache line."""

    position: Vec
    velocity: Vec
    entity: int  # -1 in a free row
    mass: float  # with its children's
    shape: Ref[ShapeRecord]
    flags: Int32
    slot: Int32  # its place among the solver's bodies, or 0


@struct
class Start(Struct):
    """Where a row's motion began in this step, had it its present angle then."""

    position: Vec


@struct
class Detail(Struct):
    """The rest of an entity. A field of `Transform` or `Body` has the same name here.

    What a collision or a spin needs is in the first cache line.
    """

    angle: float
    turn: Vec  # the angle's cosine and sine
    turned: float  # by this step's motion, if it rotates
    spin: float
    gravity_scale: float
    drag: float
    has_shape: bool
    has_body: bool
    kinematic: bool
    align: bool
    rotates: bool
    bullet: bool
    can_sleep: bool
    given: UInt8  # which of the values below are set
    inertia: float  # 0 to work it out
    spin_drag: float
    force_x: float  # through the next step
    force_y: float
    torque: float
    used_force: Vec  # by this step's motion
    used_torque: float
    mass: float  # without its children's
    density: float  # or 0
    max_speed: float  # or 0
    center_x: float
    center_y: float
    goal_x: float
    goal_y: float
    goal_angle: float


@struct
class RowRecord(Struct):
    """A whole row, on its way in from Python or out to it.

    A `Transform` that is in no world holds the bytes from `position` to `detail.angle`, and a
    `Body` holds those after them. So Python only joins and slices bytes.
    """

    row: int
    entity: int  # -1 frees the row
    shape: Ref[ShapeRecord]
    has_shape: bool
    has_body: bool
    keeps_flight: bool  # its Projectile is the one that it had
    traits: Traits
    position: Vec
    detail: Detail
    velocity: Vec


@struct
class SavedRow(Struct):
    """All that a snapshot holds of a row."""

    record: RowRecord
    seconds: float  # for which its body has rested
    drift: Vec
    swung: float
    island: int  # -1 for a body that is awake


@struct
class Bodies(Struct):
    rows: Array[Row]
    starts: Array[Start]
    details: Array[Detail]
    places: Array[Int32]  # of each row in `movers`, `sleepers` or `static_sensors`
    traits: Array[Traits]
    movers: Table[Int32]  # the rows with a Body that is awake
    sleepers: Table[Int32]
    static_sensors: Table[Int32]
    forced: Table[Int32]  # the rows whose forces this step has used
    capped: Table[Int32]  # those that have a `max_speed`, as this step's motion found them
    jointed: Table[Int32]
    changes: Table[int]  # `Inputs.changes`, and all else that they concern
    voided: Table[Int32]

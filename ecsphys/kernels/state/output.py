"""The answers that Python reads. Written by `entries`."""

from ..base.keys import KeyList
from ..base.memory import Array, Int32, Struct, Table, UInt8, Vec, struct
from .bodies import RowRecord, SavedRow
from .contacts import ContactRecord
from .plans import PairImpulse


@struct
class CastResult(Struct):
    entity: int  # -1 for a miss
    distance: float
    point: Vec
    normal: Vec
    column: Int32
    tile_row: Int32


@struct
class Blasted(Struct):
    row: int
    velocity: Vec
    spin: float


@struct
class Cell(Struct):
    column: int
    row: int
    size: float


@struct
class Pose(Struct):
    position: Vec
    angle: float


@struct
class BodyColumns(Struct):
    """Lent by Python for one call, with room for each picked body."""

    entities: Array[int]
    positions: Array[Vec]
    velocities: Array[Vec]
    angles: Array[float]
    spins: Array[float]
    masses: Array[float]
    asleep: Array[UInt8]


@struct
class Lookup(Struct):
    """Lent by Python for one call."""

    entities: Array[int]
    rows: Array[int]  # one for each of those, or -1


@struct
class MotorSpeeds(Struct):
    """Lent by Python for one call."""

    entities: Array[int]
    speeds: Array[float]


@struct
class JointPose(Struct):
    anchor_a: Vec
    anchor_b: Vec
    axis: Vec
    lower: float
    upper: float
    value: float  # its angle, its translation or its length
    speed: float
    acts: bool


@struct
class Output(Struct):
    records: Table[RowRecord]
    saved: Table[SavedRow]
    changes: Table[int]  # what a restore has written, in the form of `Inputs.changes`
    kept: Table[ContactRecord]  # the contacts from before a restore of some entities
    contacts: Table[ContactRecord]
    by_entity: KeyList  # both sides of each reported contact
    indexed: bool  # `by_entity` is up to date
    dormant_by_entity: KeyList
    indexed_sorting: int  # the `Contacts.sortings` that it is of
    impulses: Table[PairImpulse]
    impulse_index: KeyList  # by the low bits of the two ids
    picked_impulses: Table[Vec]  # for each of `contacts`
    impulses_listed: bool
    entities: Table[int]
    casts: Table[CastResult]
    rays: Array[CastResult]  # lent by Python, with room for each ray
    blasted: Table[Blasted]
    cells: Table[Cell]
    poses: Table[Pose]  # by row
    by_time: KeyList
    order: KeyList  # each row in use, by its entity
    bodies: Table[int]  # the rows that a bulk read has picked
    joints: Table[JointPose]

"""The arrays that are the arguments of an entry. Python points these at arrays of its own."""

from ..base.memory import Array, Int32, Ref, Struct, Vec, struct
from .bodies import RowRecord, SavedRow
from .contacts import ContactRecord
from .joints import JointRecord
from .media import Medium

THE_WORLD, LOST = -1, -2
"""In place of the row of a joint's end."""


@struct
class EntityPair(Struct):
    entity: int
    other: int


@struct
class Adjustment(Struct):
    """One pair's material for this step. A value that is infinite is left as it is."""

    friction: float
    bounce: float
    surface_speed: float


@struct
class JointLink(Struct):
    record: Ref[JointRecord]
    entity: int
    row_a: Int32  # of the ends' roots
    row_b: Int32
    end_a: Int32  # of the ends themselves
    end_b: Int32
    waits: bool  # it or an end is disabled, so a `LOST` end doesn't break it


@struct
class Inputs(Struct):
    changes: Array[int]  # twice a row, plus one if it was teleported, made or emptied
    records: Array[RowRecord]  # to be written
    wanted_rows: Array[int]  # to be read
    ignored: Array[EntityPair]  # roots, sorted
    adjusted: Array[EntityPair]  # sorted
    adjustments: Array[Adjustment]  # one for each of those
    excluded: Array[int]  # the roots of the families that a query leaves out
    ray_starts: Array[Vec]
    ray_ends: Array[Vec]
    restored: Array[ContactRecord]
    saved: Array[SavedRow]  # by entity
    # These stay set between entries.
    media: Array[Medium]  # by entity
    joints: Array[JointLink]  # by entity, then by kind
    # Each joint is listed under the lesser of its two rows, in the order of the greater.
    joined_from: Array[int]  # by row: the place of its first in these two
    joined_to: Array[int]  # the greater row
    joined_by: Array[int]  # the joint

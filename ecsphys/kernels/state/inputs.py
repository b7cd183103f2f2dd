"""The arrays that are the arguments of an entry. Written by Python, which lends them."""

from ..base.memory import Array, Struct, Vec, struct
from .contacts import ContactRecord


@struct
class EntityPair(Struct):
    entity: int
    other: int


@struct
class SavedRest(Struct):
    row: int
    seconds: float
    island: int  # -1 for a body that is awake


@struct
class Inputs(Struct):
    changes: Array[int]  # twice a row, plus one if it was teleported, made or emptied
    ignored: Array[EntityPair]  # sorted
    excluded: Array[int]  # the entities that a query leaves out
    ray_starts: Array[Vec]
    ray_ends: Array[Vec]
    restored: Array[ContactRecord]
    rests: Array[SavedRest]

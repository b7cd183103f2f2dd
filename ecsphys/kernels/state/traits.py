"""The records of the rarer components. Written by `dynamics`, and by Python between entries."""

from ..base.memory import Array, Ref, Struct, struct
from .character import CharacterRecord


@struct
class HealthRecord(Struct):
    points: float


@struct
class DamageRecord(Struct):
    base: float
    per_depth: float
    per_speed: float
    min_depth: float
    min_speed: float
    mask: int
    repeat: bool
    per_second: float
    once: bool
    victims: Array[int]  # the ids of the roots that it has hurt, in order. Python adds to them.


@struct
class ProjectileRecord(Struct):
    owner: int  # -1 for none
    delete_on_hit: bool
    pierce: int
    lifetime: float  # infinite for none
    sensor_mask: int


@struct
class Traits(Struct):
    """The rarer components of one entity. Each address is 0 where its `has_` is false."""

    health: Ref[HealthRecord]
    damage: Ref[DamageRecord]
    projectile: Ref[ProjectileRecord]
    character: Ref[CharacterRecord]
    has_health: bool
    has_damage: bool
    has_projectile: bool
    has_character: bool
    # How far its projectile has got. Entities may share the component, so this is kept here.
    spent: bool  # it is used up, and waits to be deleted
    pierced: int
    age: float
    # The roots of the last two families that it has pierced, each with the part that it last hurt
    last_root: int
    last_part: int
    earlier_root: int
    earlier_part: int

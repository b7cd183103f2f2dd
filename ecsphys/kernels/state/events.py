"""What the response has to tell. Written by `dynamics`."""

from ..base.memory import Struct, Table, struct


@struct
class DamageEvent(Struct):
    contact: int  # as `contact_at` takes it
    victim: int
    amount: float
    fatal: bool


@struct
class Events(Struct):
    damage: Table[DamageEvent]
    spent: Table[int]  # the projectiles that were used up

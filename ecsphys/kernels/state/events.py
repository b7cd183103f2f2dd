"""What the response has to tell. Written by `dynamics`."""

from ..base.keys import KeyList
from ..base.memory import Ref, Struct, Table, struct
from .traits import HealthRecord


@struct
class DamageEvent(Struct):
    contact: int  # as `contact_at` takes it
    victim: int
    amount: float
    fatal: bool
    root: int  # the victim's row's
    health: Ref[HealthRecord]
    source: int
    earlier: int  # the event before it in the victim's family, or -1


@struct
class Events(Struct):
    damage: Table[DamageEvent]
    order: KeyList  # the contacts that may hurt
    latest: Table[int]  # by the row of a root. One is valid if that event names the root.
    spent: Table[int]  # the projectiles that were used up

"""What the response has to tell. Written by `dynamics`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Ref, Struct, Table, struct
from .traits import DamageRecord, HealthRecord


@struct
class DamageEvent(Struct):
    contact: int  # as `contact_at` takes it
    victim: int
    amount: float
    fatal: bool


@struct
class Blow(Struct):
    """A source's touch of a member of a family."""

    contact: int
    health: Ref[HealthRecord]
    damage: Ref[DamageRecord]
    front: float  # how far the member stands out towards the source's wielder
    tick: int
    depth: float
    scale: float  # of the damage that the member takes
    bites: bool  # it is of this step, and is deep and fast enough to hurt
    spent: bool  # it dealt its damage in an earlier step


@struct
class Victim(Struct):
    """A root that a `Damage` with `once` has hurt in this step."""

    source: int  # the row
    entity: int
    earlier: int  # the note before it of the same root, or -1


@struct
class Events(Struct):
    damage: Table[DamageEvent]
    order: KeyList  # the contacts that may hurt
    blows: Table[Blow]
    by_family: KeyList  # those, by their source and their victim's root
    victims: Table[Victim]
    latest: Table[Int32]  # of those, by root's row. One is valid if it names that root.
    spent: Table[int]  # the projectiles that were used up

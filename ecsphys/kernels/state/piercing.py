"""The bodies that the projectile being swept passes through. Written by `search`."""

from ..base.memory import Int32, Struct, Table, struct


@struct
class Piercing(Struct):
    active: bool  # a projectile is being swept
    left: int  # how many more it may pass through
    sensors: int  # the layers of those that count as solid bodies
    passed: Table[Int32]  # the rows that it has, in this step
    met: Table[Int32]  # those of the latest sweep's hits that would stop it, but for piercing

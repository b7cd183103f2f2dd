"""What `sorting.py` sorts. Python needs the layout, and not the kernels."""

from .memory import Int32, Struct, Table, struct


@struct
class Keyed(Struct):
    key: int
    index: int


@struct
class KeyList(Struct):
    """Indices with keys, and the scratch space to sort them in. Each user has its own."""

    items: Table[Keyed]
    spare: Table[Keyed]
    tally: Table[Int32]

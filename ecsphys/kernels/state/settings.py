"""The `Config`. Written by Python."""

from ..base.memory import Struct, Vec, struct


@struct
class Settings(Struct):
    gravity: Vec
    loose: bool
    cell_size: float  # 0 to pick one
    max_pairs: int
    iterations: int
    substeps: int  # 0 to pick them
    sleep: bool
    low: Vec  # the corners of the bounds, if there are any
    high: Vec

"""Pixels and the marks to paint on them. Python lends both for one call."""

from ..base.memory import Array, Float32, Int32, Struct, Vec, struct


@struct
class Mark(Struct):
    """As in `drawing/marks.py`, in the canvas's pixels and with its order of channels."""

    a: Vec
    b: Vec
    c: Vec
    d: Vec
    radius: float  # negative for a quad
    stroke: Float32
    color: Int32


@struct
class Canvas(Struct):
    pixels: Array[Int32]  # any alpha is in the top byte
    marks: Array[Mark]
    pitch: int  # in pixels
    width: int
    height: int
    has_alpha: bool

"""A pixel map's pixels, and the pieces traced from them. Written by `geometry`.

All of it is measured in the map's own pixels, right and up from its bottom left corner. A pixel's
value stands at its centre, which is a *node*. A *chunk* is a square of the cells between nodes.
"""

from ..base.keys import KeyList
from ..base.memory import Array, Int32, Struct, Table, UInt8, Vec, struct

CHUNK = 32
"""The cells along a chunk's side."""

RAMP = 8
"""A step of one pixel is smoothed over at most this many pixels to each side."""

APRON = 2 * RAMP + 4
"""A pixel has no effect on a chunk that is further away than this."""

FULL_COVERAGE, HALF_COVERAGE = 255, 128


@struct
class Chunk(Struct):
    generation: int  # it is traced if this is the map's
    first: Int32
    count: Int32
    area: float  # within its contours, before they are simplified


@struct
class Trapezoid(Struct):
    """A convex piece with upright sides. Each pair has the left side's value as x."""

    sides: Vec
    floor: Vec
    ceiling: Vec
    floor_normal: Vec
    ceiling_normal: Vec


@struct
class Crossing(Struct):
    """A point of a contour."""

    point: Vec
    tolerance: float  # by which the simplified contour may miss it
    next: int  # or -1 where the contour leaves the chunk
    is_first: bool
    is_walked: bool


@struct
class ContourEdge(Struct):
    left: Vec
    right: Vec
    winding: int  # 1 if the solid is above it, and -1 if below
    ceiling: int  # the edge over it in its latest trapezoid, or -1
    trapezoid: int


@struct
class Span(Struct):
    """A block of pixels. It is empty if `right` is less than `left`."""

    left: int
    bottom: int
    right: int
    top: int


@struct
class PixelRecord(Struct):
    """A `PixelMap` owns this record, lends it the two arrays, and frees the tables."""

    pixels: Array[UInt8]  # bottom row first
    width: int
    height: int
    chunks: Array[Chunk]
    columns: int
    generation: int
    trapezoids: Table[Trapezoid]
    garbage: int  # how many of those are of no chunk
    # For tracing
    nodes: Span
    links: Table[Int32]  # the crossing between two nodes, or -1
    crossings: Table[Crossing]
    line: Table[Int32]
    ends: Table[Int32]
    edges: Table[ContourEdge]
    stops: KeyList
    stack: KeyList
    # For an edit
    drafted: Span
    changed: Span
    coverage: Table[UInt8]
    draft: Table[UInt8]

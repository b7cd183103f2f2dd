"""The shape being tested, and the pieces placed round it. Written by `geometry`."""

from ..base.memory import Struct, Table, Vec, struct
from ..base.sorting import KeyList
from .shapes import Vertex


@struct
class PlacedPiece(Struct):
    """A piece of a shape or of a tile, turned, and placed relative to the probe's origin."""

    first: int
    count: int
    kind: int
    radius: float
    low: Vec
    high: Vec
    centre: Vec  # of its arc
    quadrant: Vec
    arc: float  # that arc's radius
    hidden: int  # a bit for each edge on an empty border
    one_way: bool
    row: int
    number: int  # among the pieces of its shape or tile
    column: int
    tile_row: int


@struct
class Probe(Struct):
    """All is relative to `origin`, so results are as exact a million pixels out as at zero."""

    row: int  # -1 for the shape of a query
    layer: int
    origin: Vec
    tolerance: float  # one epsilon, there
    low: Vec
    high: Vec
    is_ray: bool
    # For a character
    up: Vec
    floor_cosine: float  # 0 for anything else
    feet: float  # the height of its lowest point
    # Pieces
    own: Table[PlacedPiece]
    others: Table[PlacedPiece]
    point: PlacedPiece
    chosen: KeyList  # the pieces of a large shape that are worth placing
    own_vertices: int
    vertices: Table[Vertex]

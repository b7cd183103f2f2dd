"""The shape being tested, and the pieces placed round it. Written by `geometry`."""

from ..base.decorators import inline
from ..base.keys import KeyList
from ..base.lanes import Lanes, VecLanes
from ..base.memory import Struct, Table, Vec, struct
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
    part: int  # as in `LocalPiece`
    number: int  # among the pieces of its shape or tile
    column: int
    tile_row: int


@struct
class VertexLanes(Struct):
    point: VecLanes
    normal: VecLanes


@struct
class PieceLanes(Struct):
    """Four convex pieces, placed. One with fewer vertices than another repeats its last."""

    radius: Lanes
    count: Lanes
    vertices: Table[VertexLanes]


@struct
class Probe(Struct):
    """All is relative to `origin`, so results are as exact a million pixels out as at zero."""

    row: int  # -1 for the shape of a query
    layer: int
    group: int
    has_parts: bool
    origin: Vec
    turn: Vec  # the cosine and sine of its angle
    tolerance: float  # one epsilon, there
    flat: float  # FLAT at its scale, and one epsilon
    press: float  # PRESS_DEPTH at its scale
    margin: float  # its shape's
    low: Vec
    high: Vec
    is_ray: bool
    y_down: bool  # from the Config, for good
    # For a character
    up: Vec
    floor_cosine: float  # 0 for anything else
    feet: float  # the height of its lowest point
    # Pieces
    own: Table[PlacedPiece]
    others: Table[PlacedPiece]
    point: PlacedPiece
    chosen: KeyList  # the pieces of a large shape that are worth placing
    sought_low: Vec  # a pixel map's pieces are worth placing only if they meet this box
    sought_high: Vec
    own_vertices: int
    vertices: Table[Vertex]
    # Four pairs of pieces, each relative to the origin of its own first
    own_lanes: PieceLanes
    other_lanes: PieceLanes


@inline
def up_sign(probe: Probe) -> float:
    """The sign of y towards the top of the screen."""
    return -1.0 if probe.y_down else 1.0


@inline
def from_y_up(probe: Probe, direction: Vec) -> Vec:
    """The direction that looks on the screen as that one would with y up."""
    return Vec(direction.x, direction.y * up_sign(probe))


@inline
def part_of(piece: PlacedPiece) -> int:
    """The row of the shape that one of the others comes from."""
    return piece.part if piece.part >= 0 else piece.row


@inline
def own_part_of(probe: Probe, piece: PlacedPiece) -> int:
    return piece.part if piece.part >= 0 else probe.row

"""Shapes, tile maps and the kinds of tile. Written by Python."""

from ..base.memory import Array, Int32, Ref, Struct, UInt8, Vec, struct
from .pixels import PixelRecord

# ShapeRecord.kind
CIRCLE, BOX, PIECES, TILES = range(4)

# ShapeRecord.outside
OUTSIDE_EMPTY, OUTSIDE_SOLID, OUTSIDE_WRAP = range(3)

# The kinds of piece. One with an arc is a triangle whose second edge is a quarter circle.
CONVEX, CONVEX_ARC, CONCAVE_ARC = range(3)

NO_TILE = -(1 << 31)
"""The column and row of a hit on something other than a tile map."""


@struct
class Vertex(Struct):
    point: Vec
    normal: Vec  # outward, of the edge to the next vertex


@struct
class LocalPiece(Struct):
    """A convex piece of a shape: counter-clockwise vertices, grown by a radius."""

    first: Int32
    count: Int32
    radius: float
    part: Int32  # in a union, the row that it comes from. Else -1.
    one_way: bool


@struct
class PieceNode(Struct):
    """The bounds of some pieces. Its first child follows it, and `after` is where its tree ends."""

    low: Vec
    high: Vec
    after: Int32
    piece: Int32  # -1 unless it is a leaf


@struct
class ShapeRecord(Struct):
    """A `Shape` or a map, which owns this record and the arrays that it lends."""

    kind: UInt8
    sensor: bool
    one_way: bool
    outside: UInt8
    is_disc: bool  # a circle about the origin, which turning leaves as it is
    is_round: bool  # a disc about the origin that holds it is nearly as good a bound at any angle
    has_parts: bool  # it is the union of a family's shapes
    centre: Vec  # of the unturned bounds
    half: Vec
    padded_half: Vec  # of that disc's proxy
    margin: float  # within which another shape is near enough for a contact
    slow_move: float  # the longest move that needs no sweep
    reach: float  # two shapes whose origins are further apart than their reaches have no contact
    layer: int
    mask: int
    group: int
    friction: float
    bounce: float
    pieces: Array[LocalPiece]
    vertices: Array[Vertex]
    tiles: Array[UInt8]
    columns: int
    rows: int
    tile_size: float
    tree: Array[PieceNode]  # empty if there are few pieces
    scale: float  # of the tolerances that a player could notice
    centroid: Vec
    moment: float  # the inertia of a unit mass about it
    swing: float  # how far a radian of turn about it moves the outline, at most
    rolling_friction: float
    surface_speed: float
    area: float
    turn: Vec  # the cosine and sine of its own angle
    pixel_size: float  # 0 except for a pixel map, which is a map of tiles that are its chunks
    pixels: Ref[PixelRecord]


@struct
class TileShape(Struct):
    """A kind of tile, in a unit cell."""

    first: int
    count: int
    kind: int
    covers: int  # a bit for each side that it fills completely
    sides: int  # four bits per edge: the bit of the side that it lies on
    centre: Vec  # of its arc
    quadrant: Vec  # the signs of the directions from that centre to the arc


@struct
class TileSet(Struct):
    shapes: Array[TileShape]
    vertices: Array[Vertex]
    edge_states: Array[UInt8]

"""Parents, children and the shapes that they make together. Written by `dynamics`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Ref, Struct, Table, Vec, struct
from .shapes import LocalPiece, ShapeRecord, Vertex


@struct
class ChildRecord(Struct):
    """A `ChildOf`, which owns this."""

    parent: int
    offset: Vec
    angle: float
    mass: float
    damage_scale: float


@struct
class Kin(Struct):
    """A row's place in its family. Each row in it is -1 for none."""

    # Its frame in that of its root
    offset: Vec
    turn: Vec
    angle: float
    root: Int32
    union: Int32
    parent: Int32
    first_child: Int32
    next: Int32  # among its parent's children
    previous: Int32
    change: Int32  # its place in `Bodies.changes`, if that names the row
    walked: bool  # its descendants are among those changes
    strayed: bool  # its root has left the path that this step's motion gave it
    link: Ref[ChildRecord]
    taken: ChildRecord  # as that was when the frame was worked out
    own: Ref[ShapeRecord]  # the shape that the game gave it


@struct
class Union(Struct):
    """A shape that is one body's alone: all its solid parts, with their centroid and inertia."""

    shape: ShapeRecord
    row: int  # or -1
    first_piece: int  # of the room that it has in the pools
    piece_room: int
    first_vertex: int
    vertex_room: int


@struct
class Families(Struct):
    kin: Table[Kin]  # by row. It is empty, or short, until a family needs it.
    touched: Table[Int32]  # the rows that have gained or lost a child since the last sync
    members: KeyList  # of one family, by entity
    # Of all the children, unless they are stale
    stale: bool
    children: KeyList  # by entity
    carried: Table[Int32]  # those whose root has a body
    followers: int  # how many of the movers are children
    unions: Table[Union]
    union_count: int  # the rest of that table is room to grow
    free_unions: Table[Int32]
    pieces: Table[LocalPiece]
    piece_count: int
    vertices: Table[Vertex]
    vertex_count: int

"""What searches round the probe have found. Written by `search`."""

from ..base.keys import KeyList
from ..base.memory import Int32, Struct, Table, Vec, struct


@struct
class PiecePair(Struct):
    """One of the probe's pieces and one of another's. Each vertex meets a concave arc apart."""

    own: int
    other: int
    corner: int
    depth: float
    normal: Vec
    arc_radius: float


@struct
class Neighbourhood(Struct):
    """The piece pairs that lie within `margin` of the probe, shifted by `shift`."""

    shift: Vec
    margin: float
    rows: KeyList  # by entity
    pairs: Table[PiecePair]
    found: Table[Int32]


@struct
class SweepHit(Struct):
    """Where a sweep first meets one entity."""

    row: int
    part: int  # of that row
    own_part: int  # of the probe
    order: float  # the fraction of the path at which it is deep enough to count
    fraction: float  # at which it touches
    depth: float  # more than 0 if it began inside
    normal: Vec
    point: Vec
    lever: Vec  # to that point from the origin of the probe, as it stands then
    arc_radius: float
    ledge: float  # for a character: how much of up is in the flattest face through the point
    blocks: bool
    is_tied: bool  # it is tip to tip
    column: int
    tile_row: int


@struct
class Sweep(Struct):
    hits: Table[SweepHit]
    limit: float  # just past the order of the first hit that stops the probe
    slack: float  # that much past, so that ties are kept whichever was found first
    candidates: Table[Int32]


@struct
class Curve(Struct):
    """The line `axis · x = offset` if `radius` is 0, else a circle around `axis`."""

    axis: Vec
    offset: float
    radius: float
    distance: float


@struct
class DepenetrationSearch(Struct):
    curves: Table[Curve]
    best: Vec  # the shortest way out so far
    best_distance: float

"""The one struct that every kernel is handed, and the working tables inside it."""

from .records import Blow, Contact, Detail, Filing, Row, Stance, Traits, Vertex
from .runtime import Array, Float32, Int32, Ref, Struct, Table, UInt8, Vec, struct

# Shelves. Each is a stack of grids, one per level of cell size.
NO_SHELF, DYNAMIC_SHELF, DRIVEN_SHELF = range(3)
TIERS = 4
MOVER_TIER = 3  # the first of the shelves for movers that changed since they were all filed
STATIC_TIER = MOVER_TIER + TIERS
SHELVES = STATIC_TIER + TIERS
LEVELS = 22

# Sets of shelves
MOVER_TIERS = ((1 << TIERS) - 1) << MOVER_TIER
STATIC_TIERS = ((1 << TIERS) - 1) << STATIC_TIER
ALL_SHELVES = (1 << SHELVES) - 1

# Piece.kind
CONVEX, DOME, BOWL = range(3)

# World.fault, which is 0 for none
TOO_FAR, TOO_FAST, TOO_MANY_PAIRS, TOO_MANY_TILES = range(1, 5)


@struct
class Entry(Struct):
    """A row's bounds, filed in one cell."""

    left: Float32
    bottom: Float32
    right: Float32
    top: Float32
    row: Int32
    tag: Int32  # tells apart the cells that share a bucket


@struct
class Level(Struct):
    """One grid: entries sorted by bucket, with cells next to each other in adjacent buckets."""

    shelf: int
    size: float
    scale: float  # 1 / size
    slack: float  # how far a shape may reach out of its cell
    stride: int  # buckets from one row of cells to the next
    mask: int
    count: int  # entries, without the copies that follow them
    low: Vec
    high: Vec
    rows: Table[Int32]
    starts: Table[Int32]
    entries: Table[Entry]


@struct
class Pair(Struct):
    a: Int32
    b: Int32


@struct
class EntityPair(Struct):
    entity: int
    other: int


@struct
class Keyed(Struct):
    key: int
    index: int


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
class Piece(Struct):
    """A part or a tile, placed relative to the scene's origin.

    A dome or a bowl is a triangle whose second edge gives way to a quarter circle.
    """

    first: int
    count: int
    kind: int
    radius: float
    low: Vec
    high: Vec
    centre: Vec
    quadrant: Vec
    arc: float  # that circle's radius
    hidden: int  # a bit for each edge on an empty border
    one_way: bool
    row: int
    part: int
    column: int
    tile_row: int


@struct
class Meeting(Struct):
    """One of the body's pieces and one of another's. Each vertex meets a bowl separately."""

    own: int
    other: int
    corner: int
    depth: float
    normal: Vec
    bend: float


@struct
class Touch(Struct):
    """A piece that the body overlaps where it stands."""

    row: int
    part: int
    column: int
    tile_row: int
    point: Vec
    exposed: bool
    reported: bool


@struct
class Curve(Struct):
    """The line `axis · x = offset` if `radius` is 0, else a circle around `axis`."""

    axis: Vec
    offset: float
    radius: float
    distance: float


@struct
class Strike(Struct):
    """Where a cast first meets one entity."""

    row: int
    order: float  # when it is deep enough to count, as a share of the path
    when: float  # when it touches
    depth: float  # more than 0 if it began inside
    normal: Vec
    point: Vec
    bend: float
    ledge: float  # for a character: how much of up is in the flattest face through the point
    blocks: bool
    column: int
    tile_row: int


@struct
class Scene(Struct):
    """One body, what it may meet, and the pieces near it."""

    row: int  # -1 for the shape of a query
    origin: Vec
    tolerance: float
    low: Vec
    high: Vec
    layer: int
    mask: int
    wanted: int  # the roles that it meets
    blocking: int  # the roles that stop a cast
    floors: int  # the roles that stop it only as a floor
    up: Vec
    floor_cosine: float
    feet: float  # the height of its lowest point
    obstacle: Strike  # the wall that it is trying to step over
    only: int  # a row to meet alone, or -1
    skipped: int  # an entity, or -1
    left: float  # others are placed this share of their move before its end
    look_back: float  # 1 to judge one-way shapes from the start of the step, 0 from here
    two_way: bool  # one-way shapes count as plain ones
    dropping: bool  # one-way shapes don't count
    strict: bool  # a cast that starts inside something hits it, whichever way it goes
    ray: bool
    reporting: bool
    pressed: Vec  # the sum of the normals that its sweep ran into
    gathered_at: Vec  # the meetings are all that lie within `margin` of the body shifted here
    margin: float
    rough: bool  # the way out is only told, never taken
    probing: bool  # gathering stops at the first overlap
    budget: int  # or after this many meetings
    best: Vec  # the shortest way out so far
    best_distance: float
    limit: float  # just past the order of the first strike that stops the cast
    slack: float  # that much past, so that ties are kept whichever was found first
    last_struck: int
    own_vertices: int
    vertices: Table[Vertex]
    own: Table[Piece]
    others: Table[Piece]
    meetings: Table[Meeting]
    touches: Table[Touch]
    curves: Table[Curve]
    strikes: Table[Strike]
    candidates: Table[Int32]


@struct
class Plan(Struct):
    """Where a sweep takes a body. Detection works it out and the response carries it out."""

    row: int
    position: Vec
    velocity: Vec
    given_velocity: Vec
    pressed: Vec
    floor_velocity: Vec
    spent: bool
    walks: bool  # the stance is filled in
    stance: Stance


@struct
class Footing(Struct):
    """The shortest move that frees a body from the terrain."""

    row: int
    escape: Vec
    crushed: bool


@struct
class Mover(Struct):
    """A body in the solver."""

    velocity: Vec
    shift: Vec
    inverse_mass: float
    row: Int32
    links: Int32


@struct
class Origin(Struct):
    """What a mover was like before the solver."""

    velocity: Vec
    escape: Vec
    crushed: bool
    looked_back: bool  # for a wall behind it
    light: bool  # beside a far heavier body


@struct
class Link(Struct):
    """A contact in the solver. Terrain is mover 0, with its speed folded into the targets."""

    a: Int32
    b: Int32
    normal: Vec
    mass: float
    target: float  # the least speed apart along the normal
    impulse: float
    overlap: float
    friction: float
    rub: float
    slip: float  # the speed along the tangent that friction aims for
    conveyor: float  # the terrain's own, which is the slip once the bodies are in place
    nudge: float  # the impulse of the round that only moves bodies
    haste: float  # what early passes multiply their corrections by
    rebound: float  # the target once the bodies are in place
    contact: Int32  # -1 for a wall that the body isn't touching
    touching: bool
    bounces: bool


@struct
class Answer(Struct):
    """What a query's cast hit."""

    entity: int  # -1 for a miss
    distance: float
    point: Vec
    normal: Vec
    column: Int32
    tile_row: Int32


@struct
class Cell(Struct):
    corner: Vec
    size: float


@struct
class World(Struct):
    # Settings
    gravity: Vec
    dt: float
    loose: bool
    cell_size: float  # 0 to pick one
    max_pairs: int
    iterations: int
    # Lent by Python
    rows: Array[Row]
    details: Array[Detail]
    filings: Array[Filing]
    traits: Array[Traits]
    levels: Array[Level]
    tile_shapes: Array[TileShape]
    tile_vertices: Array[Vertex]
    edge_states: Array[UInt8]
    changes: Array[int]
    ignored: Array[EntityPair]  # sorted
    excluded: Array[int]  # sorted
    ray_starts: Array[Vec]
    ray_ends: Array[Vec]
    answers: Array[Answer]
    restored: Array[Contact]
    # The state of the step
    moved: bool  # MotionSystem ran in this step
    responding: bool  # there is a ResponseSystem
    filed: bool  # the movers' shelves are up to date
    changed_since_filed: bool  # but some movers are on tiers, or not listed for a sweep
    paired: bool
    detected: bool  # the contacts are found, and wait for the response
    statics_changed: bool
    last_dt: float
    doublings: int  # of the automatic cell size, for dynamic bodies that are few and far between
    fault: UInt8
    faulty_entity: int
    # Broad phase
    movers: Table[Int32]
    static_sensors: Table[Int32]
    projectiles: Table[Int32]
    driven: Table[Int32]
    batch: Table[Int32]
    live: Table[Ref[Level]]
    found: Table[Int32]
    pairs: Table[Pair]
    idle_pairs: Table[Pair]
    grounded: Table[Int32]
    sweepers: Table[Int32]
    voided: Table[Int32]
    sifted: int  # how many of the pairs have passed the layers
    pair_count: int
    # Narrow phase
    scene: Scene
    plans: Table[Plan]
    footings: Table[Footing]
    fresh: Table[Contact]
    contacts: Table[Contact]
    previous: Table[Contact]
    sorted: Table[Keyed]
    spare: Table[Keyed]
    tally: Table[Int32]
    hit_count: int
    # Response
    solving: Table[Mover]
    origins: Table[Origin]
    links: Table[Link]
    lone_links: Table[Link]
    anchors: Table[Link]
    strained: Table[Int32]
    strained_links: Table[Link]
    blows: Table[Blow]
    spent: Table[int]
    aligning: Table[Int32]
    # Answers
    by_entity: Table[Keyed]
    indexed: bool
    picked: Table[Contact]
    entities: Table[int]
    struck: Table[Answer]
    cells: Table[Cell]

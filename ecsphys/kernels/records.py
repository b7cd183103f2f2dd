"""The records that components own or are views of, and the contacts that a step makes."""

from .runtime import Array, Float32, Int32, Ref, Struct, UInt8, Vec, struct

# Form.kind
CIRCLE, BOX, PIECES, TILES = range(4)

# Form.outside
OUTSIDE_EMPTY, OUTSIDE_SOLID, OUTSIDE_WRAP = range(3)

# Row.flags. A row that collides has exactly one of the first five, its role.
STATIC = 1 << 0
KINEMATIC = 1 << 1
DYNAMIC = 1 << 2
SENSOR = 1 << 3
PROJECTILE = 1 << 4
TERRAIN = STATIC | KINEMATIC
SOLIDS = TERRAIN | DYNAMIC
ROLES = SOLIDS | SENSOR | PROJECTILE
MOVES = 1 << 5  # has a Body
FALLS = 1 << 6  # has a Body that isn't kinematic
TUNED = 1 << 7  # has spin, drag or a gravity scale, so motion must read its details
WALKS = 1 << 8
HURTS = 1 << 9
ALIGNS = 1 << 10
# These hold for one step.
NEAR_TERRAIN = 1 << 11
SWEEPING = 1 << 12
REDIRECTED = 1 << 13  # its sweep ended away from where it was filed
VOID = 1 << 14  # deleted or teleported since its contacts were found

# Contact.flags
REPORTED = 1 << 0  # the game sees it as a Hit
SOLID = 1 << 1  # the solver acts on it
NEAR = 1 << 2  # no overlap: reported only as the continuation of a contact
SWEPT = 1 << 3
PASSING = 1 << 4  # a swept hit that stopped nothing
STARTED_INSIDE = 1 << 5  # a passing hit that is no news if last step reported the pair
SHOVES = 1 << 6  # `impulse` is what a projectile gives its target
BEGAN = 1 << 7
DEEPEST = 1 << 8  # stands for its pair
IGNORED = 1 << 9
HURT_ENTITY = 1 << 10  # this touch has dealt its damage to that side
HURT_OTHER = 1 << 11

NO_TILE = -(1 << 31)


@struct
class Vertex(Struct):
    point: Vec
    normal: Vec  # outward, of the edge to the next vertex


@struct
class Part(Struct):
    """A convex piece of a shape: counter-clockwise vertices, grown by a radius."""

    first: Int32
    count: Int32
    radius: float


@struct
class Form(Struct):
    """A `Shape` or a `TileMap`, which owns this record and the arrays that it lends."""

    kind: UInt8
    sensor: bool
    one_way: bool
    outside: UInt8
    centre: Vec  # of the unturned bounds
    half: Vec
    slow_move: float  # the longest move that needs no sweep
    layer: int
    mask: int
    friction: float
    bounce: float
    parts: Array[Part]
    vertices: Array[Vertex]
    tiles: Array[UInt8]
    columns: int
    rows: int
    tile_size: float


@struct
class Vitals(Struct):
    """A `Health`."""

    points: float


@struct
class Harm(Struct):
    """A `Damage`."""

    base: float
    per_depth: float
    per_speed: float
    min_depth: float
    min_speed: float
    mask: int
    repeat: bool


@struct
class Missile(Struct):
    """A `Projectile`."""

    owner: int  # -1 for none
    delete_on_hit: bool


@struct
class Stance(Struct):
    """What a character last stood on and ran into."""

    floor_normal: Vec
    floor_entity: int
    floor_row: int
    air_time: float
    on_floor: bool
    on_wall: bool
    on_ceiling: bool
    crushed: bool
    dropping: bool


@struct
class Walker(Struct):
    """A `Character`."""

    max_slope: float
    step_height: float
    snap: float
    stance: Stance


@struct
class Traits(Struct):
    """The rarer components of one entity. Each address is 0 where its `has_` is false."""

    vitals: Ref[Vitals]
    harm: Ref[Harm]
    missile: Ref[Missile]
    walker: Ref[Walker]
    has_vitals: bool
    has_harm: bool
    has_missile: bool
    has_walker: bool
    spent: bool  # a projectile that has hit and waits to be deleted


@struct
class Row(Struct):
    """What every stage needs of an entity, in one cache line."""

    position: Vec
    velocity: Vec
    start: Vec  # where this step's motion began
    form: Ref[Form]
    flags: Int32
    slot: Int32  # its place among the solver's bodies, or 0


@struct
class Detail(Struct):
    """The rest of an entity."""

    entity: int
    angle: float
    mass: float
    spin: float
    gravity_scale: float
    drag: float
    traits: Int32  # 0 is a record with nothing in it
    has_form: bool
    has_body: bool
    kinematic: bool
    align: bool
    turn: Vec  # the angle's cosine and sine


@struct
class Filing(Struct):
    """Where a row is filed, and under what bounds."""

    left: Float32
    bottom: Float32
    right: Float32
    top: Float32
    place: Int32  # in the world's list of movers or of static sensors
    listed: UInt8  # which of those lists, or 0
    shelf: UInt8  # entries for this row on any other shelf are out of date
    level: UInt8
    seen: bool  # set while a sweep has it among its candidates


@struct
class Contact(Struct):
    """One normal between two entities. `entity` has the lower id."""

    entity: int
    other: int
    normal: Vec  # from other towards entity
    point: Vec
    depth: float  # what the game is told
    speed: float
    column: Int32
    tile_row: Int32
    flags: Int32
    bend: Float32  # the radius of the body's path along a concave arc, or 0
    overlap: float  # what the solver undoes; negative for a gap
    impulse: float
    rub: float  # the friction impulse
    nudge: float  # the impulse that only moves bodies
    row: Int32
    other_row: Int32


@struct
class Blow(Struct):
    """Damage that this step dealt."""

    contact: int
    victim: int
    amount: float
    fatal: bool

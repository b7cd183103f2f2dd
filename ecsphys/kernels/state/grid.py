"""The grids. Written by `broad`."""

from ..base.keys import KeyList
from ..base.memory import Array, Float32, Int32, Ref, Struct, Table, UInt8, Vec, struct

# Grid layers. Each is a stack of grids, one for each level of cell size. The driven layer holds
# the movers that nothing pushes: kinematic bodies and sensors. The still layer holds the dynamic
# bodies whose bounds haven't changed since it was filled.
NO_LAYER, DYNAMIC_LAYER, DRIVEN_LAYER, STILL_LAYER = range(4)
HEAP_LAYER, HEAPS = 4, 8  # the first of the layers that each hold a heap of one group's bodies
TIERS = 4
MOVER_TIER = (
    HEAP_LAYER + HEAPS
)  # the first of the layers for movers that changed since they were all inserted
STATIC_TIER = MOVER_TIER + TIERS
SLEEP_TIER = STATIC_TIER + TIERS
GRID_LAYERS = SLEEP_TIER + TIERS
LEVELS = 22

# Sets of grid layers
MOVER_TIERS = ((1 << TIERS) - 1) << MOVER_TIER
STATIC_TIERS = ((1 << TIERS) - 1) << STATIC_TIER
SLEEP_TIERS = ((1 << TIERS) - 1) << SLEEP_TIER
HEAP_LAYERS = ((1 << HEAPS) - 1) << HEAP_LAYER
DYNAMIC_LAYERS = 1 << DYNAMIC_LAYER | 1 << STILL_LAYER | HEAP_LAYERS | MOVER_TIERS | SLEEP_TIERS
ALL_LAYERS = (1 << GRID_LAYERS) - 1

# Grid.stale
MOVED = 1 << 0  # dynamic bodies are no longer inside their proxies
EDITED = 1 << 1  # rows have changed: all can be found, but the lists of movers are old

# Proxy.marks. The first three and the last hold for one step.
NEAR_TERRAIN = 1 << 0
SWEEPING = 1 << 1
REDIRECTED = 1 << 2  # its sweep ended away from where it was inserted, so it has a plan
CHANGED = 1 << 3  # a static shape whose pairs with static sensors are out of date
SLICED = 1 << 4  # its slices are in the grid in its place
SLANTED = 1 << 5  # it is one of the few that are worth slicing but are left whole
UNMOVED = 1 << 6  # the last rebuild found its bounds as they had been
HALTED = 1 << 7  # it is fast, and another dynamic body ends its flight


@struct
class Proxy(Struct):
    """What stands for a row in the grid."""

    left: Float32
    bottom: Float32
    right: Float32
    top: Float32
    grid_layer: UInt8  # entries for this row on any other are out of date
    level: UInt8
    marks: UInt8
    seen: bool  # set while a sweep has it among its candidates


@struct
class GridEntry(Struct):
    """A proxy, in one cell."""

    tag: Int32  # tells apart the cells that share a bucket
    row: Int32


@struct
class GridLevel(Struct):
    """One grid: entries sorted by bucket, with cells next to each other in adjacent buckets."""

    grid_layer: int
    size: float
    scale: float  # 1 / size
    slack: float  # how far a shape may reach out of its cell
    stride: int  # buckets from one row of cells to the next
    mask: int
    count: int  # entries, without the copies that follow them
    low: Vec
    high: Vec
    rows: Table[Int32]  # a negative one is a slice
    starts: Table[Int32]
    entries: Table[GridEntry]
    quantised: Table[Int32]  # the bounds of each entry, for pairing a level of movers with itself
    # The bounds of each entry, in columns, so that a search can test eight at once
    has_columns: bool
    searched: int  # entries, while it had none
    lefts: Table[Float32]
    bottoms: Table[Float32]
    rights: Table[Float32]
    tops: Table[Float32]


@struct
class Listing(Struct):
    """The entries of the level being built, before they are sorted."""

    buckets: Table[Int32]  # and then their places
    tags: Table[Int32]
    rows: Table[Int32]
    bounds: Table[Int32]  # quantised


@struct
class Grid(Struct):
    proxies: Array[Proxy]
    spare: Proxy
    levels: Array[GridLevel]
    live: Table[Ref[GridLevel]]  # the levels with anything in them
    slices: Table[Proxy]
    sliced_rows: Table[Int32]  # the row of each block of slices
    free_blocks: Table[Int32]
    grouped: bool  # some dynamic body may be in a group
    by_group: KeyList
    tally: Table[Int32]  # how many bodies of a group are on each spot
    heaps: Table[int]  # the group of each heap layer that is in use
    rigid: bool  # some dynamic body is the rigid solver's
    thinnest: float  # no dynamic body has a lesser `slow_move`, or 0 before they are measured
    unmeasured: int  # changes, since `thinnest` was last worked out from them all
    calm: float  # a proxy covers its body's whole motion if that is longer than this
    swift: int  # how many dynamic bodies have moved further than `thinnest`
    mostly_swift: bool  # so many had, in the latest step, that `calm` is best left at 0
    spinning: bool  # some driven row has turned
    woken: int  # bodies, since the sleepers' tiers were emptied
    slanted: int  # how many rows have that mark
    stale: int
    doublings: int  # of the automatic cell size, for dynamic bodies that are few and far between
    driven: Table[Int32]
    projectiles: Table[Int32]
    sweepers: Table[Int32]  # the other movers that need a sweep
    batch: Table[Int32]  # the rows being inserted
    listing: Listing
    runs: Table[Int32]  # the entries that a path is to be tested against, by fours
    still_rows: int  # how many the still layer was filled with, or 0 if it is empty

"""Numbers that were measured on the benchmark's scenes. They trade time against time."""

LOOK_AHEAD = 12
"""How many turns ahead a loop asks for the memory that it will need."""

PAIRS_AHEAD = 60
"""The same, for the short loops over candidate pairs, whose rows have left every cache."""

BYTES_AHEAD = 3072
"""The same, for a loop that goes through a table in order."""

RUN_ROWS = 256
"""How many rows a loop with no calls takes between two checks for room in its tables."""

SOLVED_RUN = 24
"""How many isolated constraints go through a round together. The next are fetched meanwhile."""

SLOW_PATH_ROWS = 32
"""How many rows go the long way once a short path has turned its first away."""

CACHED_ENTRIES, CACHED_ROWS = 40_000, 2500
"""About how many grid entries, or rows with their contacts, a core's own cache holds."""

SHORT_MOVE = 6.0
"""A fast body's bounds cover all of a move this short, and it is swept only if they make a pair."""

LONG_MOVE = 64.0
"""The bounds of a longer move cover much that it misses, so it is swept without a look at them."""

MAX_SPAN = 64
"""The most cells that the regular grid inserts one shape in. A larger one goes up a level."""

LEVEL_GROWTH = 4.0
"""From one level's cells to the next's."""

SLICE_SIZE, MAX_SLICES, SLICED_SHARE = 32.0, 64, 0.25
"""A static shape gets a proxy for each slice about this wide, if they cover that share or less."""

FEW_SLANTED = 8
"""But not the first few such shapes: they make only so many false pairs for each body."""

FIRST_TIER_ROWS, TIER_GROWTH = 32, 32

REGULAR_CELL, LOOSE_CELL = 4.5, 1.05
"""The automatic cell size, in typical shapes."""

CELL_SAMPLES = 32
"""How many shapes it is fitted to."""

REGULAR_CROWDING, LOOSE_CROWDING = (0.45, 0.9), (0.12, 0.6)
"""Below this range of `crowding` the automatic cells are doubled, and above it halved."""

CROWDING_SAMPLES = 512
"""How many entries that is measured on."""

ADAPTING_ROWS, MAX_DOUBLINGS = 256, 4

MIN_STILL_ROWS, STILL_SHARES, UNSETTLED_SHARE = 64, (0.7, 0.8), 0.04
"""Bodies get a still layer once the greater share haven't moved, and lose it below the lesser. It
is filled anew when the last share could join it."""

SPARSE_STRIDE = 1.3
"""The stride of a level with far more cells than buckets, in square roots of the buckets."""

SEARCH_COST = 8.0
"""Of one search of a level, in entries read."""

COLUMN_COST = 0.5
"""Of putting an entry's bounds in the columns, in entries searched without them."""

FLAT_ROWS = 24
"""A level with no more has no buckets: a search reads all of it."""

CLEARING_BODIES = 24
"""It pays to find a box that is clear of terrain before placing more than this many bodies."""

UNFILTERED_PAIRS = 4096
"""Pairs that may pile up before the layers thin them out."""

REGULAR_WINDOW, LOOSE_WINDOW = 1.2, 3.5
"""The first stretch of its path that a sweep searches, in cells."""

TREE_PIECES = 8
"""A shape with more pieces gets a tree of them."""

QUICK_VERTICES = 64
"""The broad phase tries the faces of terrain with no more, before it marks a body as near."""

LANE_VERTICES = 8
"""Convex pairs with no more vertices each are tested four at a time."""

SPARSE_CONTACTS = 0.4
"""With no more contacts than this for each mover, most are new, and their bodies have no other."""

INSERTION_SORT_ITEMS = 24

JOINT_COLOURS = 12
"""Joints are solved in batches that share no body: this many, and one for the rest."""

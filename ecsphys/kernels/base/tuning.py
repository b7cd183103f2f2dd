"""Numbers that are tuned on the benchmark and shared by several modules. They change only speed."""

LOOK_AHEAD = 12
"""How many turns ahead a loop asks for the memory that it will need."""

BYTES_AHEAD = 3072
"""How far ahead a loop that goes through a table in order fetches it."""

RUN_ROWS = 256
"""How many rows a loop with no calls takes between two checks for room in its tables."""

CACHED_ENTRIES, CACHED_ROWS = 40_000, 2500
"""About how many grid entries, or rows with their contacts, a core's own cache holds."""

MAX_SPAN = 64
"""The most cells that the regular grid inserts one shape in. A larger one goes up a level."""

SLICE_SIZE, MAX_SLICES, SLICED_SHARE = 32.0, 64, 0.25
"""A static shape gets a proxy for each slice about this wide, if they cover that share or less."""

FLAT_ROWS = 24
"""A level with no more rows than this has no buckets: a search reads all of it."""

WORD = 64
"""How many tests a loop notes as bits before it acts on them."""

UNFILTERED_PAIRS = 4096
"""Pairs that may pile up before the layers thin them out."""

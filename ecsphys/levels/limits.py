"""The limits of the loaders, and how far they tidy a drawing. docs/levels.md states them."""

MAX_FILE_BYTES = 64 * 2**20
"""The size of any one file."""

MAX_CELLS = 2**26
"""Cells in all the layers of one load, which bounds inflated data at four bytes a cell."""

MAX_TILE_MAP_CELLS = 2**28
"""Cells in all the tile maps of one load. A layer makes one map per set of options."""

MAX_CELL_VALUES = 2**16
"""The different values in one grid, counting flips. Each needs its own Python objects."""

MAX_OBJECT_POINTS = 2_000_000
"""Points in all the objects of one load. Templates and tiles multiply those in the file."""

MAX_ENTITIES = 500_000
"""Entities, and also objects, from one load."""

MAX_XML_ELEMENTS = 1_000_000
"""Elements in one XML file, not counting the cells of a `<tile>` list."""

MAX_DEPTH = 64
"""Nesting of XML elements, layer groups and templates."""

MAX_OUTLINE_POINTS = 4096
"""Points of one polygon or polyline, and also the times that a polygon crosses itself."""

MAX_NUMBER = 1e9
"""Any position or size, in a file or in the world."""

ELLIPSE_SIDES = 48
"""Sides of the polygon that stands in for an ellipse: it loses 0.3% of the area."""

SNAP_PIXELS = 0.5
"""A vertex nearer than this to the edge of a tile of ordinary size was meant to be on it."""

SNAP_LEAST_SHARE = 1 / 128
"""The snapping distance is at least this share of a large tile, which is drawn zoomed out."""

SNAP_MOST_SHARE = 1 / 16
"""The snapping distance is at most this share of a tiny tile."""

SNAP_MOST_PIXELS = 0.95
"""The snapping distance is never a whole pixel, so that a deliberate inset survives."""


def snap_distance(side: float) -> float:
    """How near to the edge of a tile `side` pixels across a vertex is moved on to it."""
    return min(max(SNAP_PIXELS, side * SNAP_LEAST_SHARE), side * SNAP_MOST_SHARE, SNAP_MOST_PIXELS)

"""The convex pieces of a pixel map. A chunk is traced when it is first needed, and then kept."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, lower, upper
from ..base.sorting import add_key, sort_keys
from ..base.vectors import boxes_meet, perpendicular, unit
from ..state.pixels import APRON, CHUNK, Chunk, ContourEdge, PixelRecord, Span
from ..state.probe import Probe
from ..state.shapes import CONVEX, NO_TILE, ShapeRecord
from .contours import GRAIN, trace_contours

THINNEST = 1e-4
"""A trapezoid's side that is shorter than this share of a pixel is a point."""

SPARE_TRAPEZOIDS = 4096
"""All chunks are traced afresh once those of no chunk outnumber the others by this many."""


@inline
def _height_at(edge: ContourEdge, x: float) -> float:
    share = (x - edge.left.x) / (edge.right.x - edge.left.x)
    return edge.right.y if share == 1.0 else edge.left.y + (edge.right.y - edge.left.y) * share


@inline
def _fill_between(image: PixelRecord, under: int, over: int, left: float, right: float) -> None:
    """Add a trapezoid, or lengthen the one that the same two edges have to the left."""
    floor, ceiling = image.edges[under], image.edges[over]
    if floor.ceiling != over or image.trapezoids[floor.trapezoid].sides.y != left:
        floor.ceiling, floor.trapezoid = over, len(image.trapezoids)
        new = image.trapezoids.push()
        new.sides = Vec(left, right)
        new.floor_normal = perpendicular(unit(floor.left - floor.right))
        new.ceiling_normal = perpendicular(unit(ceiling.right - ceiling.left))
    each = image.trapezoids[floor.trapezoid]
    each.sides = Vec(each.sides.x, right)
    each.floor = Vec(_height_at(floor, each.sides.x), _height_at(floor, right))
    each.ceiling = Vec(_height_at(ceiling, each.sides.x), _height_at(ceiling, right))


@inline
def _fill_slab(image: PixelRecord, left: float, right: float) -> None:
    """No edge ends between the two. Where simplified edges cross, the winding leaves a gap."""
    image.stack.items.clear()
    for number in range(len(image.edges)):
        edge = image.edges[number]
        if edge.left.x <= left and right <= edge.right.x:
            height = int(_height_at(edge, 0.5 * (left + right)) / THINNEST)
            add_key(image.stack, 2 * height + (edge.winding < 0), number)
    sort_keys(image.stack)
    winding, floor = 0, 0
    for item in image.stack.items:
        floor = item.index if winding <= 0 else floor
        winding += image.edges[item.index].winding
        if winding == 0 and image.edges[item.index].winding < 0:
            _fill_between(image, floor, item.index, left, right)


@inline
def _drop_flat(image: PixelRecord, first: int) -> None:
    kept = first
    for number in range(first, len(image.trapezoids)):
        each = image.trapezoids[number]
        heights = each.ceiling - each.floor
        if max(heights.x, heights.y) >= THINNEST:
            if min(heights.x, heights.y) < -THINNEST:
                each.ceiling = upper(each.ceiling, each.floor)
                slope = Vec(each.sides.y - each.sides.x, each.ceiling.y - each.ceiling.x)
                each.ceiling_normal = perpendicular(unit(slope))
            image.trapezoids[kept] = each
            kept += 1
    image.trapezoids.resize(kept)


@kernel
def _trace(image: PixelRecord, column: int, row: int, chunk: Chunk) -> None:
    nodes, first = image.nodes, len(image.trapezoids)
    nodes.left, nodes.bottom = column * CHUNK - 1, row * CHUNK - 1
    nodes.right = min(nodes.left + CHUNK, image.width)
    nodes.top = min(nodes.bottom + CHUNK, image.height)
    chunk.area = trace_contours(image, nodes)
    image.stops.items.clear()
    for edge in image.edges:
        add_key(image.stops, int(edge.left.x * GRAIN), 0)
        add_key(image.stops, int(edge.right.x * GRAIN), 0)
    sort_keys(image.stops)
    stops = image.stops.items
    for place in range(1, len(stops)):
        if stops[place - 1].key < stops[place].key:
            _fill_slab(image, stops[place - 1].key / GRAIN, stops[place].key / GRAIN)
    _drop_flat(image, first)
    chunk.first, chunk.count = first, len(image.trapezoids) - first
    chunk.generation = image.generation


@inline
def chunk_at(image: PixelRecord, column: int, row: int) -> Chunk:
    chunk = image.chunks[row * image.columns + column]
    if chunk.generation != image.generation:
        _trace(image, column, row, chunk)
    return chunk


@kernel
def chunks_near(image: PixelRecord, pixels: Span) -> tuple[int, int, int, int]:
    """The first and last column and row of those that some pixels have an effect on."""
    left, bottom = max(pixels.left - APRON, 0), max(pixels.bottom - APRON, 0)
    right, top = min(pixels.right + APRON, image.width), min(pixels.top + APRON, image.height)
    return left // CHUNK, bottom // CHUNK, right // CHUNK, top // CHUNK


@kernel
def area_near(image: PixelRecord, pixels: Span) -> float:
    left, bottom, right, top = chunks_near(image, pixels)
    area = 0.0
    for row in range(bottom, top + 1):
        for column in range(left, right + 1):
            area += chunk_at(image, column, row).area
    return area


@kernel
def forget_changed(image: PixelRecord) -> None:
    """Have the chunks near `changed` traced again."""
    left, bottom, right, top = chunks_near(image, image.changed)
    for row in range(bottom, top + 1):
        for column in range(left, right + 1):
            chunk = image.chunks[row * image.columns + column]
            image.garbage += chunk.count * (chunk.generation == image.generation)
            chunk.generation = 0
    if 2 * image.garbage > len(image.trapezoids) + SPARE_TRAPEZOIDS:
        image.generation, image.garbage = image.generation + 1, 0
        image.trapezoids.clear()


@inline
def chunk_origin(probe: Probe, shape: ShapeRecord) -> Vec:
    """Where the chunks begin, from the map's corner."""
    rest = shape.pixels.height + 0.5 - shape.rows * CHUNK
    return Vec(-0.5, rest if probe.y_down else -0.5) * shape.pixel_size


@inline
def _add_vertex(probe: Probe, x: float, y: float, normal: Vec) -> None:
    vertex = probe.vertices.push()
    vertex.point, vertex.normal = Vec(x, y), normal


@kernel
def place_chunk(
    probe: Probe, shape: ShapeRecord, index: int, column: int, row: int, at: Vec
) -> None:
    """Add to the probe's others a chunk's pieces that meet the box of `probe.sought`.

    `at` is the map's corner, and `row` counts from the bottom of the screen.
    """
    image, size = shape.pixels, shape.pixel_size
    chunk, across = chunk_at(image, column, row), Vec(at.x, at.x)
    for number in range(chunk.count):
        each = image.trapezoids[chunk.first + number]
        xs, under, over = across + each.sides * size, each.floor_normal, each.ceiling_normal
        floor, ceiling, base = each.floor * size, each.ceiling * size, at.y
        if probe.y_down:
            under, over = Vec(over.x, -over.y), Vec(under.x, -under.y)
            floor, ceiling, base = -ceiling, -floor, base + image.height * size
        floor, ceiling = floor + Vec(base, base), ceiling + Vec(base, base)
        low = lower(Vec(xs.x, floor.x), Vec(xs.y, floor.y))
        high = upper(Vec(xs.x, ceiling.x), Vec(xs.y, ceiling.y))
        if not boxes_meet(low, high, probe.sought_low, probe.sought_high):
            continue
        piece, heights = probe.others.push(), each.ceiling - each.floor
        piece.first, piece.kind, piece.radius, piece.hidden = len(probe.vertices), CONVEX, 0.0, 0
        piece.low, piece.high, piece.one_way, piece.row, piece.part = low, high, False, index, -1
        piece.number = (row * image.columns + column) << 16 | number
        piece.column = piece.tile_row = NO_TILE
        _add_vertex(probe, xs.x, floor.x, under)
        if heights.y >= THINNEST:
            _add_vertex(probe, xs.y, floor.y, Vec(1.0, 0.0))
        _add_vertex(probe, xs.y, ceiling.y, over)
        if heights.x >= THINNEST:
            _add_vertex(probe, xs.x, ceiling.x, Vec(-1.0, 0.0))
        piece.count = len(probe.vertices) - piece.first

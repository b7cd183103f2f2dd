"""Sets one body up as the scene, and gathers the pieces that it may meet.

Everything in a scene is placed relative to the body, so results are as exact a million pixels out
as at the origin.
"""

from .grid import high_of, low_of, search
from .pieces import place_part
from .records import DYNAMIC, KINEMATIC, NEAR_TERRAIN, SENSOR, STATIC, TILES, Form
from .rows import move_of, surface_velocity
from .runtime import Vec, inline, kernel, lower, upper
from .separation import separation
from .shelves import measure
from .sorting import add_key, sort_keys
from .tile_shapes import EMPTY
from .tiles import place_tile, span_of_cells, tile_at
from .tolerances import (
    EPSILON,
    EPSILON_PER_PIXEL,
    FAR,
    MARGIN,
    MAX_CELLS_UNDER,
    MAX_PIECES_MET,
    ONE_WAY_SLOP,
    ONE_WAY_UP,
)
from .vectors import ZERO, both, boxes_meet, dot, length, perpendicular
from .world import BOWL, DRIVEN_SHELF, DYNAMIC_SHELF, MOVER_TIERS, STATIC_TIERS, Scene, World


@inline
def move_origin(scene: Scene, origin: Vec) -> None:
    scene.origin = origin
    scene.tolerance = max(EPSILON, (abs(origin.x) + abs(origin.y)) * EPSILON_PER_PIXEL)


@kernel
def set_shape(world: World, form: Form, origin: Vec, turn: Vec) -> None:
    """Start a scene with a shape that meets nothing yet."""
    scene = world.scene
    move_origin(scene, origin)
    scene.row = scene.only = scene.skipped = -1
    scene.layer, scene.mask = form.layer, form.mask
    scene.wanted = scene.blocking = scene.floors = 0
    scene.left = scene.look_back = scene.floor_cosine = 0.0
    scene.two_way = scene.dropping = scene.strict = scene.ray = scene.probing = False
    scene.rough = False
    scene.reporting, scene.pressed, scene.budget = True, ZERO, MAX_PIECES_MET
    scene.own.clear()
    scene.vertices.clear()
    low, high = both(FAR), both(-FAR)
    for number in range(len(form.parts)):
        piece = place_part(scene, scene.own, form, number, ZERO, turn)
        low, high = lower(low, piece.low), upper(high, piece.high)
    scene.low, scene.high, scene.own_vertices = low, high, len(scene.vertices)


@inline
def set_body(world: World, index: int, origin: Vec) -> None:
    set_shape(world, world.rows[index].form, origin, world.details[index].turn)
    world.scene.row = index


@kernel
def is_ignored(world: World, first: int, second: int) -> bool:
    """Whether the game has asked to ignore two entities in this step."""
    entity, other = min(first, second), max(first, second)
    low, high = 0, len(world.ignored)
    while low < high:
        pair = world.ignored[(low + high) >> 1]
        if pair.entity == entity and pair.other == other:
            return True
        if pair.entity < entity or (pair.entity == entity and pair.other < other):
            low = ((low + high) >> 1) + 1
        else:
            high = (low + high) >> 1
    return False


@inline
def admits(world: World, index: int) -> bool:
    """Whether the scene's body meets a row at all."""
    scene, row = world.scene, world.rows[index]
    if not row.flags & (scene.wanted | scene.floors) or index == scene.row:
        return False
    if not row.form.layer & scene.mask:
        return False
    if scene.row < 0:
        for entity in world.excluded:
            if entity == world.details[index].entity:
                return False
        return True
    entity = world.details[index].entity
    if not scene.layer & row.form.mask or entity == scene.skipped:
        return False
    return len(world.ignored) == 0 or not is_ignored(world, entity, world.details[scene.row].entity)


@inline
def shelves_for(scene: Scene) -> int:
    roles = scene.wanted | scene.floors
    shelves = STATIC_TIERS if roles & (STATIC | SENSOR) else 0
    if roles & (KINEMATIC | SENSOR):
        shelves |= 1 << DRIVEN_SHELF
    return shelves | 1 << DYNAMIC_SHELF | MOVER_TIERS if roles & DYNAMIC else shelves


@inline
def passes_near_anything(world: World, index: int, shift: Vec) -> bool:
    """Whether a row's filed bounds, drawn out along a shift, meet any but a dynamic body's."""
    low, high = low_of(world.filings[index]), high_of(world.filings[index])
    shelves = STATIC_TIERS | 1 << DRIVEN_SHELF
    search(world, shelves, low + lower(shift, ZERO), high + upper(shift, ZERO))
    return len(world.found) > 0


@kernel
def may_meet_terrain(world: World, index: int, shift: Vec) -> bool:
    """A quick test, by bounds, of whether shifting a dynamic body could bring it to terrain."""
    if world.rows[index].flags & NEAR_TERRAIN:
        return True
    if dot(shift, shift) < MARGIN * MARGIN:
        return False
    measure(world, index, False)
    return passes_near_anything(world, index, shift)


@inline
def place_of(world: World, index: int) -> Vec:
    """Where a row stands, relative to the scene's origin and at the scene's time."""
    scene = world.scene
    return world.rows[index].position - scene.origin - move_of(world, index) * scene.left


@inline
def clear_others(scene: Scene) -> None:
    scene.others.clear()
    scene.vertices.resize(scene.own_vertices)


@inline
def corners_to_try(scene: Scene, own: int, other: int) -> int:
    return scene.own[own].count if scene.others[other].kind == BOWL else 1


@kernel
def is_passing_through(world: World, index: int, first: int, shift: Vec) -> bool:
    """Whether the shifted body is inside the one-way pieces from `first` on."""
    scene = world.scene
    spin = abs(world.details[index].spin) * world.dt if world.rows[index].flags & KINEMATIC else 0.0
    arm = length(place_of(world, index)) + length(scene.high - scene.low)
    for other in range(first, len(scene.others)):
        for own in scene.own:
            depth = separation(scene, own, scene.others[other], 0, shift, 0.0).depth
            if depth > ONE_WAY_SLOP + spin * arm:
                return True
    return scene.dropping


@inline
def faces_up(world: World, index: int, normal: Vec) -> bool:
    return dot(normal, perpendicular(world.details[index].turn)) > ONE_WAY_UP


@kernel
def _meet(world: World, index: int, first: int) -> bool:
    """Add meetings with one row's pieces from `first` on. False if gathering must stop."""
    scene = world.scene
    shift, pad = scene.gathered_at, both(scene.margin)
    one_way = scene.others[first].one_way and not scene.two_way
    count, first_vertex, relative = len(scene.meetings), scene.others[first].first, ZERO
    if one_way:
        moved = move_of(world, scene.row) - move_of(world, index)
        relative = world.rows[scene.row].velocity - surface_velocity(world, index, scene.origin)
        if is_passing_through(world, index, first, -moved * scene.look_back):
            scene.others.resize(first)
    for other in range(first, len(scene.others)):
        b = scene.others[other]
        b.row = index
        for own in range(len(scene.own)):
            a = scene.own[own]
            if not boxes_meet(a.low + shift - pad, a.high + shift + pad, b.low, b.high):
                continue
            if one_way:
                normal = separation(scene, a, b, 0, ZERO, FAR).normal
                if not faces_up(world, index, normal) or dot(relative, normal) * world.dt > 1e-6:
                    continue
            for corner in range(corners_to_try(scene, own, other)):
                gap = separation(scene, a, b, corner, shift, scene.margin)
                if gap.depth >= -scene.margin or b.kind == BOWL:
                    meeting = scene.meetings.push()
                    meeting.own, meeting.other, meeting.corner = own, other, corner
                    meeting.depth, meeting.normal, meeting.bend = gap.depth, gap.normal, gap.bend
                    if scene.probing and gap.depth > scene.tolerance:
                        return False
    if len(scene.meetings) == count:
        scene.others.resize(first)
        scene.vertices.resize(first_vertex)
    return len(scene.meetings) <= scene.budget


@kernel
def gather_row(world: World, index: int) -> bool:
    """Add the meetings with one row. False if it stopped early."""
    scene, form, at = world.scene, world.rows[index].form, place_of(world, index)
    first = len(scene.others)
    if form.kind != TILES:
        for number in range(len(form.parts)):
            place_part(scene, scene.others, form, number, at, world.details[index].turn)
        return _meet(world, index, first)
    low = scene.low + scene.gathered_at - both(scene.margin) - at
    high = scene.high + scene.gathered_at + both(scene.margin) - at
    left, right = span_of_cells(form, low.x, high.x, form.columns)
    bottom, top = span_of_cells(form, low.y, high.y, form.rows)
    if left > right:
        return True
    if (right - left + 1.0) * (top - bottom + 1.0) > MAX_CELLS_UNDER:
        return False
    for row in range(bottom, top + 1):
        for column in range(left, right + 1):
            if tile_at(form, column, row) != EMPTY:
                first = len(scene.others)
                place_tile(world, form, column, row, at)
                if not _meet(world, index, first):
                    return False
    return True


@kernel
def list_nearby(world: World, shift: Vec, margin: float) -> None:
    """Put in `world.sorted`, by entity, the rows near the shifted body that it meets."""
    scene = world.scene
    world.sorted.clear()
    if scene.only >= 0:
        add_key(world.sorted, 0, scene.only)
        return
    at, pad = scene.origin + shift, both(margin)
    search(world, shelves_for(scene), at + scene.low - pad, at + scene.high + pad)
    for index in world.found:
        if admits(world, index):
            add_key(world.sorted, world.details[index].entity, index)
    if len(world.sorted) > 1:
        sort_keys(world, world.sorted)


@kernel
def gather_listed(world: World, shift: Vec, margin: float) -> bool:
    """Make the meetings those with the listed rows. False if it stopped early."""
    scene = world.scene
    scene.gathered_at, scene.margin = shift, margin
    scene.meetings.clear()
    clear_others(scene)
    for item in world.sorted:
        if not gather_row(world, item.index):
            scene.margin = -FAR
            return False
    return True


@inline
def gather(world: World, shift: Vec, margin: float) -> bool:
    """Make the meetings all that lie within `margin` of the shifted body."""
    list_nearby(world, shift, margin)
    return gather_listed(world, shift, margin)

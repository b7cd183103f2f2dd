"""Casts and overlap tests for the game, and `collide`."""

from .escape import deepest_meeting, find_escape
from .pieces import witness
from .records import NO_TILE, SENSOR, SOLIDS, Form
from .runtime import Vec, entry, inline, kernel
from .scene import clear_others, gather, gather_row, list_nearby, move_origin, set_shape
from .shelves import file_movers
from .sweep import sweep
from .tiles import named_cell
from .tolerances import FAR, FLAT, GATHER_MARGIN
from .vectors import ZERO, heading, length, unit
from .world import TOO_MANY_TILES, Answer, Strike, World

_UNTURNED = Vec(1.0, 0.0)


@kernel
def _ask(world: World, form: Form, origin: Vec, turn: Vec, mask: int, sensors: bool) -> None:
    if not world.filed:
        file_movers(world)
    set_shape(world, form, origin, turn)
    scene = world.scene
    scene.mask, scene.strict = mask, True
    scene.wanted = scene.blocking = SOLIDS | SENSOR if sensors else SOLIDS
    scene.ray = form.half.x == 0.0 and form.half.y == 0.0


@inline
def _answer(world: World, answer: Answer, strike: Strike, delta: Vec) -> None:
    answer.entity, answer.distance = world.details[strike.row].entity, strike.when * length(delta)
    answer.point = world.scene.origin + (delta * strike.when if world.scene.ray else strike.point)
    answer.normal, answer.column, answer.tile_row = strike.normal, NO_TILE, NO_TILE
    if strike.column != NO_TILE:
        form = world.rows[strike.row].form
        answer.column, answer.tile_row = named_cell(form, strike.column, strike.tile_row)


@entry
def cast_first(
    world: World,
    form: Form,
    x: float,
    y: float,
    angle: float,
    to_x: float,
    to_y: float,
    mask: int,
    sensors: bool,
) -> tuple[int, float, float, float, float, float, int, int]:
    """The fields of the first `Answer` on the way, with entity -1 for none."""
    _ask(world, form, Vec(x, y), heading(angle) if angle else _UNTURNED, mask, sensors)
    delta = Vec(to_x - x, to_y - y)
    world.scene.two_way = length(delta) == 0.0
    stop = sweep(world, ZERO, delta, 0.0)
    if stop < 0 or world.fault:
        return -1, 0.0, 0.0, 0.0, 0.0, 0.0, 0, 0
    world.struck.resize(1)
    hit = world.struck[0]
    _answer(world, hit, world.scene.strikes[stop], delta)
    point, normal = hit.point, hit.normal
    return hit.entity, hit.distance, point.x, point.y, normal.x, normal.y, hit.column, hit.tile_row


@entry
def cast_rays(world: World, point: Form, mask: int, sensors: bool, every: bool) -> None:
    """Cast the lent rays. Each one's first hit goes in `answers`, or `every` hit in `struck`."""
    _ask(world, point, ZERO, _UNTURNED, mask, sensors)
    scene = world.scene
    scene.blocking = 0 if every else scene.blocking
    world.struck.clear()
    for number in range(len(world.ray_starts)):
        move_origin(scene, world.ray_starts[number])
        delta = world.ray_ends[number] - scene.origin
        scene.two_way = delta.x == 0.0 and delta.y == 0.0
        stop = sweep(world, ZERO, delta, 0.0)
        if every:
            for strike in scene.strikes:
                _answer(world, world.struck.push(), strike, delta)
        elif stop >= 0:
            _answer(world, world.answers[number], scene.strikes[stop], delta)
        else:
            miss = world.answers[number]
            miss.entity, miss.distance, miss.normal = -1, length(delta), ZERO
            miss.point = world.ray_ends[number]


@entry
def find_overlapping(
    world: World, form: Form, x: float, y: float, angle: float, mask: int, sensors: bool
) -> None:
    """List in `entities`, ascending, what a shape overlaps. A point also finds what it lies on."""
    _ask(world, form, Vec(x, y), heading(angle), mask, sensors)
    scene = world.scene
    scene.two_way = scene.probing = True
    scene.gathered_at, scene.margin = ZERO, 2.0 * scene.tolerance if scene.ray else 0.0
    list_nearby(world, ZERO, FLAT)
    world.entities.clear()
    for item in world.sorted:
        scene.meetings.clear()
        clear_others(scene)
        complete = gather_row(world, item.index)
        if not complete and len(scene.meetings) == 0:
            world.fault = TOO_MANY_TILES
        elif not complete or (scene.ray and deepest_meeting(scene)[0] >= -scene.margin):
            world.entities.append(world.details[item.index].entity)


@entry
def collide_forms(
    world: World,
    a: Form,
    x: float,
    y: float,
    angle: float,
    b: Form,
    b_x: float,
    b_y: float,
    b_angle: float,
) -> tuple[float, float, float, float, float]:
    """The depth, normal and point of the shortest move that frees a from b. Depth 0 if it is free.

    The world must have one row, which becomes b.
    """
    scene, row = world.scene, world.rows[0]
    row.form, row.position, world.details[0].turn = b, Vec(b_x, b_y), heading(b_angle)
    set_shape(world, a, Vec(x, y), heading(angle))
    scene.only, scene.two_way = 0, True
    gather(world, ZERO, GATHER_MARGIN)
    depth, which = deepest_meeting(scene)
    if depth <= scene.tolerance:
        return 0.0, 0.0, 0.0, 0.0, 0.0
    meeting = scene.meetings[which]
    own, other = scene.own[meeting.own], scene.others[meeting.other]
    point = witness(scene, own, other, ZERO, meeting.normal, 0.0) - meeting.normal * (0.5 * depth)
    normal = meeting.normal
    if len(a.parts) > 1 or len(b.parts) > 1:
        escape = find_escape(world, FAR)[1]
        depth, normal = length(escape), unit(escape)
    return depth, normal.x, normal.y, x + point.x, y + point.y

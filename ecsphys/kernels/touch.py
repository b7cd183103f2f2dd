"""The contacts of a body where it stands, with no normal taken from a buried face.

The game is told of each piece's own least overlap, unless its point is buried. The solver is given
the surfaces that the body rests on once the shortest move has freed it. These nearly always
coincide, and the merge makes one contact of the two.
"""

from .escape import cover, deepest_meeting, find_escape, is_free, overlaps_at
from .pieces import holds, witness
from .records import KINEMATIC, NEAR, REPORTED, SOLID, STATIC
from .report import report
from .runtime import Vec, inline, kernel
from .scene import gather
from .separation import INEXACT, Gap, separation
from .sweep import sweep
from .tolerances import CAST_DEPTH, FAR, FLAT, GATHER_MARGIN, MARGIN, PROBE, SAME_NORMAL
from .vectors import UP, ZERO, both, boxes_meet, dot, length, unit
from .world import BOWL, TOO_MANY_TILES, Meeting, Piece, Scene, World

_SQUEEZE = 4.0  # the longest way out from under a kinematic body, in depths


@kernel
def _is_buried(scene: Scene, meeting: Meeting, point: Vec) -> bool:
    """Whether another pair of pieces has the point too, and still overlaps after this push."""
    b = scene.others[meeting.other]
    # A bowl's tips are so thin that a body resting on its back may poke through to the arc.
    if b.kind == BOWL or b.hidden == (1 << b.count) - 1:
        return True
    for edge in range(b.count if b.hidden else 0):
        facing = dot(scene.vertices[b.first + edge].normal, meeting.normal) > SAME_NORMAL
        if facing and b.hidden >> edge & 1:
            return True
    push, slack = meeting.normal * meeting.depth, FLAT + scene.tolerance
    for rival in scene.meetings:
        theirs = scene.others[rival.other]
        if (rival.own == meeting.own and rival.other == meeting.other) or not boxes_meet(
            point - both(slack), point + both(slack), theirs.low, theirs.high
        ):
            continue
        shared = holds(scene, theirs, point, slack)
        shared = shared and holds(scene, scene.own[rival.own], point - push, slack)
        if shared and overlaps_at(scene, rival, push):
            return True
    return False


@kernel
def _report_overlaps(world: World) -> None:
    """Note every overlapped piece, and report those whose own contact is in the open."""
    scene = world.scene
    scene.touches.clear()
    for meeting in scene.meetings:
        if meeting.depth <= scene.tolerance:
            continue
        a, b = scene.own[meeting.own], scene.others[meeting.other]
        point = witness(scene, a, b, ZERO, meeting.normal, meeting.bend)
        touch = scene.touches.push()
        touch.row, touch.part, touch.column, touch.tile_row = b.row, b.part, b.column, b.tile_row
        touch.point = point - meeting.normal * (0.5 * meeting.depth)
        touch.exposed = touch.reported = not _is_buried(scene, meeting, point)
        if touch.exposed:
            normal, depth = meeting.normal, meeting.depth
            report(world, b.row, b.column, b.tile_row, normal, touch.point, depth, REPORTED)


@kernel
def _resting_gap(scene: Scene, meeting: Meeting, escape: Vec) -> Gap:
    """The gap to a piece from the freed body, or none if that piece is not really in its way.

    A neighbour behind a seam is as close as the surface itself. What tells them apart is that the
    body can come to touch a real surface while staying free, and then sinks in when pressed on.
    """
    a, b = scene.own[meeting.own], scene.others[meeting.other]
    nothing = Gap(-FAR, UP, 0.0)
    gap = separation(scene, a, b, meeting.corner, escape, MARGIN)
    if not -MARGIN <= gap.depth <= FLAT + scene.tolerance or gap.bend == INEXACT:
        return nothing
    travel = PROBE - gap.depth
    pressed = separation(scene, a, b, meeting.corner, escape - gap.normal * travel, 0.0)
    if pressed.depth <= 2.0 * scene.tolerance:
        return nothing
    if gap.depth < -scene.tolerance and not is_free(scene, escape + gap.normal * gap.depth):
        return nothing
    # Corner to corner, several normals tie. The one that resists the press is the surface's.
    unpressed = pressed.depth - travel * dot(gap.normal, pressed.normal)
    tied = abs(unpressed - gap.depth) <= 2.0 * scene.tolerance and pressed.bend != INEXACT
    if tied and dot(gap.normal, pressed.normal) < SAME_NORMAL:
        return Gap(gap.depth, pressed.normal, pressed.bend)
    return gap


@inline
def _is_news(scene: Scene, piece: Piece) -> bool:
    """Whether the body overlaps a piece whose own contact was buried. It then counts as told."""
    news = False
    for touch in scene.touches:
        same = touch.part == piece.part and touch.column == piece.column
        if same and touch.row == piece.row and touch.tile_row == piece.tile_row:
            if touch.exposed:
                return False
            news = touch.reported = True
    return news


@inline
def resting_flags(scene: Scene, normal: Vec, gap: float) -> int:
    """A surface with no overlap is a contact too, if the body's sweep has pressed it there."""
    touching = gap <= 4.0 * CAST_DEPTH * scene.tolerance
    return REPORTED if touching and dot(normal, scene.pressed) > 0.5 else NEAR


@kernel
def _report_rest(world: World, escape: Vec, solid: int) -> None:
    """Record the surfaces that the freed body rests on, and give each overlapped row a hit."""
    scene = world.scene
    cover(world, escape)
    main_normal, main_depth = unit(escape), 0.0
    for meeting in scene.meetings:
        gap = _resting_gap(scene, meeting, escape)
        if gap.depth == -FAR:
            continue
        a, b = scene.own[meeting.own], scene.others[meeting.other]
        overlap = dot(gap.normal, escape) + gap.depth
        flags = solid
        if overlap <= scene.tolerance:
            flags |= resting_flags(scene, gap.normal, -overlap) if solid else 0
        elif gap.depth >= -FLAT:
            flags |= REPORTED if _is_news(scene, b) else 0
            if overlap > main_depth:
                main_normal, main_depth = gap.normal, overlap
        if flags:
            point = witness(scene, a, b, escape, gap.normal, gap.bend)
            point -= gap.normal * (0.5 * overlap)
            contact = report(world, b.row, b.column, b.tile_row, gap.normal, point, overlap, flags)
            contact.bend = gap.bend
    told = False
    for touch in scene.touches:
        told |= touch.reported
    if not told or main_depth == 0.0:
        main_normal, main_depth = unit(escape), length(escape)
    first = 0
    while first < len(scene.touches):
        touch, told = scene.touches[first], False
        while first < len(scene.touches) and scene.touches[first].row == touch.row:
            told |= scene.touches[first].reported
            if length(scene.touches[first].point) < length(touch.point):
                touch = scene.touches[first]
            first += 1
        if not told:
            column, row, point = touch.column, touch.tile_row, touch.point
            depth = main_depth if main_depth > 0.0 else scene.high.y - scene.low.y
            report(world, touch.row, column, row, main_normal, point, depth, REPORTED)


@inline
def _squeezes_out(world: World, deepest: float) -> tuple[bool, Vec]:
    """The way out from among kinematic bodies, if one is near and leads through no wall."""
    scene = world.scene
    found, escape = find_escape(world, _SQUEEZE * deepest + GATHER_MARGIN)
    allowed = 0.5 * world.rows[scene.row].form.slow_move
    if not found or length(escape) <= allowed:
        return found, escape
    roles = scene.wanted, scene.blocking
    scene.wanted = scene.blocking = STATIC
    stop = sweep(world, ZERO, escape, 0.0)
    scene.wanted, scene.blocking = roles
    if stop < 0:
        return True, escape
    wall = scene.strikes[stop]
    return -dot(wall.normal, escape) * (1.0 - wall.when) <= allowed, escape


@kernel
def free_body(world: World) -> tuple[Vec, bool]:
    """The move that frees the body from what is gathered, and whether it is being crushed.

    A crushed body is freed from the static shapes alone, and the scene forgets kinematic ones.
    """
    scene = world.scene
    deepest, driven = deepest_meeting(scene)[0], False
    if deepest <= scene.tolerance:
        return ZERO, False
    for piece in scene.others:
        driven |= world.rows[piece.row].flags & scene.wanted & KINEMATIC != 0
    if driven:
        found, escape = _squeezes_out(world, deepest)
        if found:
            return escape, False
        scene.wanted = STATIC
        gather(world, ZERO, GATHER_MARGIN)
    found, escape = find_escape(world, FAR)
    return escape if found else ZERO, driven


@kernel
def touch_gathered(world: World, complete: bool, solid: int) -> tuple[Vec, bool]:
    """Record the contacts with what is gathered, and return `free_body`'s answer.

    `solid` is SOLID if the solver is to act on them, else 0.
    """
    scene = world.scene
    if not complete:
        world.fault, world.faulty_entity = TOO_MANY_TILES, world.details[scene.row].entity
    if not complete or len(scene.meetings) == 0:
        return ZERO, False
    _report_overlaps(world)
    escape, crushed = free_body(world)
    if solid == SOLID or len(scene.touches) > 0:
        _report_rest(world, escape, solid)
    return escape, crushed

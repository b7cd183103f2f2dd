"""Keeps a body that the step has sent a new way from passing through others.

Detection swept the paths that the bodies set out on. Those that have strayed from theirs are swept
again, from where they began to where they are. One that would sink deep into another body is held
where it reaches it. It keeps its speed, and the two hit in the next step.
"""

from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Int32, Table, Vec, prefetch
from ..base.tolerances import LODGED
from ..base.tuning import LOOK_AHEAD
from ..base.vectors import dot, length
from ..broad.pairs import pair_motions
from ..broad.proxies import travel_of
from ..contacts.records import add_contact
from ..contacts.twins import have_contact
from ..rigid.bodies import is_rigid
from ..search.meeting import (
    Touch,
    first_sinking,
    first_touch,
    overlap_at_end,
    sinking_depth,
    touch_at_start,
)
from ..state.bodies import ASLEEP, DYNAMIC, JOINTED, ROTATES, WALKS
from ..state.contacts import HELD, NEAR, SUNK
from ..state.pairs import Pair
from ..state.rows import (
    are_kept_apart,
    detail_of,
    discs_meet,
    discs_pass,
    entity_of,
    flags_of,
    has_stepped_on,
    is_fast_pair,
    is_ignored,
    margin_between,
    move_of,
    row_of,
    slow_move_between,
    swung_by,
    travel_between,
    turned_by,
)
from ..state.solver import Neighbours, Stray
from ..state.world import World
from .churning import churns, find_churning, is_jammed
from .neighbours import (
    ROOM,
    add_neighbours,
    cover_motions,
    depth_at_start,
    first_neighbours,
    has_no_room,
    list_cramped,
    may_be_held,
    next_of,
    pair_strays,
)
from .rewinding import group_of, hold_again, note_held_groups, rewind
from .shoves import carry_out_shove, note_rammed, refuse_shove, start_shoves
from .shoving import ANY_MASSES, BY_MASS, LIKE_MASSES, go_unheld, stay_within, try_shoving
from .strays import is_sunk, list_strays, make_due, move_stray, note_motion, return_stray, stray_of
from .whirling import whirls_clear

ALLOWED, SINKING = 0.5, 0.5
"""Two bodies may get that share of a slow move deep, or a share of that deeper than they were."""

CREEP = 0.05
"""A pair that is deeper than is allowed is swept if it moves by this share of that depth."""

FREEING = 2.25
"""Two that are being parted may get that many times as deep: nearly half of their thickness."""

JAM_DEPTH, THROUGH = 1.5, 2.0
"""In slow moves, of which a body is two and a half thick: the depth that a pair in a jam may sink
to, and that which no parting may take a pair beyond."""

CROWDED = 0.25
"""With strays over this share of the bodies, pairing all is quicker than searching for each."""

SCANNED_PAIRS = 64
"""With under this many pairs in all for each body that a round has moved, all are read."""

BYSTANDER = 0.25
"""A body that does under this share of a pair's closing is at first left where it is."""

EXACT_ROUNDS, MAX_ROUNDS = 8, 192
"""Once the first number have passed with no shove, a body that is held loses all of its motion."""


@inline
def _reach_of(world: World, index: int) -> float:
    stray = world.solver.strays[index]
    return stray.reach if stray.listed else 0.0


@inline
def _hold_alone(world: World, index: int, share: float) -> None:
    stray = make_due(world, index)
    stray.share = min(stray.share, share)


@kernel
def _hold(world: World, index: int, share: float) -> None:
    """All the bodies of a group of joints are held together."""
    moves = travel_of(world, index) > 0.0 and not flags_of(world, index) & ASLEEP
    if share < 1.0 and moves and share < stray_of(world, index).share:
        group = group_of(world, index)
        body = world.joints.groups[group].first_body if group >= 0 else -1
        _hold_alone(world, index, share)
        while body >= 0:
            _hold_alone(world, world.rigid.bodies[body].row, share)
            body = world.joints.members[body].next


@kernel
def _share_of(
    world: World, index: int, other: int, touch: Touch, towards: Vec, idle: float
) -> float:
    """A bystander, which does no more than the share `idle` of the closing, keeps its motion.

    If it is running away, its pursuer keeps up with it.
    """
    own, theirs = dot(move_of(world, index), towards), dot(move_of(world, other), towards)
    if swung_by(world, index) + swung_by(world, other) > 0.5 * (own - theirs):
        return touch.fraction
    if own <= idle * (own - theirs):
        return 1.0
    share = touch.fraction + (1.0 - touch.fraction) * theirs / own
    return share if share >= 0.0 and -theirs <= idle * (own - theirs) else touch.fraction


@inline
def _may_sink(world: World, a: int, b: int) -> bool:
    slow = slow_move_between(row_of(world, a), row_of(world, b))
    return discs_pass(world, a, b, (1.0 - SINKING) * ALLOWED * slow)


@inline
def _is_being_parted(world: World, pair: Neighbours, allowed: float) -> bool:
    """Whether two began in each other, and are moved only by the parting of overlaps."""
    a, b = pair.a, pair.b
    first, second = row_of(world, a), row_of(world, b)
    speed = length(first.velocity - second.velocity)
    if churns(world, a):
        speed += length(first.velocity)  # a heap that is swept along may be crushed as it goes
    for index in (a, b):
        speed += abs(detail_of(world, index).spin) * row_of(world, index).shape.swing
        if flags_of(world, index) & WALKS:  # a wall may have ended its walk, and left it no speed
            speed += travel_of(world, index) / world.step.dt
    least = margin_between(first, second) if is_rigid(world, a) else allowed
    return pair.depth > least and speed * world.step.dt < BYSTANDER * allowed


@kernel
def _hold_pair(world: World, a: int, b: int, sinking: Touch, allowed: float, exact: bool) -> None:
    first, second, touch = row_of(world, a), row_of(world, b), first_touch(world, a, b)
    if touch.fraction > 1.0:
        touch = sinking  # they are so deep that even a move within the skin is too much
    margin, travel = margin_between(first, second), travel_between(world, a, b)
    grouped = max(group_of(world, a), group_of(world, b)) >= 0
    sunk = touch.depth > margin and (first.flags | second.flags) & ROTATES != 0
    if grouped or not exact or touch.fraction * travel <= margin:
        add_contact(world, a, b, touch.normal, touch.point, 0.0, NEAR | HELD | sunk * SUNK)
    may_cross = travel > slow_move_between(first, second)
    least = hold_again(world, a, b, may_cross) if grouped else 0.0
    # A bystander would creep further into a deep pair. The rigid solver parts such a one itself.
    deep = touch.depth > allowed and not (is_rigid(world, a) or is_rigid(world, b))
    idle = 0.0 if deep else BYSTANDER
    for index, other, towards in ((a, b, -touch.normal), (b, a, touch.normal)):
        share = _share_of(world, index, other, touch, towards, idle) if exact else 0.0
        _hold(world, index, max(share, least))


@inline
def _slow_move_of(world: World, pair: Neighbours) -> float:
    return slow_move_between(row_of(world, pair.a), row_of(world, pair.b))


@inline
def _is_in_jam(world: World, pair: Neighbours) -> bool:
    is_shallow = pair.depth < JAM_DEPTH * _slow_move_of(world, pair)
    return is_shallow and (is_jammed(world, pair.a) or is_jammed(world, pair.b))


@inline
def _goes_past(world: World, pair: Neighbours) -> bool:
    """Whether two could end nearly as deep as they are thick."""
    return pair.depth + travel_between(world, pair.a, pair.b) > THROUGH * _slow_move_of(world, pair)


@inline
def _manner(world: World, pair: Neighbours) -> int:
    """Holding would part no overlap, and would stop a whole mechanism for two pieces of debris."""
    first, second = row_of(world, pair.a), row_of(world, pair.b)
    grouped = max(group_of(world, pair.a), group_of(world, pair.b)) >= 0
    is_debris = grouped and not (first.flags | second.flags) & JOINTED
    return LIKE_MASSES if is_debris or pair.depth > margin_between(first, second) else BY_MASS


@kernel
def _is_excused(world: World, a: int, b: int) -> bool:
    """Whether two may sink into each other."""
    ignored = is_ignored(world, entity_of(world, a), entity_of(world, b))
    return ignored or are_kept_apart(world, a, b) or has_stepped_on(world, a, b)


@kernel
def _keep_in_touch(world: World, a: int, b: int) -> None:
    """Two that are in each other have no contact if the paths that they set out on part.

    A game that steers them would set them on those again, and they would never be solved.
    """
    walks = (flags_of(world, a) | flags_of(world, b)) & WALKS
    if walks or have_contact(world, a, b) or _is_excused(world, a, b):
        return
    depth, normal = overlap_at_end(world, a, b)
    if depth > LODGED * slow_move_between(row_of(world, a), row_of(world, b)):
        add_contact(world, a, b, normal, touch_at_start(world, a, b).point, 0.0, NEAR | HELD)


@kernel
def _sweep_pair(world: World, pair: Neighbours, allowed: float, exact: bool) -> None:
    a, b = pair.a, pair.b
    first, second = row_of(world, a), row_of(world, b)
    sinking = first_sinking(world, a, b, SINKING * allowed, (1.0 - SINKING) * allowed)
    if sinking.fraction > 1.0:
        return
    if _is_excused(world, a, b):
        return
    if (first.flags | second.flags) & JOINTED and whirls_clear(world, a, b, allowed):
        return
    is_parted = _is_being_parted(world, pair, allowed)
    is_jam = is_parted and _is_in_jam(world, pair)
    # Freeing a heap of bodies that began in each other takes some of them deeper on the way.
    is_freed = is_parted and max(_reach_of(world, a), _reach_of(world, b)) < FAR
    are_discs = first.shape.is_disc & second.shape.is_disc  # which slide off each other
    is_loose = (are_discs or is_jam) and not _goes_past(world, pair)
    if is_freed and (is_loose or stay_within(world, a, b, sinking, FREEING * allowed)):
        return
    is_still = is_parted and not is_jam and length(first.velocity) * world.step.dt < allowed
    if try_shoving(world, a, b, sinking, allowed, ANY_MASSES if is_still else _manner(world, pair)):
        return
    if not (is_freed or go_unheld(world, a, b, sinking, allowed)):
        _hold_pair(world, a, b, sinking, allowed, exact)


@inline
def _may_cross(world: World, pair: Neighbours, slow: float) -> bool:
    """Two that are deep in each other could do that in short moves."""
    a, b, allowed = pair.a, pair.b, ALLOWED * slow
    first, second, travel = row_of(world, a), row_of(world, b), travel_between(world, a, b)
    if max(_reach_of(world, a), _reach_of(world, b)) > slow:
        if is_fast_pair(world, a, b) or (travel > allowed and discs_meet(first, second)):
            return True
        speed = length(first.velocity) + length(second.velocity)
        if travel > CREEP * allowed and speed * world.step.dt > BYSTANDER * allowed:
            return depth_at_start(world, pair) > allowed
    are_sunk = is_sunk(world, a) and is_sunk(world, b) and travel > CREEP * allowed
    return are_sunk and depth_at_start(world, pair) > slow and not _is_in_jam(world, pair)


@kernel
def _try_pair(world: World, pair: Neighbours, exact: bool) -> None:
    """The rule must not depend on how the pair was found."""
    first, second = row_of(world, pair.a), row_of(world, pair.b)
    slow = _slow_move_of(world, pair)
    if not _may_sink(world, pair.a, pair.b):
        return
    has_strayed = max(_reach_of(world, pair.a), _reach_of(world, pair.b)) > slow
    if has_strayed and world.solver.round == 0 and depth_at_start(world, pair) > LODGED * slow:
        _keep_in_touch(world, pair.a, pair.b)
    if _may_cross(world, pair, slow):
        allowed = max(ALLOWED * slow, margin_between(first, second))
        depth = depth_at_start(world, pair)
        pair.room = sinking_depth(depth, SINKING * allowed, (1.0 - SINKING) * allowed) - depth
        if has_no_room(world, pair):
            _sweep_pair(world, pair, allowed, exact)


@wide
def _list_sinking(world: World, pairs: Table[Pair]) -> None:
    found, count = world.solver.found, 0
    found.resize(len(pairs))
    for number in range(len(pairs)):
        a, b, found[count] = pairs[number].a, pairs[number].b, number
        count += _may_sink(world, a, b) & (a != b)
    found.resize(count)


@kernel
def _try_once(world: World, pairs: Table[Pair], has_twins: bool) -> None:
    """The first round, with no lists. With `has_twins`, two strays are paired both ways round."""
    solver = world.solver
    _list_sinking(world, pairs)
    for number in solver.found:
        a, b = pairs[number].a, pairs[number].b
        is_twin = has_twins and b < a and solver.strays[b].listed and solver.strays[b].round == 0
        if not is_twin and may_be_held(world, a, b):
            pair = add_neighbours(world, a, b)
            if has_no_room(world, pair):
                _try_pair(world, pair, True)
            solver.neighbours.clear()


@kernel
def _try_neighbours(world: World, rows: Table[Int32], exact: bool) -> None:
    """A pair of two of these rows is tried once. So all search first, or it could be missed."""
    solver = world.solver
    for index in rows:
        if flags_of(world, index) & DYNAMIC:
            first_neighbours(world, index)
    has_all = len(solver.neighbours) < SCANNED_PAIRS * len(rows)
    for index in rows:  # there may have been too many to keep
        has_all &= solver.strays[index].has_searched or not flags_of(world, index) & DYNAMIC
    if has_all:
        list_cramped(world)
        for place in range(len(solver.found)):
            prefetch(
                solver.neighbours[solver.found[min(place + LOOK_AHEAD, len(solver.found) - 1)]]
            )
            _try_pair(world, solver.neighbours[solver.found[place]], exact)
        return
    for index in rows:
        number = first_neighbours(world, index) if flags_of(world, index) & DYNAMIC else -1
        while number >= 0:
            pair = solver.neighbours[number]
            other, number = pair.a + pair.b - index, next_of(pair, index)
            is_first = (other > index) | (solver.strays[other].round != solver.round)
            if is_first & has_no_room(world, pair):
                _try_pair(world, pair, exact)


@inline
def _carry_out(world: World, index: int, stray: Stray) -> None:
    """What a round has asked of a body. Being held comes before being shoved."""
    if stray.share == 1.0:
        carry_out_shove(world, index)
        return
    refuse_shove(world, index)
    if group_of(world, index) >= 0 and not flags_of(world, index) & WALKS:
        rewind(world, index, stray)
    else:
        lost = stray.share - 1.0
        back, turn = move_of(world, index) * lost, turned_by(world, index) * lost
        if stray.share > 0.0 or not return_stray(world, index):
            note_rammed(world, index, stray, back, move_stray(world, index, back, turn))


@kernel
def hold_strays(world: World) -> None:
    """Every share in a round is worked out before any body moves, so their order doesn't matter."""
    solver = world.solver
    solver.held.clear()
    start_shoves(world)
    solver.neighbours.clear()
    solver.round = last_shove = 0
    while len(solver.strays) < len(world.bodies.rows):
        solver.strays.push().listed = False
    if world.step.moved and world.contacts.held and len(world.inputs.joints):
        note_held_groups(world)
    if world.step.moved and list_strays(world):
        find_churning(world)
        if (
            world.grid.calm == 0.0
            and world.grid.mostly_swift
            and len(solver.strayed) > CROWDED * len(world.bodies.movers)
        ):
            pair_motions(world)
            _try_once(world, world.pairs.candidates, False)
        else:
            cover_motions(world, solver.strayed, 0.0)
            pair_strays(world)
            _try_once(world, solver.near, True)
    for round in range(1, MAX_ROUNDS):
        if len(solver.held) == 0:
            break
        solver.suspects.swap(solver.held)
        solver.held.clear()
        for index in solver.suspects:
            stray = solver.strays[index]
            last_shove = round if stray.share == 1.0 else last_shove
            _carry_out(world, index, stray)
            note_motion(world, index, stray)
            stray.share, stray.reach, stray.round, stray.is_due = 1.0, FAR, round, False
        solver.round = round
        cover_motions(world, solver.suspects, ROOM)
        _try_neighbours(world, solver.suspects, round < last_shove + EXACT_ROUNDS)
    for index in solver.strayed:
        solver.strays[index].listed = False
    solver.strayed.clear()

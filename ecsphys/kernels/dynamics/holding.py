"""Keeps a body that the step has sent a new way from passing through others.

Detection swept the paths that the bodies set out on. Those that have strayed from theirs are swept
again, from where they began to where they are. One that would sink deep into another body is held
where it reaches it. It keeps its speed, and the two hit in the next step.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import dot, length
from ..broad.crowding import cover_of
from ..broad.heaps import without_own_heap
from ..broad.lookup import find_in_bounds
from ..broad.pairs import insert_motions, pair_motions
from ..broad.proxies import motion_corners, travel_of
from ..broad.static_pairs import layers_meet
from ..contacts.records import add_contact
from ..rigid.bodies import is_rigid
from ..search.meeting import Touch, first_sinking, first_touch, touch_at_start
from ..state.bodies import ASLEEP, DYNAMIC, JOINTED, ROTATES, UNITED, VOID, WALKS
from ..state.contacts import HELD, NEAR, SUNK, find_pair
from ..state.grid import DYNAMIC_LAYERS
from ..state.rows import (
    are_kept_apart,
    detail_of,
    discs_meet,
    discs_pass,
    entity_of,
    flags_of,
    is_fast_pair,
    is_ignored,
    margin_between,
    move_of,
    row_of,
    swung_by,
    turned_by,
)
from ..state.world import World
from .churning import churns, find_churning
from .rewinding import group_of, least_share, rewind
from .shoving import are_ploughed, carry_out_shove, note_driven, refuse_shove, try_shoving
from .strays import list_strays, make_due, move_stray, stray_of

ALLOWED, SINKING = 0.5, 0.5
"""Two bodies may get that share of a slow move deep, or a share of that deeper than they were."""

CREEP = 0.05
"""A pair that is deeper than is allowed is swept if it moves by this share of that depth."""

CROWDED = 0.25
"""With strays over this share of the bodies, pairing all is quicker than searching for each."""

BYSTANDER = 0.25
"""A body that does under this share of a pair's closing is at first left where it is."""

HEAPED_COVER = 5
"""A body whose middle is in this many others is in a heap, which could hardly spread if held."""

SHOVING_ROUNDS, EXACT_ROUNDS, MAX_ROUNDS = 32, 8, 192
"""Bodies may be shoved in the first number of rounds, or in any by one that is driven. Once the
second number have passed with no shove, a body that is held loses all of its motion."""


@inline
def _reach_of(world: World, index: int) -> float:
    stray = world.solver.strays[index]
    return stray.reach if stray.listed else 0.0


@inline
def _travel(world: World, a: int, b: int) -> float:
    return length(move_of(world, a) - move_of(world, b)) + swung_by(world, a) + swung_by(world, b)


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


@kernel
def _known_overlap(world: World, a: int, b: int) -> float:
    """The most that a solver has been given for the pair. A family's goes by part."""
    if (flags_of(world, a) | flags_of(world, b)) & UNITED:
        return FAR
    contacts, most = world.contacts.current, 0.0
    start, stop = find_pair(contacts, entity_of(world, a), entity_of(world, b))
    for number in range(start, stop):
        most = max(most, contacts[number].overlap)
    return most


@inline
def _is_being_parted(world: World, a: int, b: int, touch: Touch, allowed: float) -> bool:
    """Freeing a heap of bodies that began in each other takes some of them deeper on the way."""
    first, second = row_of(world, a), row_of(world, b)
    if _known_overlap(world, a, b) == 0.0:
        return False  # no solver has been parting these two
    speed = length(first.velocity - second.velocity)
    if churns(world, a):
        speed += length(first.velocity)  # a heap that is swept along may be crushed as it goes
    for index in (a, b):
        if _reach_of(world, index) == FAR:
            return False  # it has been held or shoved, so its speed says nothing of its move
        speed += abs(detail_of(world, index).spin) * row_of(world, index).shape.swing
    least = margin_between(first, second) if is_rigid(world, a) else allowed
    return touch.depth > least and speed * world.step.dt < BYSTANDER * allowed


@kernel
def _sweep_pair(world: World, a: int, b: int, exact: bool) -> None:
    first, second = row_of(world, a), row_of(world, b)
    slow = min(first.shape.slow_move, second.shape.slow_move)
    allowed = max(ALLOWED * slow, margin_between(first, second))
    sinking = first_sinking(world, a, b, SINKING * allowed, (1.0 - SINKING) * allowed)
    if sinking.fraction > 1.0:
        return
    ignored = is_ignored(world, first.entity, second.entity)
    if ignored or are_kept_apart(world, a, b):
        return
    touch = first_touch(world, a, b)
    if touch.fraction > 1.0:
        touch = sinking  # they are so deep that even a move within the skin is too much
    if _is_being_parted(world, a, b, touch, allowed):
        return
    grouped = max(group_of(world, a), group_of(world, b)) >= 0
    overlaps = touch.depth > margin_between(first, second)
    # Holding would part no overlap, and would stop a whole mechanism for two pieces of debris.
    jostles = overlaps or (grouped and not (first.flags | second.flags) & JOINTED)
    if try_shoving(world, a, b, touch, allowed, jostles) or are_ploughed(
        world, a, b, touch, allowed
    ):
        return
    if (
        grouped
        or not exact
        or touch.fraction * _travel(world, a, b) <= margin_between(first, second)
    ):
        sunk = overlaps and (first.flags | second.flags) & ROTATES != 0
        add_contact(world, a, b, touch.normal, touch.point, 0.0, NEAR | HELD | sunk * SUNK)
    least = least_share(world, a, b, _travel(world, a, b) > slow)
    # A bystander would creep further into a deep pair. The rigid solver parts such a one itself.
    deep = touch.depth > allowed and not (is_rigid(world, a) or is_rigid(world, b))
    idle = 0.0 if deep else BYSTANDER
    for index, other, towards in ((a, b, -touch.normal), (b, a, touch.normal)):
        share = _share_of(world, index, other, touch, towards, idle) if exact else 0.0
        _hold(world, index, max(share, least))


@inline
def _may_sink(world: World, a: int, b: int) -> bool:
    slow = min(row_of(world, a).shape.slow_move, row_of(world, b).shape.slow_move)
    return discs_pass(world, a, b, (1.0 - SINKING) * ALLOWED * slow)


@inline
def _are_heaped(world: World, a: int, b: int) -> bool:
    """One that lies in no other body, as a wall or a bullet does, is no part of a heap."""
    own, other = cover_of(world, a), cover_of(world, b)
    return min(own, other) > 0 and max(own, other) >= HEAPED_COVER


@kernel
def _may_creep(world: World, a: int, b: int, allowed: float) -> bool:
    """Two that are deep in each other could cross in short moves."""
    travel = _travel(world, a, b)
    speed = length(row_of(world, a).velocity) + length(row_of(world, b).velocity)
    if CREEP * allowed < travel <= allowed and speed * world.step.dt > BYSTANDER * allowed:
        is_known = _known_overlap(world, a, b) > 0.5 * allowed
        return is_known and touch_at_start(world, a, b).depth > allowed
    return travel > allowed


@inline
def _try_pair(world: World, a: int, b: int, exact: bool) -> None:
    """The rule must not depend on how the pair was found."""
    first, second = row_of(world, a), row_of(world, b)
    slow = min(first.shape.slow_move, second.shape.slow_move)
    solid = first.flags & second.flags & DYNAMIC != 0 and not (first.flags | second.flags) & VOID
    if solid and max(_reach_of(world, a), _reach_of(world, b)) > slow:
        near = is_fast_pair(world, a, b) or (
            discs_meet(first, second) and _may_creep(world, a, b, ALLOWED * slow)
        )
        if near and layers_meet(first, second) and not _are_heaped(world, a, b):
            a, b = (a, b) if first.entity < second.entity else (b, a)
            _sweep_pair(world, a, b, exact)


@inline
def _try_candidates(world: World) -> None:
    candidates, found, count = world.pairs.candidates, world.solver.found, 0
    found.resize(len(candidates))
    for number in range(len(candidates)):
        found[count] = number
        count += _may_sink(world, candidates[number].a, candidates[number].b)
    for place in range(count):
        _try_pair(world, candidates[found[place]].a, candidates[found[place]].b, True)


@kernel
def _search_for(world: World, index: int, round: int, exact: bool) -> None:
    solver = world.solver
    # A body that isn't listed may be this far outside its proxy.
    low, high = motion_corners(world, index, 2.0 * world.grid.calm)
    layers = without_own_heap(world, DYNAMIC_LAYERS, row_of(world, index).shape.group)
    find_in_bounds(world, layers, low, high, solver.found)
    for other in solver.found:
        if other > index or (
            other < index
            and not (_reach_of(world, other) > 0.0 and solver.strays[other].round == round)
        ):
            _try_pair(world, index, other, exact)


@kernel
def hold_strays(world: World) -> None:
    """Every share in a round is worked out before any body moves, so their order doesn't matter."""
    solver = world.solver
    solver.held.clear()
    solver.shoves.clear()
    solver.may_shove, last_shove = True, 0
    while len(solver.strays) < len(world.bodies.rows):
        solver.strays.push().listed = False
    if world.step.moved and list_strays(world):
        find_churning(world)
        if (
            world.grid.calm == 0.0
            and world.grid.mostly_swift
            and len(solver.strayed) > CROWDED * len(world.bodies.movers)
        ):
            pair_motions(world)
            _try_candidates(world)
        else:
            insert_motions(world, solver.strayed)
            for index in solver.strayed:
                _search_for(world, index, 0, True)
    for round in range(1, MAX_ROUNDS):
        if len(solver.held) == 0:
            break
        solver.suspects.swap(solver.held)
        solver.held.clear()
        solver.found.clear()
        for index in solver.suspects:
            stray = solver.strays[index]
            is_held = stray.share < 1.0
            if is_held and group_of(world, index) >= 0 and not flags_of(world, index) & WALKS:
                refuse_shove(world, index, stray)
                rewind(world, index, stray)
                if flags_of(world, index) & DYNAMIC:
                    solver.found.append(index)
            elif is_held:
                lost = stray.share - 1.0
                back, turn = move_of(world, index) * lost, turned_by(world, index) * lost
                refuse_shove(world, index, stray)
                note_driven(world, index, stray, back, move_stray(world, index, back, turn))
            else:
                carry_out_shove(world, index, solver.shoves[stray.shove])
                solver.found.append(index)
                last_shove = round
            stray.share, stray.reach, stray.round, stray.is_due = 1.0, FAR, round, False
        solver.may_shove = round < SHOVING_ROUNDS
        if len(solver.found):
            insert_motions(world, solver.found)  # they may have left their bounds
        for index in solver.suspects:
            if flags_of(world, index) & DYNAMIC:
                _search_for(world, index, round, round < last_shove + EXACT_ROUNDS)
    for index in solver.strayed:
        solver.strays[index].listed = False
    solver.strayed.clear()

"""Decides when to find manifolds again during the substeps, as bodies move too far for one set.

A manifold is a plane with fixed arms, which is right only near the pose that it was made at. So
each pair that moves, and each body's terrain, has an *encounter*. It makes its manifolds anew once
the two have moved by its leeway, and just before a hard hit.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.tolerances import SOON
from ..base.vectors import ZERO, is_zero, length
from ..contacts.records import clear_load
from ..search.neighbourhood import may_meet_terrain
from ..state.bodies import DYNAMIC, IMMERSED, JOINTED, WALKS
from ..state.contacts import IMPACT
from ..state.rigid import Encounter, Manifold, ManifoldPoint, Rigid, RigidBody, RigidIsland
from ..state.rows import detail_of, flags_of, row_of
from ..state.world import World
from .batches import close_batches, open_manifold
from .bodies import has_slid
from .contact import point_of, separation_of, speed_of
from .islands import SMALL_ISLAND, island_of
from .manifolds import set_excess_aside
from .refreshing import next_move, refresh_encounter
from .seeds import is_swapped

LEEWAY, HEAP_LEEWAY = 0.15, 0.6
"""The share of a slow move that a shape may make before its manifolds are found again.

The second is for a large island, in which the passes leave more error than that does.
"""

SLIGHT_TURN, HEAP_SLIGHT_TURN = 0.00025, 0.005
"""A turn that changes no hit by enough to matter, in the same two cases."""

ROLLING = 0.001
"""The share of a margin that a body may roll or rock before its manifolds are found again."""

PIVOTING, TOUCHING = 0.002, 0.1
"""The turn after which a point is found again, if its gap is under that share of a margin."""


@inline
def _is_heap(island: RigidIsland) -> bool:
    return island.bodies > SMALL_ISLAND and not (island.small or island.whole)


@inline
def leeway_of(world: World, body: int) -> float:
    shape, island = row_of(world, world.rigid.bodies[body].row).shape, island_of(world.rigid, body)
    share = HEAP_LEEWAY if _is_heap(island) else LEEWAY
    return max(share * shape.slow_move, shape.margin)


@kernel
def add_encounter(world: World, a: int, b: int) -> int:
    """Between two bodies, or with terrain if b is 0. It stands as where contacts were found."""
    rigid = world.rigid
    each, index = rigid.encounters.push(), rigid.bodies[a].row
    each.a, each.b, each.first, each.leeway = a, b, -1, leeway_of(world, a)
    each.shift, each.turn_a, each.turn_b, each.time, each.drift = ZERO, 0.0, 0.0, 0.0, 0.0
    each.pinned, each.ahead, each.clearance = has_slid(world, index), 0.0, 0.0
    if b:
        each.leeway = min(each.leeway, leeway_of(world, b))
        each.pinned = (flags_of(world, index) | flags_of(world, rigid.bodies[b].row)) & WALKS != 0
    else:
        rigid.tracks[a].encounter = len(rigid.encounters) - 1
    return len(rigid.encounters) - 1


@inline
def _travel(world: World, each: Encounter) -> float:
    rigid = world.rigid
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    swung = abs(a.turn - each.turn_a) * rigid.tracks[each.a].swing
    swung += abs(b.turn - each.turn_b) * rigid.tracks[each.b].swing
    return length(a.shift - b.shift - each.shift) + swung + each.drift * (rigid.time - each.time)


@inline
def _time_to_hit(world: World, encounter: Encounter) -> tuple[float, float]:
    """The seconds to the first hard hit of this substep, or FAR. Also the faster of its spins."""
    rigid, number, seconds, spin = world.rigid, encounter.first, FAR, 0.0
    least = rigid.bodies[encounter.a].calm
    while number >= 0:
        each = rigid.manifolds[number]
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        for which in range(each.count):
            closing = -speed_of(each, point_of(each, which), a, b)
            gap = max(separation_of(each, point_of(each, which), a, b), 0.0)
            if closing > least and gap < closing * min(SOON * rigid.h, seconds):
                own = abs(a.spin) * (rigid.tracks[each.a].swing > 0.0)
                seconds, spin = gap / closing, max(own, abs(b.spin))
        number = rigid.sources[number].next
    return min(seconds, rigid.h) if seconds < FAR else FAR, spin


@inline
def _add_pair_encounter(world: World, number: int) -> None:
    """For a pair's first intricate contact."""
    rigid, contact = world.rigid, world.contacts.current[number]
    swap = is_swapped(world, contact)
    a, b = (contact.other_row, contact.row) if swap else (contact.row, contact.other_row)
    place = add_encounter(world, rigid.slots[a], rigid.slots[b])
    rigid.encounters[place].pinned &= not contact.flags & IMPACT
    refresh_encounter(world, rigid.encounters[place])


@kernel
def _hide_new_overlaps(world: World, island: RigidIsland) -> None:
    """A body that terrain has moved may now be in others, and that must give no speed either."""
    rigid, number, island.freed = world.rigid, island.first_manifold, False
    while number >= 0 and (island.small or rigid.time == 0.0):
        open_manifold(rigid, number)
        set_excess_aside(rigid, rigid.manifolds[number], island.margin)
        number = rigid.manifolds[number].next


@inline
def _may_be_kept_back(world: World, body: RigidBody) -> bool:
    """Whether its forces alone have taken a body from terrain, on which others may hold it down."""
    row, lift = row_of(world, body.row), length(body.kick) * world.step.dt
    pulled = row.flags & (JOINTED | IMMERSED) != 0 or not is_zero(
        detail_of(world, body.row).used_force
    )
    pulled &= row.flags & (DYNAMIC | WALKS) == DYNAMIC
    return pulled and lift > row.shape.margin and may_meet_terrain(world, body.row, body.shift)


@kernel
def start_encounters(world: World) -> None:
    """Those of the intricate contacts. Terrain comes last, so that it has the last word."""
    rigid, contacts = world.rigid, world.contacts.current
    rigid.encounters.clear()
    for number in rigid.intricate_pairs:
        _add_pair_encounter(world, number)
    for number in range(1, len(rigid.bodies)):
        rigid.tracks[number].on_terrain |= _may_be_kept_back(world, rigid.bodies[number])
        if rigid.tracks[number].on_terrain:
            place = add_encounter(world, number, 0)
            refresh_encounter(world, rigid.encounters[place])
    for number in rigid.intricate:
        clear_load(contacts[number])


@inline
def _meet_hit(world: World, each: Encounter, stale: bool) -> None:
    """A hit that is due takes the normal and the arms of its own moment."""
    seconds, spin = _time_to_hit(world, each)
    slight = HEAP_SLIGHT_TURN if _is_heap(island_of(world.rigid, each.a)) else SLIGHT_TURN
    if seconds < FAR and (stale or spin * seconds > slight):
        each.ahead = seconds if spin * seconds > slight else 0.0
        refresh_encounter(world, each)
        each.ahead = 0.0


@inline
def _is_stale(world: World, each: Encounter, travel: float) -> bool:
    return travel > each.leeway and travel + next_move(world, each) > each.clearance


@inline
def _has_pivoted(world: World, encounter: Encounter) -> bool:
    """Whether a body has turned on terrain that it touches. Fixed arms would hold it down."""
    rigid, island = world.rigid, island_of(world.rigid, encounter.a)
    turn = abs(rigid.bodies[encounter.a].turn - encounter.turn_a)
    may_pivot = encounter.b == 0 and rigid.tracks[encounter.a].swing > 0.0 and not encounter.pinned
    number = encounter.first if may_pivot and turn > PIVOTING and not _is_heap(island) else -1
    while number >= 0:
        each, number = rigid.manifolds[number], rigid.sources[number].next
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        for which in range(each.count):
            if separation_of(each, point_of(each, which), a, b) < TOUCHING * island.margin:
                return True
    return False


@kernel
def _touches_soon(rigid: Rigid, each: Manifold, point: ManifoldPoint, island: RigidIsland) -> bool:
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    closing = max(-speed_of(each, point, a, b), 0.0) * (SOON * rigid.h)
    return separation_of(each, point, a, b) < closing + TOUCHING * island.margin


@inline
def _has_rolled(world: World, encounter: Encounter, travel: float) -> bool:
    """Whether a lone point of touch has moved. An old manifold gives a rocking body energy."""
    rigid, island = world.rigid, island_of(world.rigid, encounter.a)
    number = encounter.first if travel > ROLLING * island.margin and not _is_heap(island) else -1
    while number >= 0:
        each, source = rigid.manifolds[number], rigid.sources[number]
        if source.rolls and each.count:
            second = each.count == 2 and _touches_soon(rigid, each, each.second, island)
            if _touches_soon(rigid, each, each.first, island) != second:
                return True
        number = source.next
    return False


@kernel
def leave_curves(world: World) -> None:
    """Turn each ball on an arc or a corner to the normal that the next step will begin with."""
    rigid = world.rigid
    for each in rigid.encounters:
        is_ball = each.b == 0 and rigid.tracks[each.a].swing == 0.0 and not each.pinned
        if is_ball and _has_rolled(world, each, _travel(world, each)):
            refresh_encounter(world, each)
    close_batches(rigid)


@inline
def refresh_terrain_of(world: World, body: int) -> None:
    if world.rigid.tracks[body].encounter >= 0:
        each = world.rigid.encounters[world.rigid.tracks[body].encounter]
        if not each.pinned and _is_stale(world, each, _travel(world, each)):
            refresh_encounter(world, each)


@kernel
def refresh_encounters(world: World) -> None:
    rigid = world.rigid
    for each in rigid.encounters:
        travel = 0.0 if each.pinned else _travel(world, each)
        island_of(rigid, each.a).lively |= each.drift > 0.0
        if (
            _is_stale(world, each, travel)
            or _has_pivoted(world, each)
            or _has_rolled(world, each, travel)
        ):
            refresh_encounter(world, each)
        if not each.pinned and (
            rigid.bodies[each.a].lively | rigid.bodies[each.b].lively | (each.drift > 0.0)
        ):
            _meet_hit(world, each, 0.0 < travel <= each.leeway)
    for island in rigid.islands:
        if island.freed:
            _hide_new_overlaps(world, island)
    close_batches(rigid)

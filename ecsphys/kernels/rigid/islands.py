"""Joins the rigid solver's bodies into islands, and decides how each is to be solved."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.sets import join
from ..base.tolerances import CHURNING, HIGH_MASS_RATIO
from ..base.vectors import dot, is_zero
from ..state.rigid import Manifold, Rigid, RigidIsland
from ..state.rows import row_of
from ..state.world import World
from .bodies import note_ratio
from .contact import load_of

SMALL_ISLAND = 16
"""The exact solver takes an island of no more bodies than this, whenever passes fall short."""

UNEVEN_HEAP, UNEVEN_COLUMN = 24, 128
"""With very unlike masses it takes this many, or this many if their contacts form no loop."""


@inline
def island_of(rigid: Rigid, body: int) -> RigidIsland:
    return rigid.islands[rigid.bodies[body].island]


@inline
def is_churning(island: RigidIsland) -> bool:
    return island.swift > CHURNING and not (island.small or island.whole)


@inline
def is_loaded(rigid: Rigid, island: RigidIsland) -> bool:
    number = island.first_manifold
    while number >= 0 and load_of(rigid.manifolds[number]) == 0.0:
        number = rigid.manifolds[number].next
    return number >= 0


@inline
def _add_island(rigid: Rigid) -> None:
    island = rigid.islands.push()
    island.first_body, island.first_manifold, island.bodies, island.pairs = -1, -1, 0, 0
    island.mass, island.lightest, island.heaviest, island.margin = 0.0, 0.0, FAR, FAR
    island.jointed = island.small = island.uneven = island.bouncy = island.grounded = False
    island.pinched = island.lively = island.overlapped = island.borne = island.freed = False
    island.first_push, island.pushed = -1, 0.0
    island.lands = island.presses = island.wedged = False
    island.parts, island.passive, island.swift, island.intricate = False, True, 0, 0
    island.mended, island.anchored, island.whole, island.elastic = False, False, False, True


@inline
def _join(rigid: Rigid, a: int, b: int) -> None:
    dynamic = min(rigid.bodies[a].inverse_mass, rigid.bodies[b].inverse_mass) > 0.0
    if dynamic and rigid.parents[a] != rigid.parents[b]:
        join(rigid.parents, a, b)


@inline
def _number_islands(world: World) -> None:
    rigid = world.rigid
    rigid.islands.clear()
    _add_island(rigid)
    for number in range(1, len(rigid.bodies)):
        body, parent = rigid.bodies[number], rigid.parents[number]
        if body.inverse_mass == 0.0:
            continue
        if parent == number:
            _add_island(rigid)
        # A parent is never after its member, so it has its island by now.
        body.island = len(rigid.islands) - 1 if parent == number else rigid.bodies[parent].island
        island, shape = rigid.islands[body.island], row_of(world, body.row).shape
        rigid.tracks[number].next, island.first_body = island.first_body, number
        island.bodies, island.mass = island.bodies + 1, island.mass + 1.0 / body.inverse_mass
        island.lightest = max(island.lightest, body.inverse_mass)
        island.heaviest = min(island.heaviest, body.inverse_mass)
        island.margin = min(island.margin, shape.margin)
        island.swift += dot(body.shift, body.shift) > shape.slow_move * shape.slow_move


@inline
def _classify(island: RigidIsland) -> None:
    island.uneven = island.lightest > HIGH_MASS_RATIO * island.heaviest
    most = UNEVEN_COLUMN if island.pairs + island.intricate < island.bodies else UNEVEN_HEAP
    fits = island.bodies <= (most if island.uneven else SMALL_ISLAND)
    island.small = fits and island.bodies > 0 and not island.jointed


@inline
def _list_pushes(rigid: Rigid) -> None:
    for number in range(len(rigid.pushes)):
        each = rigid.pushes[number]
        island = island_of(rigid, each.a)
        island.pushed = max(island.pushed, abs(each.speed))
        if rigid.bodies[each.b].inverse_mass == 0.0 or island_of(rigid, each.b) is island:
            each.next, island.first_push = island.first_push, number
            island.wedged |= island.bodies > 2  # a push bears many times the weight of those


@kernel
def find_rigid_islands(world: World) -> None:
    """Once the seeds are listed."""
    rigid, slots, contacts = world.rigid, world.rigid.slots, world.contacts.current
    rigid.parents.resize(len(rigid.bodies))
    for number in range(len(rigid.bodies)):
        rigid.parents[number] = number
    for seed in rigid.seeds:
        _join(rigid, slots[seed.a], slots[seed.b])
    for number in rigid.intricate_pairs:
        _join(rigid, slots[contacts[number].row], slots[contacts[number].other_row])
    for joint in world.joints.constraints:
        _join(rigid, joint.ends.a, joint.ends.b)
    _number_islands(world)
    for seed in rigid.seeds:
        island_of(rigid, slots[seed.a]).pairs += 1
    for number in rigid.intricate_pairs:
        island_of(rigid, slots[contacts[number].row]).intricate += 1
    _list_pushes(rigid)


@kernel
def classify_islands(rigid: Rigid) -> None:
    """Once it is known which have joints."""
    rigid.watched.clear()
    for number in range(1, len(rigid.islands)):
        _classify(rigid.islands[number])
        island = rigid.islands[number]
        # A whirling mechanism loses a little energy even if it touches nothing.
        island.bouncy = island.jointed and island.elastic
        if island.small or island.whole or island.bouncy:
            rigid.watched.append(number)


@inline
def note_manifold(rigid: Rigid, each: Manifold) -> None:
    """Tell an island of one of its manifolds."""
    island, a, b = island_of(rigid, each.a), rigid.bodies[each.a], rigid.bodies[each.b]
    island.grounded |= b.inverse_mass == 0.0
    if each.bounce > 0.0:
        if not (island.bouncy or island.small or island.whole):
            rigid.watched.append(a.island)
        island.bouncy = True
    still = b.inverse_mass > 0.0 or (is_zero(b.velocity) and b.spin == 0.0)
    island.elastic &= each.bounce == 1.0 and each.friction + each.rolling_limit == 0.0 and still
    island.passive &= each.bounce <= 1.0 and each.tangent_speed == 0.0 and still
    if island.uneven and not (island.small or each.owned):
        note_ratio(rigid, a, b)

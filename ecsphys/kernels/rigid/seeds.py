"""Lists the contacts that the rigid solver acts on, and clips the common ones four at a time."""

from ..base.decorators import inline, kernel, wide
from ..base.lanes import LANES, four
from ..base.memory import prefetch_later
from ..geometry.convex_lanes import ClipLanes, clips
from ..geometry.piece_lanes import FourRows, fits_a_lane, place_four_pairs, tolerances_at
from ..state.bodies import DYNAMIC
from ..state.rigid import Foot, ManifoldSeed
from ..state.rows import flags_of, row_of
from ..state.shapes import CIRCLE
from ..state.world import World
from .bodies import is_rigid, is_solved


@inline
def _set_foot(foot: Foot, points: ClipLanes, lane: int) -> None:
    foot.across, foot.height = points.across[lane], points.height[lane]
    foot.separation = points.separation[lane]


@inline
def _set_feet(seed: ManifoldSeed, first: ClipLanes, second: ClipLanes, lane: int) -> None:
    _set_foot(seed.first, first, lane)
    _set_foot(seed.second, second, lane)


@inline
def _to_clip(world: World, place: int) -> ManifoldSeed:
    """Spare lanes repeat the last."""
    listed = world.rigid.to_clip
    return world.rigid.seeds[listed[min(place, len(listed) - 1)]]


@wide
def _clip_seeds(world: World) -> None:
    own, other = world.probe.own_lanes, world.probe.other_lanes
    for place in range(0, len(world.rigid.to_clip), LANES):
        p, q = _to_clip(world, place), _to_clip(world, place + 1)
        r, s = _to_clip(world, place + 2), _to_clip(world, place + 3)
        origins = place_four_pairs(
            world, FourRows(p.a, q.a, r.a, s.a), FourRows(p.b, q.b, r.b, s.b)
        )
        normals = four(p.normal, q.normal, r.normal, s.normal)
        first, second = clips(own, other, normals, tolerances_at(origins))
        _set_feet(p, first, second, 0)
        _set_feet(q, first, second, 1)
        _set_feet(r, first, second, 2)
        _set_feet(s, first, second, 3)


@inline
def _add_seed(world: World, number: int) -> None:
    rigid, contact = world.rigid, world.contacts.current[number]
    a, b, normal = contact.row, contact.other_row, contact.normal
    if not flags_of(world, a) & DYNAMIC:
        a, b, normal = b, a, -normal
    if is_solved(world, contact) and is_rigid(world, a):
        first, second, seed = row_of(world, a).shape, row_of(world, b).shape, rigid.seeds.push()
        prefetch_later(seed)
        seed.contact, seed.a, seed.b, seed.normal = number, a, b, normal
        seed.clipped = first.kind != CIRCLE and fits_a_lane(first) and fits_a_lane(second)
        if seed.clipped:
            rigid.to_clip.append(len(rigid.seeds) - 1)


@kernel
def list_seeds(world: World) -> None:
    """In the order of the contacts, which is that of the entities, and with terrain last."""
    rigid, contacts = world.rigid, world.contacts.current
    rigid.seeds.clear()
    rigid.to_clip.clear()
    rigid.on_terrain.clear()
    for number in range(len(contacts)):
        contact = contacts[number]
        prefetch_later(contact)
        if flags_of(world, contact.row) & flags_of(world, contact.other_row) & DYNAMIC:
            _add_seed(world, number)
        else:
            rigid.on_terrain.append(number)
    for number in rigid.on_terrain:
        _add_seed(world, number)
    _clip_seeds(world)

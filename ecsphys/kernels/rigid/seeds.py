"""Lists the contacts that the rigid solver acts on, and clips the common ones four at a time."""

from ..base.decorators import inline, kernel, wide
from ..base.lanes import LANES, four
from ..base.memory import prefetch_later
from ..geometry.convex_lanes import ClipLanes, clips
from ..geometry.piece_lanes import (
    FourRows,
    fits_a_lane,
    margins_between,
    place_four_pairs,
    tolerances_at,
)
from ..geometry.placement import is_better_probe
from ..state.bodies import DYNAMIC
from ..state.contacts import REPEATS, SWEPT, ContactRecord
from ..state.rigid import Foot, ManifoldSeed
from ..state.rows import flags_of, row_of
from ..state.shapes import CIRCLE
from ..state.world import World
from .bodies import is_solved, slot_of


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
        rows, others = FourRows(p.a, q.a, r.a, s.a), FourRows(p.b, q.b, r.b, s.b)
        origins = place_four_pairs(world, rows, others)
        flat = tolerances_at(origins, margins_between(world, rows, others))[1]
        normals = four(p.normal, q.normal, r.normal, s.normal)
        first, second = clips(own, other, normals, flat)
        _set_feet(p, first, second, 0)
        _set_feet(q, first, second, 1)
        _set_feet(r, first, second, 2)
        _set_feet(s, first, second, 3)


@inline
def _is_simple(world: World, contact: ContactRecord) -> bool:
    """Whether two dynamic bodies have one manifold, which their end poses give."""
    first, second = row_of(world, contact.row).shape, row_of(world, contact.other_row).shape
    single = len(first.pieces) == 1 and len(second.pieces) == 1
    single &= not (first.has_parts or second.has_parts)
    return single and not (first.one_way or second.one_way or contact.flags & SWEPT)


@inline
def is_swapped(world: World, contact: ContactRecord) -> bool:
    """Whether the second body of a pair's contact is the first of its manifolds."""
    return is_better_probe(row_of(world, contact.other_row).shape, row_of(world, contact.row).shape)


@inline
def _add_seed(world: World, number: int) -> None:
    rigid, contact = world.rigid, world.contacts.current[number]
    seed, swaps = rigid.seeds.push(), is_swapped(world, contact)
    a, b = (contact.other_row, contact.row) if swaps else (contact.row, contact.other_row)
    prefetch_later(seed)
    first, second = row_of(world, a).shape, row_of(world, b).shape
    seed.contact, seed.a, seed.b = number, a, b
    seed.normal = -contact.normal if swaps else contact.normal
    seed.clipped = first.kind != CIRCLE and fits_a_lane(first) and fits_a_lane(second)
    if seed.clipped:
        rigid.to_clip.append(len(rigid.seeds) - 1)


@kernel
def list_seeds(world: World) -> None:
    """In the order of the contacts, which is that of the entities. The rest are `intricate`."""
    rigid, contacts = world.rigid, world.contacts.current
    rigid.seeds.clear()
    rigid.to_clip.clear()
    rigid.intricate.clear()
    rigid.intricate_pairs.clear()
    rows = -1, -1
    for number in range(len(contacts)):
        contact = contacts[number]
        prefetch_later(contact)
        a, b = flags_of(world, contact.row), flags_of(world, contact.other_row)
        slot = slot_of(rigid, contact.row if a & DYNAMIC else contact.other_row)
        if slot == 0 or not is_solved(world, contact):
            continue
        if a & b & DYNAMIC and _is_simple(world, contact):
            _add_seed(world, number)
        else:
            rigid.intricate.append(number)
            rigid.tracks[slot].on_terrain |= not a & b & DYNAMIC
            is_new = (contact.row, contact.other_row) != rows and not contact.flags & REPEATS
            if is_new and a & b & DYNAMIC:
                rigid.intricate_pairs.append(number)
                rows = contact.row, contact.other_row
    _clip_seeds(world)

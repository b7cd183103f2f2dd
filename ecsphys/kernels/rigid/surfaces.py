"""Joins the patches that lie on one surface, so that its manifolds don't depend on its pieces.

Plot each point's separation against its place along the surface. A body can first touch only at
the corners of the lower hull of that plot, and a point over a seam is never one of them.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Table, Vec
from ..base.tolerances import SAME_ANGLE
from ..base.vectors import dot, perpendicular
from ..contacts.materials import are_alike, material_of
from ..state.bodies import STATIC
from ..state.parts import root_of
from ..state.probe import up_sign
from ..state.rigid import Patch, PatchPoint, Rigid
from ..state.rows import flags_of
from ..state.world import World

IN_LINE = 0.001
"""A point that dips under the line through two others by this share of a margin isn't on it."""


@kernel
def _are_one_surface(world: World, one: Patch, two: Patch) -> bool:
    """Whether two patches could be of one shape, for all the difference that it makes."""
    if one.on_arc | two.on_arc | one.pinched | two.pinched:
        return False
    # The parts of a kinematic body are rows of their own, which move as one.
    static = flags_of(world, one.row) & flags_of(world, two.row) & STATIC != 0
    if not (static or root_of(world, one.row) == root_of(world, two.row)):
        return False
    p, q = one.first, two.first
    if (p.own_part == q.own_part) & (p.other_part == q.other_part):
        return True
    own = material_of(world, p.own_part, p.other_part)
    return are_alike(own, material_of(world, q.own_part, q.other_part))


@inline
def _take_ends(ends: Table[PatchPoint], patch: Patch) -> None:
    ends.append(patch.first)
    if patch.second.separation < FAR:
        ends.append(patch.second)
    patch.first.separation = FAR


@kernel
def _outermost(ends: Table[PatchPoint], way: Vec, flat: float) -> int:
    """Of two that are level with each other, it takes the nearer."""
    found = 0
    for number in range(1, len(ends)):
        beyond = dot(ends[number].own - ends[found].own, way)
        if beyond > flat or (beyond > -flat and ends[number].separation < ends[found].separation):
            found = number
    return found


@inline
def _gap_of(point: PatchPoint) -> float:
    """A body may just miss one piece and hit the next, so only true gaps show what is in line."""
    return point.separation - point.spare


@inline
def _deepest_between(world: World, tangent: Vec, left: PatchPoint, right: PatchPoint) -> int:
    """The point that dips furthest under the line between two, or -1.

    A tip may be listed twice, if it will just miss one piece and hit the next. The hit counts.
    """
    ends, found, deepest, flat = (
        world.rigid.ends,
        -1,
        IN_LINE * world.probe.margin,
        world.probe.flat,
    )
    for number in range(len(ends)):
        end = ends[number]
        before, after = dot(end.own - left.own, tangent), dot(right.own - end.own, tangent)
        if min(before, after) > flat:
            line = (_gap_of(left) * after + _gap_of(right) * before) / (before + after)
            dip = line - _gap_of(end)
            is_tied = found >= 0 and abs(dip - deepest) <= flat and end.spare != ends[found].spare
            if end.spare < ends[found].spare if is_tied else dip > deepest:
                found, deepest = number, dip
    return found


@inline
def _list_corners(world: World, tangent: Vec) -> None:
    """In `rigid.found`, in their order along the tangent."""
    ends, corners, flat = world.rigid.ends, world.rigid.found, world.probe.flat
    left, last = _outermost(ends, -tangent, flat), _outermost(ends, tangent, flat)
    corners.clear()
    corners.append(left)
    while dot(ends[last].own - ends[left].own, tangent) > flat:
        right = deeper = last
        while deeper >= 0:
            right, deeper = deeper, _deepest_between(world, tangent, ends[left], ends[deeper])
        corners.append(right)
        left = right


@inline
def _first_paired(rigid: Rigid, flat: float) -> int:
    """Corners pair off from this one, 0 or 1, so that the nearest has its nearer neighbour."""
    ends, corners, best, least = rigid.ends, rigid.found, 0, FAR
    for place in range(len(corners) - 1):
        both_gaps = ends[corners[place]].separation + ends[corners[place + 1]].separation
        if both_gaps < least - flat:
            best, least = place, both_gaps
    return best & 1


@kernel
def _remake(world: World, number: int) -> None:
    """Make patches of the listed ends. The first takes the place of the one of that number."""
    rigid, patches = world.rigid, world.rigid.patches
    # The order of the points tells in the result, and a mirror would swap them.
    _list_corners(world, perpendicular(patches[number].normal) * up_sign(world.probe))
    corners, place, alone = rigid.found, 0, _first_paired(rigid, world.probe.flat)
    while place < len(corners):
        if place:
            patches.resize(len(patches) + 1)
            patches[len(patches) - 1] = patches[number]
        patch = patches[len(patches) - 1 if place else number]
        patch.first, paired = rigid.ends[corners[place]], alone <= place < len(corners) - 1
        patch.second = rigid.ends[corners[place + paired]]
        if not paired:
            patch.second.separation = FAR
        place += 1 + paired


@kernel
def join_surfaces(world: World) -> None:
    patches, ends, kept = world.rigid.patches, world.rigid.ends, 0
    count = len(patches)
    for number in range(count):
        patch = patches[number]
        ends.clear()
        for later in range(number + 1, count if patch.first.separation < FAR else 0):
            other = patches[later]
            alike = (
                other.first.separation < FAR and dot(patch.normal, other.normal) > 1.0 - SAME_ANGLE
            )
            if alike and _are_one_surface(world, patch, other):
                _take_ends(ends, other)
        if len(ends):
            _take_ends(ends, patch)
            _remake(world, number)
    for number in range(len(patches)):
        patches[kept] = patches[number]
        kept += patches[number].first.separation < FAR
    patches.resize(kept)

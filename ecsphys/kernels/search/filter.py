"""What a search meets. A filter is a value, so no callee can change its caller's."""

from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.memory import Vec
from ..base.tolerances import RIGID_SLOP
from ..base.vectors import dot, length, perpendicular, rotate
from ..geometry.separation import separation
from ..geometry.tiles import run_beyond, stretch_tile
from ..state.bodies import DYNAMIC, KINEMATIC, ROTATES, SENSOR, STATIC
from ..state.grid import DRIVEN_LAYER, DYNAMIC_LAYERS, STATIC_TIERS
from ..state.parts import body_row, parts_meet, root_of, surface_of
from ..state.probe import PlacedPiece, own_part_of, part_of, up_sign
from ..state.rows import (
    are_kept_apart,
    detail_of,
    entity_of,
    flags_of,
    is_ignored,
    move_of,
    row_of,
    spun_by,
    traits_of,
    turned_by,
)
from ..state.shapes import TILES
from ..state.world import World

ONE_WAY_SLOP = 0.2
"""A body that began the step deeper than this in a one-way shape is passing through it."""

ONE_WAY_UP = 0.1
"""A one-way shape blocks along normals whose dot product with its up is above this."""


# Filter.options
TWO_WAY = 1 << 0  # one-way shapes count as plain ones
DROPPING = 1 << 1  # one-way shapes don't count
LOOK_BACK = 1 << 2  # one-way shapes are judged from the start of the step, not from here
STRICT = 1 << 3  # a sweep that starts inside something hits it, whichever way it goes
STANDS = 1 << 4  # dynamic bodies stop a sweep too, but only as a floor
SIDES = 1 << 5  # a character's sweep meets neither floors nor ceilings
IN_CROWD = 1 << 6  # a sweep misses the pairs that the probe's crowd leaves out
PUSHES = 1 << 7  # a character is looking for a body to push


class Filter(NamedTuple):
    roles: int  # that it meets
    blocking: int  # the roles that stop a sweep
    mask: int
    options: int
    only: int  # a row to meet alone, or -1
    skipped: int  # the root entity of a family, or -1
    rewind: float  # others are placed this share of their move before its end
    earlier: float  # and this share of their move and of their turn before that


@inline
def body_filter(world: World, index: int, roles: int, blocking: int, options: int) -> Filter:
    return Filter(roles, blocking, row_of(world, index).shape.mask, options, -1, -1, 0.0, 0.0)


@inline
def pair_filter(other: int, options: int) -> Filter:
    return Filter(0, 0, 0, options, other, -1, 0.0, 0.0)


@inline
def with_roles(old: Filter, roles: int, blocking: int) -> Filter:
    return Filter(
        roles, blocking, old.mask, old.options, old.only, old.skipped, old.rewind, old.earlier
    )


@inline
def with_options(old: Filter, options: int) -> Filter:
    options |= old.options
    return Filter(
        old.roles, old.blocking, old.mask, options, old.only, old.skipped, old.rewind, old.earlier
    )


@inline
def with_rewind(old: Filter, rewind: float) -> Filter:
    return Filter(
        old.roles, old.blocking, old.mask, old.options, old.only, old.skipped, rewind, old.earlier
    )


@inline
def with_skipped(old: Filter, skipped: int) -> Filter:
    return Filter(
        old.roles, old.blocking, old.mask, old.options, old.only, skipped, old.rewind, old.earlier
    )


@inline
def with_only(old: Filter, only: int) -> Filter:
    return Filter(
        old.roles, old.blocking, old.mask, old.options, only, old.skipped, old.rewind, old.earlier
    )


@inline
def frozen_at(old: Filter, earlier: float) -> Filter:
    """Others stand still, as they were that share of the step before its end."""
    return Filter(
        old.roles, old.blocking, old.mask, old.options, old.only, old.skipped, 0.0, earlier
    )


@inline
def without_kinematic(old: Filter) -> Filter:
    return with_roles(old, old.roles & ~KINEMATIC, old.blocking)


@inline
def floor_roles(filter: Filter) -> int:
    return DYNAMIC if filter.options & STANDS else 0


@inline
def grid_layers_for(filter: Filter) -> int:
    roles = filter.roles | floor_roles(filter)
    layers = STATIC_TIERS if roles & (STATIC | SENSOR) else 0
    if roles & (KINEMATIC | SENSOR):
        layers |= 1 << DRIVEN_LAYER
    return layers | DYNAMIC_LAYERS if roles & DYNAMIC else layers


@inline
def admits(world: World, filter: Filter, index: int) -> bool:
    """Whether the probe meets a row at all."""
    probe, row = world.probe, row_of(world, index)
    if not row.flags & (filter.roles | floor_roles(filter)) or index == probe.row:
        return False
    if not row.shape.layer & filter.mask or 0 <= filter.only != index:
        return False
    if probe.row < 0:
        for entity in world.inputs.excluded:
            if entity == entity_of(world, root_of(world, index)):
                return False
        return True
    entity = entity_of(world, index)
    if not probe.layer & row.shape.mask or (probe.group and probe.group == row.shape.group):
        return False
    if filter.skipped >= 0 and filter.skipped == entity_of(world, root_of(world, index)):
        return False
    if are_kept_apart(world, index, probe.row):
        return False
    ignoring = len(world.inputs.ignored) > 0
    return not (ignoring and is_ignored(world, entity, entity_of(world, probe.row)))


@inline
def pieces_meet(world: World, filter: Filter, a: PlacedPiece, b: PlacedPiece) -> bool:
    """Of two rows that meet. The parts of a union have layers of their own."""
    if max(a.part, b.part) < 0:
        return True
    if world.probe.row < 0:
        return surface_of(world, b.part).layer & filter.mask != 0
    return parts_meet(world, own_part_of(world.probe, a), part_of(b))


@inline
def _is_stopped(world: World, filter: Filter, index: int) -> bool:
    """Whether the character that is being planned takes a body where terrain stops it."""
    if not (len(world.plans.stopped) and world.plans.flights[index].stopped):
        return False
    floor = body_row(world, traits_of(world, world.probe.row).character.state.floor_row)
    # Only its top matters in a slow character: one that is pushed must give way as it means to.
    return floor != index and (filter.options & STANDS != 0 or not world.plans.flights[index].slow)


@inline
def place_of(world: World, filter: Filter, index: int) -> Vec:
    """Where a row stands, relative to the probe's origin and at the filter's time."""
    position, back = row_of(world, index).position, filter.rewind + filter.earlier
    if _is_stopped(world, filter, index):
        back = max(back, 1.0 - world.plans.flights[index].ends)
    return position - world.probe.origin - move_of(world, index) * back


@inline
def turn_of(world: World, filter: Filter, index: int) -> Vec:
    """The cosine and sine of its angle then."""
    detail, back = detail_of(world, index), filter.earlier
    back = back * spun_by(world, index) if back else 0.0
    if _is_stopped(world, filter, index) and world.plans.flights[index].unturned:
        back = turned_by(world, index)
    return heading(detail.angle - back) if back else detail.turn


@kernel
def is_passing_through(world: World, filter: Filter, index: int, first: int, shift: Vec) -> bool:
    """Whether the shifted probe is inside a row's one-way pieces, placed from `first` on."""
    probe, turned = world.probe, 0.0
    if flags_of(world, index) & KINEMATIC:
        turned = abs(detail_of(world, index).spin) * world.step.dt
    arm = length(place_of(world, filter, index)) + length(probe.high - probe.low)
    slop = ONE_WAY_SLOP * (row_of(world, probe.row).shape.scale if probe.row >= 0 else 1.0)
    if probe.row >= 0 and flags_of(world, probe.row) & ROTATES:
        # It rests a little way in, and has turned already.
        swung = abs(detail_of(world, probe.row).turned) * length(probe.high - probe.low)
        slop += RIGID_SLOP * row_of(world, probe.row).shape.scale + swung
    is_inside, is_tile = filter.options & DROPPING != 0, row_of(world, index).shape.kind == TILES
    for other in range(first, len(probe.others)):
        piece = probe.others[other]
        if is_tile:
            # A row of these is one floor, or a round body would catch on the next one's corner.
            left, right = run_beyond(world, piece, -1), run_beyond(world, piece, 1)
            stretch_tile(probe, piece, piece.low.x - left, piece.high.x + right)
        for own in probe.own:
            if pieces_meet(world, filter, own, piece):
                depth = separation(probe, own, piece, 0, shift, 0.0).depth
                is_inside |= depth > slop + turned * arm
        if is_tile:
            stretch_tile(probe, piece, piece.low.x, piece.high.x)
        if is_inside:
            break
    return is_inside


@inline
def own_up(world: World, index: int) -> Vec:
    """The way that a row's top faces."""
    return perpendicular(detail_of(world, index).turn) * up_sign(world.probe)


@inline
def faces_up(world: World, part: int, normal: Vec) -> bool:
    up = rotate(own_up(world, part), surface_of(world, part).turn)
    return dot(normal, up) > ONE_WAY_UP

"""Gives each body in a fluid or a force field its acceleration for this step.

    buoyancy = -density A g           at the centroid of the submerged area A
    drag     = -drag density ∫ u dA   where u is the velocity through the fluid
    waves    = -c ∫ u·up dx           along the waterline
           c = WAVE_DAMPING drag √(density g m / size)

The rigid solver spreads them over its substeps for a body that is held up. Those of such a body are
taken half a step ahead, or they would add energy.

A body so light that they would shake it gets *ballast*: more mass, for this step and in the solvers
too. That only slows it, so it still comes to rest where the forces balance.
"""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import FAR, MAX_PIECES_MET
from ..base.memory import Vec
from ..base.sorting import add_key, first_at_least, sort_keys
from ..base.tolerances import FLAT
from ..base.vectors import ZERO, both, boxes_meet, cross, dot, length, perpendicular, rotate, unit
from ..geometry.placement import probe_pivot
from ..search.filter import TWO_WAY, body_filter, with_only, with_rewind
from ..search.neighbourhood import deepest_pair, gather
from ..state.bodies import FALLS, IMMERSED, JOINTED, PROJECTILE, RIGID, ROLES, SENSOR
from ..state.contacts import ADRIFT, SOLID
from ..state.media import FluidRecord, Immersion
from ..state.parts import part_row, shapes_meet
from ..state.rows import (
    are_kept_apart,
    detail_of,
    flags_of,
    gravity_of,
    inverse_inertia_of,
    move_of,
    pivot_of,
    row_of,
)
from ..state.shapes import TILES
from ..state.world import World
from .submersion import make_dry, measure_submerged

WAVE_DAMPING, MOST_DAMPING = 0.6, 2.0
"""Twice the damping ratio of a body's bobbing, for a drag of 1, and at most."""

BALLAST, BALLAST_DAMPING = 2.0, 1.2
"""A body's mass is at least this times its stiffness × dt². Its bobbing then has that damping."""


@kernel
def list_extents(world: World) -> None:
    """With room for each medium's own move."""
    media, listed = world.media, world.inputs.media
    while len(media.immersions) < len(world.bodies.rows):
        media.immersions.push().pressed = False
    media.extents.resize(len(listed))
    media.order.items.clear()
    for number in range(len(listed)):
        index, extent = listed[number].row, media.extents[number]
        row, turn = row_of(world, index), detail_of(world, index).turn
        size, half = abs(turn), row.shape.half
        half = Vec(dot(half, size), half.x * size.y + half.y * size.x)
        half = both(FAR) if row.shape.kind == TILES and row.shape.outside else half
        centre = row.position + rotate(row.shape.centre, turn)
        half += abs(row.velocity) * world.step.dt
        extent.low, extent.high = centre - half, centre + half
        if row.flags & SENSOR:
            add_key(media.order, math.floor(extent.low.x), number)
    sort_keys(media.order)
    furthest = -FAR
    for item in media.order.items:
        furthest = max(furthest, media.extents[item.index].high.x)
        media.extents[item.index].furthest = furthest


@inline
def _rank(world: World, number: int) -> tuple[float, int]:
    """Where fluids overlap, the densest prevails, and then the one with the highest id."""
    medium = world.inputs.media[number]
    return medium.fluid.density if medium.has_fluid else -1.0, number


@inline
def _add_near(world: World, number: int) -> None:
    near, place = world.media.near, len(world.media.near)
    near.append(number)
    while place > 0 and _rank(world, near[place - 1]) < _rank(world, number):
        near[place], place = near[place - 1], place - 1
    near[place] = number


@inline
def _find_near(world: World, index: int, pivot: Vec, skin: float) -> None:
    media, shape, items = world.media, row_of(world, index).shape, world.media.order.items
    reach = both(length(shape.centre) + length(shape.centroid) + length(shape.half) + skin)
    low, high = pivot - reach, pivot + reach
    media.near.clear()
    for place in range(first_at_least(items, math.floor(high.x) + 1) - 1, -1, -1):
        extent, other = (
            media.extents[items[place].index],
            world.inputs.media[items[place].index].row,
        )
        if extent.furthest < low.x:
            break
        if boxes_meet(low, high, extent.low, extent.high) and other != index:
            meet = shapes_meet(shape, row_of(world, other).shape)
            if meet and not are_kept_apart(world, index, other):
                _add_near(world, items[place].index)


@kernel
def _gather_from(world: World, index: int, other: int, skin: float) -> float:
    """It gives the greatest depth. The medium is taken as far ahead as the body is."""
    filter = with_rewind(with_only(body_filter(world, index, SENSOR, 0, TWO_WAY), other), 1.0)
    shift = row_of(world, other).velocity * -world.media.ahead
    gather(world, filter, shift, skin, MAX_PIECES_MET)
    return deepest_pair(world)[0]


@inline
def _add_fields(world: World, index: int, pivot: Vec) -> tuple[Vec, Vec]:
    """The winds and the pulls. A pull fades where one step would take a body past its centre."""
    wind, pull, dt = ZERO, ZERO, world.step.dt
    for number in world.media.near:
        medium = world.inputs.media[number]
        if medium.has_field and _gather_from(world, index, medium.row, 0.0) > 0.0:
            between = row_of(world, medium.row).position - move_of(world, medium.row) - pivot
            apart = max(length(between), abs(medium.field.pull) * dt * dt)
            wind += medium.field.acceleration
            pull += between * (medium.field.pull / apart) if apart > 0.0 else ZERO
    return wind, pull


@inline
def _add_fluid(
    world: World, index: int, fluid: FluidRecord, flow: Vec, gravity: Vec, sums: Immersion
) -> float:
    """Add to the force and torque in `pull` and `twist`. It gives the mass that the body needs."""
    row, part, dt = row_of(world, index), world.media.submerged, world.step.dt
    up, pull, turning = unit(-gravity), length(gravity), inverse_inertia_of(world, index) * row.mass
    spin, through = detail_of(world, index).spin * (turning > 0.0), row.velocity - flow
    density, size = fluid.density, 2.0 * length(row.shape.half)
    rolling = (size * size * size / 12.0 + length(part.moment)) * turning
    needed = BALLAST * dt * dt * density * pull * max(size, rolling)
    ratio = min(WAVE_DAMPING * fluid.drag, MOST_DAMPING)
    ratio = max(ratio, BALLAST_DAMPING) if needed > row.mass else ratio
    drag, waves = fluid.drag * density, 0.0
    if part.width > FLAT * row.shape.scale and part.spread > 0.0:
        mass = max(min(row.mass, density * row.shape.area), needed)
        waves = ratio * math.sqrt(density * pull * mass / size)
        # The ballast has drag too, or a light body would drift for ever.
        sums.pull -= through * (min(fluid.drag, 0.5 / dt) * max(needed - row.mass, 0.0))
    rise = dot(through, up)
    sums.pull -= gravity * (density * part.area)
    sums.pull -= (through * part.area + perpendicular(part.moment) * spin) * drag
    sums.pull -= up * (waves * (rise * part.width + spin * part.arm))
    sums.twist -= cross(part.moment, gravity * density + through * drag) + drag * spin * part.polar
    sums.twist -= waves * (rise * part.arm + spin * part.spread)
    sums.load += (flow * drag - gravity * density) * part.area
    damping = drag * (part.area + part.polar * turning)
    return needed + dt * (damping + waves * (part.width + part.spread * turning))


@inline
def _is_fluid(world: World, place: int) -> bool:
    return place < len(world.media.near) and world.inputs.media[world.media.near[place]].has_fluid


@kernel
def immerse(world: World, index: int) -> None:
    """Before the body's motion."""
    row, detail, media, dt = (
        row_of(world, index),
        detail_of(world, index),
        world.media,
        world.step.dt,
    )
    if not row.flags & FALLS or not row.flags & ROLES or row.flags & IMMERSED:
        return
    media.ahead = 0.5 * dt if row.flags & JOINTED or media.immersions[index].pressed else 0.0
    own, pivot = gravity_of(world, index), pivot_of(world, index) + row.velocity * media.ahead
    skin = BALLAST * dt * dt * length(own)  # a light body keeps its ballast as it bobs clear
    _find_near(world, index, pivot, skin)
    if len(media.near) == 0:
        return
    turn = heading(detail.angle + media.ahead * detail.spin) if media.ahead else detail.turn
    probe_pivot(world, index, pivot, turn)
    wind, pull = _add_fields(world, index, pivot)
    sums, gravity, needed = media.immersions[index], own + pull, 0.0
    sums.pull = sums.load = (gravity + wind) * row.mass
    sums.twist, sums.weight, sums.floats = 0.0, length(gravity) * row.mass, False
    sums.drifts = length(wind) > 0.0
    make_dry(media)
    for place in range(len(media.near)):
        medium = world.inputs.media[media.near[place]]
        if medium.has_fluid and _gather_from(world, index, medium.row, skin) >= -skin:
            water, is_last = row_of(world, medium.row), not _is_fluid(world, place + 1)
            at, is_flush = pivot - world.probe.origin, water.shape.kind == TILES
            measure_submerged(world, at, unit(-gravity), is_flush, is_last)
            if not sums.floats or media.submerged.area > FLAT * row.shape.area:
                flow = medium.fluid.flow + water.velocity
                needed += _add_fluid(world, index, medium.fluid, flow, gravity, sums)
                sums.floats = True
                sums.drifts |= length(flow) > 0.0
    if sums.floats or length(wind) + length(pull) > 0.0:
        media.immersed.append(index)
        sums.own_mass, sums.mass = row.mass, max(row.mass, needed)
        sums.twist *= inverse_inertia_of(world, index) * (row.mass / sums.mass)
        sums.pull = sums.pull / sums.mass - own
        row.flags |= IMMERSED
        row.mass = row.mass if row.flags & PROJECTILE else sums.mass


@inline
def _mark_pressed(world: World, pressed: bool) -> None:
    """The bodies that the rigid solver held up in the last step."""
    for contact in world.contacts.current:
        if contact.normal_impulse > 0.0 and contact.flags & (SOLID | ADRIFT) == SOLID:
            a, b = (
                part_row(world, contact.row, contact.entity),
                part_row(world, contact.other_row, contact.other),
            )
            if (
                min(a, b) >= 0
                and (flags_of(world, contact.row) | flags_of(world, contact.other_row)) & RIGID
            ):
                world.media.immersions[contact.row].pressed = pressed
                world.media.immersions[contact.other_row].pressed = pressed


@kernel
def immerse_bodies(world: World) -> None:
    list_extents(world)
    _mark_pressed(world, True)
    for index in world.bodies.movers:
        immerse(world, index)
    _mark_pressed(world, False)


@kernel
def end_immersions(world: World) -> None:
    """A mass that the game has written since stands."""
    for index in world.media.immersed:
        row, each = row_of(world, index), world.media.immersions[index]
        row.flags &= ~IMMERSED
        row.mass = each.own_mass if row.mass == each.mass else row.mass
    world.media.immersed.clear()

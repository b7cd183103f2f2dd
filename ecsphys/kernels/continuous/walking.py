"""How a character moves over the ground and through the air. A plan's position is a shift here."""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import MAX_RETRIES, MAX_SLIDES
from ..base.memory import Vec
from ..base.tolerances import (
    CEILING,
    MIN_STEP,
    OVERHANG,
    SAME_ANGLE,
    SMOOTH_COSINE,
)
from ..base.vectors import ZERO, dot, is_zero, length
from ..contacts.materials import gentle_speed
from ..geometry.tiles import named_cell
from ..search.filter import Filter, with_roles
from ..search.stairs import is_atop_stairs
from ..search.sweep import free_fraction, sweep
from ..state.bodies import DYNAMIC
from ..state.character import CharacterRecord
from ..state.plans import Plan
from ..state.probe import Probe
from ..state.rows import along_surface, entity_of, flags_of, row_of, surface_velocity, traits_of
from ..state.search import SweepHit
from ..state.shapes import NO_TILE
from ..state.world import World
from .corners import corner_height, way_round_corner
from .hits import report_hit, report_passed

LEAST_STRIDE = 0.1
"""In margins."""

MAX_GRADIENT = 100.0
"""The steepest floor that a character is snapped down to, as rise over run."""


@inline
def right_of(probe: Probe) -> Vec:
    return along_surface(probe.up)


@inline
def gradient(probe: Probe, normal: Vec) -> float:
    """How much a surface rises for each pixel to the right."""
    return -dot(normal, right_of(probe)) / dot(normal, probe.up)


@inline
def _character(world: World) -> CharacterRecord:
    return traits_of(world, world.probe.row).character


@inline
def _clearance(hit: SweepHit, delta: Vec) -> float:
    """How far a concave arc curves into a straight move that starts along it: d² / 2r."""
    if hit.arc_radius > 0.0:
        return min(dot(delta, delta) / (2.0 * hit.arc_radius), length(delta))
    return 0.0


@kernel
def _is_low(world: World, filter: Filter, edge: Vec, at: Vec, height: float) -> bool:
    """Whether an edge is one step above the feet, or on a flight of such steps."""
    if dot(edge - at, world.probe.up) - world.probe.feet <= height + world.probe.flat:
        return True
    return _character(world).step_height > 0.0 and is_atop_stairs(world, filter, at, edge, height)


@kernel
def is_floor(world: World, filter: Filter, hit: SweepHit, at: Vec) -> bool:
    """A surface within the slope, or the edge of one that a round character is stepping onto."""
    probe = world.probe
    upness = dot(hit.normal, probe.up)
    if upness >= probe.floor_cosine:
        return True
    is_edge = upness > 0.0 and hit.ledge >= probe.floor_cosine
    return is_edge and _is_low(world, filter, hit.point, at, _character(world).step_height)


@kernel
def _stand_on(world: World, plan: Plan, hit: SweepHit) -> None:
    probe, state, upness = world.probe, plan.state, dot(hit.normal, world.probe.up)
    state.on_floor = True
    state.floor_normal = hit.normal if upness >= probe.floor_cosine else probe.up
    state.floor_point, state.on_face = (
        hit.point - plan.position,
        abs(hit.ledge - upness) < SAME_ANGLE,
    )
    state.floor_row, state.floor_entity = hit.part, entity_of(world, hit.part)
    state.on_tile = hit.column != NO_TILE
    state.floor_column = state.floor_tile_row = 0
    if state.on_tile:
        tilemap = row_of(world, hit.row).shape
        state.floor_column, state.floor_tile_row = named_cell(
            world, tilemap, hit.column, hit.tile_row
        )


@inline
def cling_to(world: World, plan: Plan, hit: SweepHit) -> None:
    _stand_on(world, plan, hit)
    plan.state.floor_normal, plan.state.clinging = hit.normal, True


@inline
def _catches(world: World, plan: Plan, hit: SweepHit) -> bool:
    """Whether a falling character meets a concave arc fast and flat enough to cling to it."""
    character, up = _character(world), world.probe.up
    if not character.has_cling_speed or hit.arc_radius <= 0.0 or dot(hit.normal, up) <= 0.0:
        return False
    along = abs(dot(plan.velocity, along_surface(hit.normal)))
    fast = along > max(character.cling_speed, SMOOTH_COSINE * length(plan.velocity))
    return fast and dot(plan.velocity, up) < 0.0


@kernel
def advance(world: World, filter: Filter, plan: Plan, delta: Vec) -> int:
    """Move as far along `delta` as is free, through any sensors. Gives the stop, or -1."""
    stop = sweep(world, filter, plan.position, delta, 0.0)
    report_passed(world, plan.velocity, world.step.dt, world.step.dt)
    plan.position += delta * free_fraction(world, stop)
    return stop


@kernel
def _step_up(world: World, filter: Filter, plan: Plan, stride: float) -> float:
    """Try to go up, on and down again. Gives the share of the stride made, 0 if there's no step.

    A step's height counts from where its floor was, before this step's gravity moved that.
    """
    probe, least, dt = world.probe, MIN_STEP * row_of(world, plan.row).shape.scale, world.step.dt
    sag = min(max(-dot(plan.floor_velocity, probe.up), 0.0), length(world.settings.gravity) * dt)
    height = max(_character(world).step_height, least) + sag * dt
    stop = sweep(world, filter, plan.position, probe.up * height, 0.0)
    lift = probe.up * (height * free_fraction(world, stop))
    stop = sweep(world, filter, plan.position + lift, right_of(probe) * stride, 0.0)
    made = free_fraction(world, stop)
    if abs(stride) * made < world.probe.press:
        return 0.0
    above = plan.position + lift + right_of(probe) * (stride * made)
    stop = sweep(world, filter, above, -lift, 0.0)
    landed = above - lift * free_fraction(world, stop)
    if stop >= 0:
        hit = world.sweep.hits[stop]
        low = _is_low(world, filter, hit.point, plan.position, height)
        if not low or not is_floor(world, filter, hit, landed):
            return 0.0
    plan.position = landed
    return made


@kernel
def can_step_on_body(world: World, filter: Filter, plan: Plan, stride: float) -> bool:
    """Whether the next thing in a character's way is a body that is one step high."""
    start, shape = plan.position, row_of(world, plan.row).shape
    # It looks as far as it would for a body to push.
    ahead = right_of(world.probe) * (stride + math.copysign(shape.margin, stride))
    stop = sweep(world, filter, start + world.probe.up * (MIN_STEP * shape.scale), ahead, 0.0)
    if stop < 0 or not flags_of(world, world.sweep.hits[stop].row) & DYNAMIC:
        return False
    # If the least stride gets on to it, any will. One that lands on a curve would be stopped.
    plan.position += ahead * world.sweep.hits[stop].fraction
    made = _step_up(world, filter, plan, math.copysign(LEAST_STRIDE * shape.margin, stride))
    plan.position = start
    return made > 0.5


@kernel
def _hit_wall(world: World, plan: Plan, normal: Vec) -> None:
    right = right_of(world.probe)
    plan.state.on_wall = True
    if dot(plan.velocity, right) * dot(normal, right) < 0.0:
        plan.velocity -= right * dot(plan.velocity, right)
    if dot(plan.state.floor_velocity, normal) < 0.0:
        plan.state.floor_velocity = ZERO


@kernel
def _stride(world: World, filter: Filter, plan: Plan, stride: float) -> float:
    """Walk sideways over the ground. Gives the steepest gradient that it climbed."""
    probe, obstacle = world.probe, world.plans.obstacle
    # Following the floor upwards would throw it off a crest, so it climbs only what it runs into.
    climb = min(gradient(probe, plan.state.floor_normal) * stride, 0.0)
    steepest = 0.0
    for _ in range(MAX_SLIDES):
        if abs(stride) <= probe.tolerance:
            break
        stop = advance(world, filter, plan, right_of(probe) * stride + probe.up * climb)
        if stop < 0:
            break
        hit = world.sweep.hits[stop]
        stride *= 1.0 - hit.fraction
        upness = dot(hit.normal, probe.up)
        if upness >= probe.floor_cosine:
            climb = gradient(probe, hit.normal) * stride
            climb += _clearance(hit, Vec(stride, climb)) / upness
            steepest = max(steepest, climb / abs(stride)) if stride else steepest
            continue
        world.plans.obstacle = hit
        made = _step_up(world, filter, plan, stride)
        if made == 0.0:
            report_hit(world, obstacle, plan.velocity, world.step.dt * (1.0 - obstacle.fraction))
            _hit_wall(world, plan, obstacle.normal)
            break
        stride, climb = stride * (1.0 - made), 0.0
    return steepest


@kernel
def _find_floor(world: World, filter: Filter, at: Vec, depth: float) -> tuple[int, Vec, Vec]:
    """Look for a floor at most `depth` below, sliding round a ledge that is in the way.

    Gives the floor's hit or -1, where the character lands, and the first normal in the way.
    """
    probe, right = world.probe, right_of(world.probe)
    delta, steep = probe.up * -depth, ZERO
    for _ in range(MAX_RETRIES):
        stop = sweep(world, filter, at, delta, 0.0)
        if stop < 0:
            break
        hit = world.sweep.hits[stop]
        at, rest = at + delta * hit.fraction, dot(delta, probe.up) * (1.0 - hit.fraction)
        if is_floor(world, filter, hit, at):
            return stop, at, steep
        steep = hit.normal if is_zero(steep) else steep
        if hit.ledge < probe.floor_cosine:
            break
        delta = (probe.up - right * (dot(hit.normal, probe.up) / dot(hit.normal, right))) * rest
    return -1, at, steep


@kernel
def walk(world: World, filter: Filter, plan: Plan, stride: float, fall: float) -> None:
    """Walk, then snap down to the floor if one is near enough."""
    probe, character, start, whole = world.probe, _character(world), plan.position, stride
    slope = heading(character.max_slope)
    steepest = min(slope.y / slope.x, MAX_GRADIENT)
    for retry in range(MAX_RETRIES + 1):
        climbed = _stride(world, filter, plan, stride)
        run = abs(stride) if character.snap > 0.0 else 0.0
        depth = max(fall, world.probe.press) + character.snap + abs(stride) * climbed
        stop, landed, steep = _find_floor(world, filter, plan.position, depth + run * steepest)
        if stop >= 0:
            hit = world.sweep.hits[stop]
            sloping = min(abs(gradient(probe, hit.normal)), steepest)
            if dot(plan.position - landed, probe.up) <= depth + run * sloping:
                plan.position = landed
                _stand_on(world, plan, hit)
                falling = probe.up * dot(plan.velocity, probe.up) + plan.floor_velocity
                report_hit(world, hit, falling, world.step.dt)
            return
        if whole * dot(steep, right_of(probe)) >= 0.0 or dot(landed - start, probe.up) <= 0.0:
            return
        _hit_wall(world, plan, steep)
        plan.position, stride = start, 0.5 * stride if retry < MAX_RETRIES - 1 else 0.0


@kernel
def find_footing(world: World, filter: Filter, plan: Plan) -> None:
    """Stand on a dynamic body that is just below, unless the character is rising from it.

    Such a body has fallen as far in this step's motion, so the character's own fall can't reach it.
    """
    probe, down = world.probe, world.probe.up * -world.probe.margin
    stop = sweep(world, with_roles(filter, 0, 0), plan.position, down, 0.0)
    if stop < 0:
        return
    hit = world.sweep.hits[stop]
    floor = surface_velocity(world, hit.row, probe.origin + hit.point)
    rising = dot(plan.velocity + plan.floor_velocity - floor, probe.up)
    if rising <= gentle_speed(world, plan.row):
        plan.position += down * hit.fraction
        plan.floor_velocity += probe.up * dot(plan.velocity, probe.up)
        _stand_on(world, plan, hit)
        report_hit(world, hit, plan.velocity, 0.0)


@kernel
def move_in_air(world: World, filter: Filter, plan: Plan, stride: float, rise: float) -> float:
    """Gives what is left of the stride if it lands."""
    probe, state = world.probe, plan.state
    left, wall, hit = 1.0, 0.0, world.plans.obstacle
    for _ in range(MAX_SLIDES):
        delta = right_of(probe) * stride + probe.up * rise
        stop = advance(world, filter, plan, delta)
        if stop < 0:
            break
        world.plans.obstacle = world.sweep.hits[stop]
        rest = 1.0 - hit.fraction
        stride, rise, left = stride * rest, rise * rest, left * rest
        upness, sideways = dot(hit.normal, probe.up), dot(hit.normal, right_of(probe))
        if upness < OVERHANG and rise > 0.0 and _character(world).corner_correction > 0.0:
            aside = way_round_corner(world, filter, plan.position)
            if not is_zero(aside):
                lift = min(rise, corner_height(world))
                advance(world, filter, plan, aside)
                advance(world, filter, plan, probe.up * lift)
                rise -= lift
                stride = stride if stride * dot(aside, right_of(probe)) > 0.0 else 0.0
                continue
        report_hit(world, hit, plan.velocity, world.step.dt * left)
        if _catches(world, plan, hit):
            cling_to(world, plan, hit)
            plan.velocity = right_of(probe) * dot(plan.velocity, along_surface(hit.normal))
            return 0.0
        rising = dot(plan.velocity, probe.up) > 0.0
        wedged = wall * sideways < 0.0 and length(delta) * hit.fraction < world.probe.press
        bow = _clearance(hit, delta * rest)
        if not rising and (wedged or is_floor(world, filter, hit, plan.position)):
            _stand_on(world, plan, hit)
            return 0.0 if wedged else stride
        if upness >= probe.floor_cosine:
            rise = gradient(probe, hit.normal) * stride + bow / upness
        elif upness <= CEILING or wedged:
            state.on_ceiling = True
            plan.velocity -= probe.up * max(dot(plan.velocity, probe.up), 0.0)
            if wedged:
                break
            rise = min(gradient(probe, hit.normal) * stride + bow / upness, 0.0)
        else:
            # The wall decides the sideways motion, so it can never lift the character.
            _hit_wall(world, plan, hit.normal)
            wall = sideways
            rise *= min(1.0, 2.0 * abs(sideways))
            stride = (bow - rise * upness) / sideways
    return 0.0

"""Writes contacts. Other folders change one only through these functions."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, prefetch_later
from ..base.tolerances import MARGIN
from ..base.vectors import dot
from ..geometry.tiles import named_cell
from ..state.contacts import (
    BEGAN,
    IGNORED,
    NEAR,
    PASSING,
    REPORTED,
    SOLID,
    STOPPED,
    SWEPT,
    UNTIMED,
    ContactRecord,
)
from ..state.parts import body_row
from ..state.probe import PlacedPiece, own_part_of, part_of
from ..state.rows import entity_of, margin_between, row_of, surface_velocity
from ..state.search import SweepHit
from ..state.shapes import NO_TILE
from ..state.world import World

TICKS = float(1 << 20)


@inline
def _add(
    world: World, row: int, other_row: int, normal: Vec, point: Vec, depth: float, flags: int
) -> ContactRecord:
    """Its rows are left as the parts'."""
    contact = world.contacts.fresh.push()
    prefetch_later(contact)
    contact.entity, contact.other = entity_of(world, row), entity_of(world, other_row)
    contact.row, contact.other_row, contact.normal = row, other_row, normal
    contact.point, contact.depth, contact.overlap, contact.flags = point, depth, depth, flags
    contact.column, contact.tile_row, contact.time = NO_TILE, NO_TILE, UNTIMED
    contact.normal_impulse = contact.tangent_impulse = contact.position_impulse = 0.0
    contact.arc_radius = contact.pressure_arm = contact.rolling_impulse = 0.0
    return contact


@inline
def add_plain_contact(
    world: World, row: int, other_row: int, normal: Vec, point: Vec, depth: float, flags: int
) -> None:
    """`add_contact` for two dynamic bodies that don't rotate, the one with the lower id first."""
    closing = row_of(world, other_row).velocity - row_of(world, row).velocity
    contact = _add(world, row, other_row, normal, point, depth, flags)
    contact.speed = max(0.0, dot(closing, normal))


@inline
def add_contact(
    world: World, part: int, other: int, normal: Vec, point: Vec, depth: float, flags: int
) -> ContactRecord:
    """Record a contact whose normal frees `part`. It is stored from the lower id's side."""
    flipped = entity_of(world, other) < entity_of(world, part)
    first, second = (other, part) if flipped else (part, other)
    contact = _add(world, first, second, normal * (-1.0 if flipped else 1.0), point, depth, flags)
    a, b = contact.row, contact.other_row = body_row(world, first), body_row(world, second)
    closing = surface_velocity(world, b, point) - surface_velocity(world, a, point)
    contact.speed = max(0.0, dot(closing, contact.normal))
    return contact


@kernel
def add_cell_contact(
    world: World, part: int, other: int, column: int, row: int, normal: Vec, point: Vec
) -> ContactRecord:
    """Record a touch of another part, or of one cell of it, with no depth or flags yet."""
    contact = add_contact(world, part, other, normal, point, 0.0, 0)
    if column != NO_TILE:
        shape = row_of(world, other).shape
        contact.column, contact.tile_row = named_cell(world, shape, column, row)
    return contact


@inline
def add_probe_contact(
    world: World, a: PlacedPiece, b: PlacedPiece, normal: Vec, point: Vec, depth: float, flags: int
) -> ContactRecord:
    """Record a contact of one of the probe's pieces with one of the others."""
    probe = world.probe
    own, at = own_part_of(probe, a), probe.origin + point
    contact = add_cell_contact(world, own, part_of(b), b.column, b.tile_row, normal, at)
    return set_depth(contact, depth, flags)


@inline
def add_swept_contact(
    world: World, hit: SweepHit, depth: float, speed: float, time: float, flags: int
) -> ContactRecord:
    column, row, at = hit.column, hit.tile_row, world.probe.origin + hit.point
    contact = add_cell_contact(world, hit.own_part, hit.part, column, row, hit.normal, at)
    describe_hit(contact, speed, depth, time)
    return set_depth(contact, depth, flags)


@inline
def set_depth(contact: ContactRecord, depth: float, flags: int) -> ContactRecord:
    contact.depth, contact.overlap, contact.flags = depth, depth, flags
    return contact


@inline
def describe_hit(contact: ContactRecord, speed: float, depth: float, time: float) -> None:
    """Set what the game is told, where that isn't what the end poses show."""
    contact.speed, contact.depth, contact.time = speed, depth, min(max(time, 0.0), 1.0)


@inline
def earlier_time(one: float, two: float) -> float:
    return max(one, two) if min(one, two) == UNTIMED else min(one, two)


@inline
def time_of(world: World, contact: ContactRecord) -> float:
    """The share of the step at which a touch began, or 0 if it is older than the step."""
    if not contact.flags & BEGAN:
        return 0.0
    if contact.time != UNTIMED:
        return contact.time
    closed = contact.speed * (world.step.dt if world.step.detected else world.step.last_dt)
    return 1.0 - contact.depth / closed if closed > contact.depth else 0.0


@inline
def tick_of(world: World, contact: ContactRecord) -> int:
    """That time as a key to sort by. `Hit.time` has no more digits."""
    return int(time_of(world, contact) * TICKS)


@inline
def stops_body(contact: ContactRecord) -> bool:
    return contact.flags & (SOLID | SWEPT) != 0 and not contact.flags & (PASSING | IGNORED)


@inline
def has_pressed(contact: ContactRecord) -> bool:
    """Once it is solved: whether its two bodies have ended the step against each other."""
    return contact.flags & SOLID != 0 and (
        contact.normal_impulse > 0.0 or contact.flags & STOPPED != 0
    )


@inline
def has_clipped(contact: ContactRecord, margin: float, dt: float) -> bool:
    """Whether a body is deeper than it has closed along the normal, as when it has cut a corner."""
    return contact.flags & SOLID != 0 and contact.overlap > contact.speed * dt + margin


@inline
def lifts_freely(contact: ContactRecord, margin: float, dt: float) -> bool:
    """Whether terrain may move a body with no impulse: at a corner, or just before a bounce."""
    is_early = contact.flags & (SOLID | NEAR | REPORTED) == SOLID | NEAR
    return has_clipped(contact, margin, dt) or (is_early and contact.overlap > margin)


@inline
def flag_contact(contact: ContactRecord, flags: int) -> None:
    contact.flags |= flags


@inline
def store_impulses(contact: ContactRecord, normal: float, tangent: float, position: float) -> None:
    contact.normal_impulse, contact.tangent_impulse = normal, tangent
    contact.position_impulse = position


@inline
def add_load(
    contact: ContactRecord, load: float, arm: float, tangent: float, rolling: float
) -> None:
    """Add one manifold's impulses. Several may share a contact."""
    total = contact.normal_impulse + load
    if total > 0.0:
        contact.pressure_arm += (arm - contact.pressure_arm) * (load / total)
    contact.normal_impulse, contact.tangent_impulse = total, contact.tangent_impulse + tangent
    contact.rolling_impulse += rolling


@inline
def clear_load(contact: ContactRecord) -> None:
    store_impulses(contact, 0.0, 0.0, 0.0)
    contact.pressure_arm = contact.rolling_impulse = 0.0


@inline
def scale_between(world: World, contact: ContactRecord) -> float:
    """That of the smaller of its two shapes."""
    return margin_between(row_of(world, contact.row), row_of(world, contact.other_row)) / MARGIN

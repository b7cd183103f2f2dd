"""Writes contacts. Other folders change one only through these functions."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, prefetch_later
from ..base.vectors import dot
from ..geometry.tiles import named_cell
from ..state.contacts import ContactRecord
from ..state.rows import entity_of, row_of, surface_velocity
from ..state.search import SweepHit
from ..state.shapes import NO_TILE
from ..state.world import World


@inline
def _add(
    world: World, row: int, other_row: int, normal: Vec, point: Vec, depth: float, flags: int
) -> ContactRecord:
    contact = world.contacts.fresh.push()
    prefetch_later(contact)
    contact.entity, contact.other = entity_of(world, row), entity_of(world, other_row)
    contact.row, contact.other_row, contact.normal = row, other_row, normal
    contact.point, contact.depth, contact.overlap, contact.flags = point, depth, depth, flags
    contact.column = contact.tile_row = NO_TILE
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
    world: World, row: int, other_row: int, normal: Vec, point: Vec, depth: float, flags: int
) -> ContactRecord:
    """Record a contact whose normal frees `row`. It is stored from the lower id's side."""
    closing = surface_velocity(world, other_row, point) - surface_velocity(world, row, point)
    flipped = entity_of(world, other_row) < entity_of(world, row)
    first, second = (other_row, row) if flipped else (row, other_row)
    contact = _add(world, first, second, normal * (-1.0 if flipped else 1.0), point, depth, flags)
    contact.speed = max(0.0, dot(closing, normal))
    return contact


@kernel
def add_probe_contact(
    world: World,
    other: int,
    column: int,
    row: int,
    normal: Vec,
    point: Vec,
    depth: float,
    flags: int,
) -> ContactRecord:
    """Record a contact of the probe's body with a row, or with one cell of it."""
    probe = world.probe
    contact = add_contact(world, probe.row, other, normal, probe.origin + point, depth, flags)
    if column != NO_TILE:
        contact.column, contact.tile_row = named_cell(
            world, row_of(world, other).shape, column, row
        )
    return contact


@kernel
def add_late_contact(
    world: World, index: int, other: int, column: int, row: int, normal: Vec, point: Vec
) -> ContactRecord:
    """Record a touch that a solver has found, with no flags yet."""
    contact = add_contact(world, index, other, normal, point, 0.0, 0)
    if column != NO_TILE:
        shape = row_of(world, other).shape
        contact.column, contact.tile_row = named_cell(world, shape, column, row)
    return contact


@inline
def add_swept_contact(
    world: World, hit: SweepHit, depth: float, speed: float, flags: int
) -> ContactRecord:
    column, row = hit.column, hit.tile_row
    contact = add_probe_contact(world, hit.row, column, row, hit.normal, hit.point, depth, flags)
    contact.speed = speed
    return contact


@inline
def describe_hit(contact: ContactRecord, speed: float, depth: float) -> None:
    """Set what the game is told, where that isn't what the end poses show."""
    contact.speed, contact.depth = speed, depth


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

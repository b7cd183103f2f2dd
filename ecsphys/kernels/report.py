"""Writes the contacts that the narrow phase finds."""

from .records import NO_TILE, Contact
from .rows import surface_velocity
from .runtime import Vec, inline, kernel
from .tiles import named_cell
from .vectors import dot
from .world import World


@inline
def add_contact(
    world: World, row: int, other_row: int, normal: Vec, point: Vec, depth: float, flags: int
) -> Contact:
    """Record a contact whose normal frees `row`. It is stored from the lower id's side."""
    contact = world.fresh.push()
    entity, other = world.details[row].entity, world.details[other_row].entity
    closing = surface_velocity(world, other_row, point) - surface_velocity(world, row, point)
    contact.speed = max(0.0, dot(closing, normal))
    flipped = other < entity
    contact.entity, contact.other = min(entity, other), max(entity, other)
    contact.row, contact.other_row = (other_row, row) if flipped else (row, other_row)
    contact.normal = normal * (-1.0 if flipped else 1.0)
    contact.point, contact.depth, contact.overlap, contact.flags = point, depth, depth, flags
    contact.column = contact.tile_row = NO_TILE
    contact.impulse = contact.rub = contact.nudge = contact.bend = 0.0
    return contact


@kernel
def report(
    world: World,
    other: int,
    column: int,
    row: int,
    normal: Vec,
    point: Vec,
    depth: float,
    flags: int,
) -> Contact:
    """Record a contact of the scene's body with a row, or with one cell of it."""
    scene = world.scene
    contact = add_contact(world, scene.row, other, normal, scene.origin + point, depth, flags)
    if column != NO_TILE:
        contact.column, contact.tile_row = named_cell(world.rows[other].form, column, row)
    return contact

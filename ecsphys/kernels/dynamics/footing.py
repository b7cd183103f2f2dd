"""Keeps a character's footing true when it or its floor is changed between steps."""

from ..base.decorators import kernel
from ..base.memory import Table
from ..base.vectors import ZERO
from ..contacts.rehoming import forget_homes, new_home, rehome_contacts
from ..state.bodies import WALKS
from ..state.contacts import ContactRecord
from ..state.rows import flags_of, traits_of
from ..state.world import World
from .undo import note_character


@kernel
def _rehome_floors(world: World, contacts: Table[ContactRecord]) -> None:
    """A character that stands has a contact with its floor."""
    for contact in contacts:
        for index in (contact.row, contact.other_row):
            if 0 <= index < len(world.bodies.rows) and flags_of(world, index) & WALKS:
                state = traits_of(world, index).character.state
                home = new_home(world, state.floor_entity)
                state.floor_row = home if home >= 0 and not state.teleported else state.floor_row


@kernel
def rehome(world: World) -> None:
    """Follow the entities that have changed their rows, once the rows' flags are up to date."""
    if rehome_contacts(world):
        _rehome_floors(world, world.contacts.current)
        if world.contacts.unsorted:
            _rehome_floors(world, world.contacts.dormant)
        forget_homes(world)


@kernel
def lose_footing(world: World, index: int) -> None:
    """For a character that has no solid shape, and so touches nothing in this step."""
    note_character(world, index)
    state = traits_of(world, index).character.state
    state.on_floor = state.on_wall = state.on_ceiling = state.crushed = False
    state.clinging = state.pushing = False
    state.floor_velocity = state.wall_normal = state.knock = ZERO
    state.floor_entity = state.floor_row = -1
    state.air_time += world.step.dt

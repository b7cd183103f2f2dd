"""A dynamic body meets all the static and kinematic shapes near it as one solid."""

from ..base.decorators import kernel
from ..base.limits import MAX_PIECES_MET
from ..base.memory import Vec
from ..base.tolerances import GATHER_MARGIN
from ..base.vectors import ZERO, is_zero, length
from ..geometry.placement import probe_body
from ..search.filter import LOOK_BACK, body_filter, without_kinematic
from ..search.neighbourhood import FIRST_OVERLAP, gather, gather_listed, list_nearby
from ..state.bodies import TERRAIN
from ..state.rows import move_of, row_of
from ..state.shapes import TILES
from ..state.world import World
from .borders import push_straight
from .speculative import turns_into_things
from .unions import collide_gathered


@kernel
def collide_terrain(world: World, index: int, pressed: Vec, options: int) -> None:
    """Record a body's contacts and its depenetration. `pressed` is its plan's, if it has one."""
    filter, nearby = body_filter(world, index, TERRAIN, 0, options), world.neighbourhood.rows.items
    probe_body(world, index, row_of(world, index).position)
    list_nearby(world, filter, ZERO, GATHER_MARGIN)
    settled, shift, crushed = False, ZERO, False
    on_one_map = len(nearby) == 1 and row_of(world, nearby[0].index).shape.kind == TILES
    if on_one_map and not turns_into_things(world, index):
        settled, shift = push_straight(world, nearby[0].index, GATHER_MARGIN, pressed)
        if not settled and not is_zero(shift):
            margin = length(shift) + GATHER_MARGIN
            settled, shift = push_straight(world, nearby[0].index, margin, pressed)
    if not settled:
        complete = gather_listed(world, filter, ZERO, GATHER_MARGIN, MAX_PIECES_MET)
        shift, crushed = collide_gathered(world, filter, complete, True, pressed)
    if crushed or not is_zero(shift):
        depenetration = world.contacts.depenetrations.push()
        depenetration.row, depenetration.shift, depenetration.crushed = index, shift, crushed
        depenetration.safe = shift
        if crushed and options & LOOK_BACK:
            back = -move_of(world, index)
            if gather(world, without_kinematic(filter), back, 0.0, FIRST_OVERLAP):
                depenetration.safe = back

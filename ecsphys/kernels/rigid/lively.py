"""Watches for the bodies that move far, so that their manifolds follow them."""

from ..base.decorators import inline, kernel
from ..base.vectors import dot
from ..contacts.materials import gentle_speed
from ..state.bodies import DYNAMIC
from ..state.rows import (
    flags_of,
    row_of,
)
from ..state.world import World
from .batches import close_batches
from .encounters import add_encounter, leeway_of
from .guards import mark_pose
from .islands import is_churning, island_of
from .refreshing import refresh_encounter, track_manifold


@kernel
def set_calm_speeds(world: World) -> None:
    """On an island that is watched for hits, any body that could hit hard is lively."""
    rigid, dt = world.rigid, world.step.dt
    rigid.lively.clear()
    for number in range(1, len(rigid.bodies)):
        body, island = rigid.bodies[number], island_of(rigid, number)
        if body.inverse_mass > 0.0:
            shape = row_of(world, body.row).shape
            body.calm = leeway_of(world, number) / dt
            if island.small or island.bouncy or (island.whole and island.pairs):
                body.calm = min(body.calm, max(gentle_speed(world, body.row), shape.margin / dt))
            # A disc that spins on the spot keeps its manifolds, but their friction is a hit's.
            island.lively |= (
                island.small and shape.is_disc and abs(body.spin) * shape.half.x > body.calm
            )


@inline
def _track_simple(world: World) -> None:
    """Give an encounter to each simple manifold of a lively body, unless its heap churns."""
    rigid = world.rigid
    for number in range(len(rigid.seeds)):
        each = rigid.manifolds[number]
        is_lively = rigid.bodies[each.a].lively | rigid.bodies[each.b].lively
        if is_lively and not (each.tracked or is_churning(island_of(rigid, each.a))):
            place = add_encounter(world, each.a, each.b)
            track_manifold(world, rigid.encounters[place], number, rigid.bodies[each.b].row)


@kernel
def enliven(world: World, number: int) -> None:
    """Before the body moves. From then on it is kept out of terrain."""
    rigid = world.rigid
    rigid.bodies[number].lively = island_of(rigid, number).lively = True
    rigid.lively.append(number)
    mark_pose(world, number)


@kernel
def note_lively(world: World, known: int) -> None:
    """Before the first substep, and then before each moves the bodies.

    `known` is how many were lively when this was last done.
    """
    rigid = world.rigid
    for number in range(1, len(rigid.bodies)):
        body = rigid.bodies[number]
        room = body.calm - abs(body.spin) * rigid.tracks[number].swing
        if ((room < 0.0) | (dot(body.velocity, body.velocity) > room * room)) and not body.lively:
            enliven(world, number)
    if len(rigid.lively) > known:
        _track_simple(world)
    for place in range(known, len(rigid.lively)):
        number = rigid.lively[place]
        if (
            rigid.tracks[number].encounter < 0
            and flags_of(world, rigid.bodies[number].row) & DYNAMIC
        ):
            encounter = add_encounter(world, number, 0)
            refresh_encounter(world, rigid.encounters[encounter])
    close_batches(rigid)

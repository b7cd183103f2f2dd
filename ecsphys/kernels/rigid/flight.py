"""Makes a body's flight the same whether or not the rigid solver has had it.

Between two steps, the velocity of a body in free flight is that of half a step earlier, while that
of a body which is held up is the true one. In substeps it is half a substep old. So it is changed
on the way in and out, which also keeps the energy of a bounce.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import BRUSHING
from ..base.vectors import ZERO, dot, is_zero, length
from ..state.joints import Group
from ..state.rigid import Manifold, Rigid, RigidBody
from ..state.world import World
from .contact import separation_of, speed_of
from .islands import island_of

STILL = 0.01
"""A speed under this share of a step's gravity is none."""

UPRIGHT = 0.1
"""A surface is a wall if under this share of its normal is upward."""


@inline
def _bears(body: RigidBody, normal: Vec) -> bool:
    """Whether a surface could hold a body up. One that slides past a wall is still in flight."""
    return -dot(body.kick, normal) > UPRIGHT * length(body.kick)


@inline
def _hovers(rigid: Rigid, number: int) -> bool:
    """Whether its outline rises or falls no faster than a step's gravity would make it."""
    body = rigid.bodies[number]
    swinging, square = body.spin * rigid.tracks[number].swing, dot(body.kick, body.kick)
    return max(abs(dot(body.velocity, body.kick)), swinging * swinging) <= (1.0 + STILL) * square


@inline
def is_brushing(velocity: Vec, kick: Vec) -> bool:
    """Whether a body rises or falls too fast to be resting. `kick` is a step's gravity."""
    return abs(dot(velocity, kick)) > BRUSHING * dot(kick, kick)


@inline
def _skims(rigid: Rigid, number: int) -> bool:
    """An elastic body that rises or falls at all is taken to be in flight, whatever it touches.

    Its energy would otherwise leak, each time that it was judged two ways between two steps.
    """
    body, island = rigid.bodies[number], island_of(rigid, number)
    moves = abs(dot(body.velocity, body.kick)) > STILL * dot(body.kick, body.kick)
    return moves and island.elastic and island.bouncy and not island.jointed


@kernel
def _is_lying(rigid: Rigid, each: Manifold) -> bool:
    a, b, nearest = rigid.bodies[each.a], rigid.bodies[each.b], each.first
    if separation_of(each, each.second, a, b) < separation_of(each, nearest, a, b):
        nearest = each.second
    touches = separation_of(each, nearest, a, b) <= 0.1 * island_of(rigid, each.a).margin
    return touches and abs(speed_of(each, nearest, a, b)) <= STILL * length(a.kick)


@inline
def _note_placed(rigid: Rigid) -> None:
    """A body that the game has put down on terrain, or on such a body, is held up at once."""
    for each in rigid.manifolds:
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        if b.inverse_mass == 0.0 and _bears(a, each.normal) and _is_lying(rigid, each):
            a.borne = island_of(rigid, each.a).borne = True
    for body in rigid.bodies:
        rigid.islands[body.island].borne |= body.borne
    for number in range(len(rigid.bodies)):
        # One in a heap may go unloaded for a moment. It hasn't taken off.
        rigid.bodies[number].borne |= island_of(rigid, number).borne and _hovers(rigid, number)
    for each in rigid.manifolds:
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        if b.inverse_mass and not (a.borne and b.borne) and island_of(rigid, each.a).borne:
            lying = _is_lying(rigid, each) and not is_brushing(a.velocity, a.kick)
            a.borne |= lying and _bears(a, each.normal)
            b.borne |= lying and _bears(b, -each.normal)
    for island in rigid.islands:
        island.borne = False


@inline
def _age(rigid: Rigid, body: RigidBody, sign: float) -> None:
    share = sign * (0.5 - 0.5 / rigid.substeps)
    body.velocity += body.kick * share
    body.spin += body.spin_kick * share


@inline
def _age_mechanism(world: World, group: Group, sign: float) -> None:
    """By the acceleration of its centre of mass, which is the same for all its bodies."""
    rigid, members, number, kick, mass = (
        world.rigid,
        world.joints.members,
        group.first_body,
        ZERO,
        0.0,
    )
    while number >= 0:
        body, number = rigid.bodies[number], members[number].next_joined
        kick, mass = kick + body.kick / body.inverse_mass, mass + 1.0 / body.inverse_mass
    number, change = group.first_body, kick * (sign * (0.5 - 0.5 / rigid.substeps) / mass)
    while number >= 0:
        rigid.bodies[number].velocity += change
        number = members[number].next_joined


@inline
def _set_borne(world: World, group: Group, borne: bool) -> None:
    number = group.first_body
    while number >= 0:
        world.rigid.bodies[number].borne = borne
        number = world.joints.members[number].next_joined


@inline
def _bear_together(world: World, group: Group) -> bool:
    """If any body of a mechanism is held up, all are. It gives whether they are."""
    bodies, members, number = world.rigid.bodies, world.joints.members, group.first_body
    borne = group.anchored
    while number >= 0 and not borne:
        borne, number = bodies[number].borne, members[number].next_joined
    _set_borne(world, group, borne)
    return borne


@inline
def _all_hover(world: World, group: Group) -> bool:
    """One still part of a mechanism says nothing of the rest, which may be falling fast."""
    number = group.first_body
    while number >= 0 and _hovers(world.rigid, number):
        number = world.joints.members[number].next_joined
    return number < 0


@kernel
def enter_flights(world: World) -> None:
    """Once the manifolds are made."""
    rigid, groups, flying = world.rigid, world.joints.groups, False
    for number in range(world.joints.mechanisms):
        groups[number].borne = _bear_together(world, groups[number])
    for number in range(len(rigid.bodies)):
        body = rigid.bodies[number]
        flying |= body.inverse_mass > 0.0 and (not body.borne or _skims(rigid, number))
    if not flying:
        return
    _note_placed(rigid)
    for number in range(len(rigid.bodies)):
        rigid.bodies[number].borne &= rigid.tracks[number].planned or not _skims(rigid, number)
        if not (rigid.bodies[number].borne or rigid.tracks[number].joined):
            _age(rigid, rigid.bodies[number], 1.0)
            island_of(rigid, number).lands |= not is_zero(rigid.bodies[number].kick)
    for number in range(world.joints.mechanisms):
        group = groups[number]
        if not (group.borne or (_all_hover(world, group) and _bear_together(world, group))):
            _set_borne(world, group, False)
            _age_mechanism(world, group, 1.0)


@inline
def _ends_held_up(rigid: Rigid, number: int, hovers: bool) -> bool:
    """A body that has only been let go falls as one that never touched anything would."""
    body, track, borne = rigid.bodies[number], rigid.tracks[number], island_of(rigid, number).borne
    is_held = (track.loaded and borne) or ((body.borne or borne) and hovers)
    return track.planned or (is_held and not _skims(rigid, number))


@kernel
def leave_flights(world: World) -> None:
    rigid = world.rigid
    for number in range(1, len(rigid.bodies)):
        hovers = _hovers(rigid, number)
        if not (rigid.tracks[number].joined or _ends_held_up(rigid, number, hovers)):
            _age(rigid, rigid.bodies[number], -1.0)
    for mechanism in range(world.joints.mechanisms):
        group = world.joints.groups[mechanism]
        number, hovers = group.first_body, _all_hover(world, group)
        while number >= 0 and not (group.anchored or _ends_held_up(rigid, number, hovers)):
            number = world.joints.members[number].next_joined
        if number < 0:
            _age_mechanism(world, group, -1.0)

"""What a floor that moves does to a character's plan: it carries it, and takes its weight."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.memory import Vec, upper
from ..base.tolerances import MIN_REDIRECTION, TINY
from ..base.vectors import ZERO, dot, is_zero, length, rotate, unit
from ..contacts.materials import belt_velocity, gentle_speed
from ..search.depenetration import is_free
from ..search.filter import (
    STANDS,
    Filter,
    body_filter,
    with_options,
    with_rewind,
    with_roles,
    with_skipped,
)
from ..search.neighbourhood import gather_near
from ..search.sweep import free_fraction, sweep
from ..state.bodies import (
    ASLEEP,
    DYNAMIC,
    JOINTED,
    KINEMATIC,
    MOVES,
    PART,
    ROLES,
    ROTATES,
    TERRAIN,
    WALKS,
)
from ..state.character import CharacterState
from ..state.parts import body_row, root_of
from ..state.plans import Plan
from ..state.rows import (
    detail_of,
    entity_of,
    flags_of,
    gravity_of,
    move_of,
    row_of,
    start_of,
    surface_velocity,
    traits_of,
    walker_plan,
)
from ..state.world import World
from .slide import REPORTS, move_and_slide
from .walking import right_of

LIGHT = 4.0
"""A floor is light to a character of over this many times its mass."""

GRIP = 2.0
"""In gravities: how fast such a floor may change the velocity at which it carries one."""

WHIRLING = 0.5
"""A dynamic floor that turns by more than this in a step slips under a character."""

LEAST_LANDING = 0.2
"""The share of a step that is left after a landing on a body. Substeps would miss a later hit."""


@kernel
def _last_floor(world: World, index: int) -> int:
    """The part that a character stood on, or -1."""
    state = traits_of(world, index).character.state
    floor = state.floor_row
    if not state.on_floor or not world.step.moved or not 0 <= floor < len(world.bodies.rows):
        return -1
    is_solid = flags_of(world, floor) & (ROLES | PART) != 0
    return floor if is_solid and entity_of(world, floor) == state.floor_entity else -1


@kernel
def moving_floor(world: World, index: int) -> int:
    """That part's body, if it moves."""
    floor = body_row(world, _last_floor(world, index))
    return floor if floor >= 0 and flags_of(world, floor) & MOVES else -1


@kernel
def body_edge_under(world: World, index: int) -> int:
    """That body, if it is dynamic and the character stood on no face of it. Else -1."""
    state, floor = traits_of(world, index).character.state, moving_floor(world, index)
    is_body = floor >= 0 and flags_of(world, floor) & DYNAMIC != 0
    return floor if is_body and not (state.on_face or state.clinging) else -1


@kernel
def is_light(world: World, index: int, floor: int) -> bool:
    """Whether a loose floor is too light to give a character its velocity at once."""
    other = row_of(world, floor)
    is_loose = other.flags & (DYNAMIC | JOINTED | WALKS) == DYNAMIC
    return is_loose and other.mass * LIGHT < row_of(world, index).mass


@inline
def _whirls(world: World, floor: int) -> bool:
    is_loose = flags_of(world, floor) & (DYNAMIC | ROTATES) == DYNAMIC | ROTATES
    return is_loose and abs(detail_of(world, floor).spin) * world.step.dt >= WHIRLING


@kernel
def _under(world: World, index: int, floor: int) -> Vec:
    """The velocity of the point that a character stood on.

    For a floor that whirls it is that of the middle, but rises no faster than the point does.
    """
    point = start_of(world, index).position + traits_of(world, index).character.state.floor_point
    under = surface_velocity(world, floor, point + move_of(world, floor))
    if not _whirls(world, floor):
        return under
    middle, down = move_of(world, floor) / world.step.dt, unit(gravity_of(world, index))
    return middle + down * min(max(dot(under - middle, down), 0.0), max(-dot(middle, down), 0.0))


@kernel
def _slip(world: World, index: int, floor: int) -> Vec:
    """The part of a light floor's velocity that it can't give a character in this step."""
    state, dt = traits_of(world, index).character.state, world.step.dt
    short, down = _under(world, index, floor) - state.carried, unit(gravity_of(world, index))
    short -= down * max(dot(short, down), 0.0)  # it keeps its footing on one that drops
    most = GRIP * length(gravity_of(world, index)) * dt + state.recoil
    return short * max(1.0 - most / max(length(short), TINY), 0.0)


@inline
def _slips(world: World, index: int, floor: int) -> bool:
    return is_light(world, index, floor) and not is_zero(_slip(world, index, floor))


@kernel
def turning_floor(world: World, index: int) -> int:
    """That row, if it has turned in this step, and takes the character round."""
    floor = moving_floor(world, index)
    turns = floor >= 0 and flags_of(world, floor) & (KINEMATIC | ROTATES) != 0
    turns = turns and detail_of(world, floor).spin != 0.0 and not _whirls(world, floor)
    return floor if turns and not _slips(world, index, floor) else -1


@kernel
def _ride_turn(world: World, filter: Filter, plan: Plan, was: CharacterState, floor: int) -> float:
    """Stay over one spot of a turning floor. It gives the pinch, as a `Slide` does.

    On a face, that spot is the one below the character, whichever corner it rests on. The floor has
    turned already, so the character is lifted clear, carried, and set down again.
    """
    probe, up, dt = world.probe, world.probe.up, world.step.dt
    spot, upness = was.floor_point, dot(was.floor_normal, up)
    if was.on_face and upness > 0.0:
        spot = up * (dot(spot, was.floor_normal) / upness)
    angle = detail_of(world, floor).spin * dt
    arm = probe.origin + spot - start_of(world, floor).position
    if flags_of(world, floor) & ROTATES:
        arm -= rotate(row_of(world, floor).shape.centroid, detail_of(world, floor).turn)
    carry = move_of(world, floor) + rotate(arm, heading(angle)) - arm
    reach = length(upper(probe.high, -probe.low)) / max(upness * upness, MIN_REDIRECTION)
    lift = up * (2.0 * reach * min(abs(angle), 1.0))
    plan.floor_velocity, others = (
        carry / dt,
        with_skipped(filter, entity_of(world, root_of(world, floor))),
    )
    carried = move_and_slide(world, others, plan.position, (carry + lift) / dt, dt, REPORTS)
    plan.position, landed = carried.at, with_rewind(filter, 0.0)
    # Another part of the floor, such as the wall of a drum, may have turned into it.
    landed = with_options(landed, STANDS)
    gather_near(world, with_roles(with_rewind(filter, 0.0), TERRAIN, 0), plan.position)
    if is_free(world, plan.position):
        stop = sweep(world, landed, plan.position, lift * -2.0, 0.0)
        plan.position -= lift * (2.0 * free_fraction(world, stop) if stop >= 0 else 1.0)
    return carried.pinch


@inline
def ride(world: World, filter: Filter, plan: Plan, was: CharacterState) -> float:
    """Go with the floor, and be pushed by kinematic bodies. It gives the pinch."""
    floor, dt = moving_floor(world, plan.row), world.step.dt
    if turning_floor(world, plan.row) >= 0:
        return _ride_turn(world, filter, plan, was, floor)
    if floor >= 0:
        plan.floor_velocity = move_of(world, floor) / dt
        if _slips(world, plan.row, floor):
            plan.floor_velocity = _under(world, plan.row, floor) - _slip(world, plan.row, floor)
        elif _whirls(world, floor):
            plan.floor_velocity = _under(world, plan.row, floor)
    if len(world.grid.driven) == 0 and is_zero(plan.floor_velocity):
        return 0.0
    carried = move_and_slide(world, filter, plan.position, plan.floor_velocity, dt, REPORTS)
    if carried.stopped:
        rammed = (carried.at - plan.position) / dt - plan.floor_velocity
        plan.rammed = rammed - world.probe.up * dot(rammed, world.probe.up)
    plan.position = carried.at
    return carried.pinch


@inline
def belt_under(world: World, index: int) -> Vec:
    """The velocity of the conveyor that a character stood on."""
    floor = _last_floor(world, index)
    normal = traits_of(world, index).character.state.floor_normal
    return belt_velocity(world, index, floor, normal) if floor >= 0 else ZERO


@inline
def _stands(world: World, index: int) -> bool:
    """Whether a row is a character whose plan has kept it on a floor."""
    number = walker_plan(world, index)
    return number >= 0 and world.plans.items[number].state.on_floor


@inline
def keep_floor_motion(world: World, plan: Plan, belt: Vec) -> None:
    """After a jump's first step. A floor that may fall has had this step's gravity, unopposed."""
    floor, up = moving_floor(world, plan.row), world.probe.up
    motion = plan.floor_velocity
    if floor >= 0 and not flags_of(world, floor) & ASLEEP and not _stands(world, floor):
        motion -= gravity_of(world, floor) * world.step.dt
    plan.velocity += up * dot(motion, up)
    sideways = dot(motion + belt, right_of(world.probe))
    if not plan.state.on_wall and abs(sideways) > world.probe.tolerance:
        plan.state.floor_velocity = right_of(world.probe) * sideways


@kernel
def _sink(world: World, plan: Plan, drop: float) -> float:
    """Go on down into a dynamic floor. It gives the share of that which terrain allows."""
    terrain, down = body_filter(world, plan.row, TERRAIN, TERRAIN, 0), world.probe.up * -drop
    share = free_fraction(world, sweep(world, terrain, plan.position, down, 0.0))
    plan.position += down * share
    return share


@inline
def weigh_on_floor(world: World, plan: Plan, fall: float, left: float) -> None:
    """One that lands on a body makes what is `left` of its `fall`, and the solvers stop it.

    Any other has fallen with its floor. Where that falls less, as a raft does, it falls on into it.
    """
    floor, up, dt = body_row(world, plan.state.floor_row), world.probe.up, world.step.dt
    if floor < 0 or flags_of(world, floor) & (DYNAMIC | WALKS | ASLEEP) != DYNAMIC:
        return
    sag = dot(gravity_of(world, floor) - gravity_of(world, plan.row), up) * dt
    if fall > gentle_speed(world, plan.row):
        _sink(world, plan, max(left, LEAST_LANDING * fall * dt))
        plan.floor_velocity -= up * fall
        return
    if floor == turning_floor(world, plan.row) and fall == 0.0:
        # It rests on a corner. At the speed of any other point, it would pump a seesaw.
        under = surface_velocity(
            world, floor, world.probe.origin + plan.position + plan.state.floor_point
        )
        plan.floor_velocity += up * dot(under - plan.floor_velocity, up)
    if sag > 0.0:
        plan.floor_velocity -= up * (sag * _sink(world, plan, sag * dt))

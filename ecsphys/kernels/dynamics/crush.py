"""Finds the characters that a kinematic body crushes by way of other bodies."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import ZERO, dot, is_zero
from ..rigid.bodies import is_rigid, is_solved, slot_of
from ..state.bodies import DYNAMIC, KINEMATIC, TERRAIN, WALKS
from ..state.contacts import IGNORED, PASSING
from ..state.rows import flags_of, is_driven, margin_between, row_of, traits_of
from ..state.solver import ContactConstraint
from ..state.world import World
from .islands import island_of

CRUSH_DEPTH = 1.0
"""A character that a pinch leaves this deep in another body is crushed."""

OPPOSED = 0.5
"""Two surfaces pinch what is between them if their normals' dot product is below minus this."""


@inline
def _is_press(world: World, each: ContactConstraint) -> bool:
    if each.contact < 0:
        return each.restitution_speed > 0.0  # a wall behind the body, which is following it
    contact = world.contacts.current[each.contact]
    return (flags_of(world, contact.row) | flags_of(world, contact.other_row)) & KINEMATIC != 0


@inline
def _pushes(each: ContactConstraint) -> bool:
    return each.b == 0 and each.most == FAR and each.normal_impulse + each.position_impulse > 0.0


@inline
def _move_of(world: World, body: int) -> Vec:
    """What the response has really done, with terrain's last word."""
    return (
        row_of(world, world.solver.bodies[body].row).position - world.solver.starts[body].position
    )


@kernel
def _crush(world: World, index: int, depth: float) -> None:
    row = row_of(world, index)
    if row.flags & WALKS and depth > CRUSH_DEPTH * row.shape.scale:
        traits_of(world, index).character.state.crushed = True


@kernel
def mark_crushed(world: World) -> None:
    """Such a character is left deep in a body, on an island that is pressed from both sides."""
    solver = world.solver
    for island in solver.islands:
        island.press, island.press_impulse, island.pinched = ZERO, 0.0, False
    for each in solver.constraints:
        if _pushes(each) and _is_press(world, each):
            island, impulse = island_of(solver, each.a), each.normal_impulse
            if is_zero(island.press) or impulse > island.press_impulse:
                island.press, island.press_impulse = each.normal, impulse
    for each in solver.constraints:
        island = island_of(solver, each.a)
        island.pinched |= _pushes(each) and dot(each.normal, island.press) < -OPPOSED
    for each in solver.constraints:
        island = island_of(solver, each.a)
        between = each.b != 0 and each.contact >= 0
        if not between or not island.pinched or abs(dot(each.normal, island.press)) < OPPOSED:
            continue
        parted = dot(_move_of(world, each.a) - _move_of(world, each.b), each.normal)
        depth = world.contacts.current[each.contact].overlap - parted
        _crush(world, solver.bodies[each.a].row, depth)
        _crush(world, solver.bodies[each.b].row, depth)


@kernel
def _is_pressed(world: World, island: int, way: Vec) -> bool:
    """Whether terrain meets a rigid island from both sides along a way, and some of that moves."""
    rigid, front, back, driven = world.rigid, False, False, False
    for contact in world.contacts.current:
        a, b, along = contact.row, contact.other_row, dot(contact.normal, way)
        a, b, along = (b, a, -along) if flags_of(world, a) & TERRAIN else (a, b, along)
        meets = flags_of(world, b) & TERRAIN != 0 and contact.flags & (PASSING | IGNORED) == 0
        if meets and abs(along) > OPPOSED and rigid.bodies[slot_of(rigid, a)].island == island:
            front, back = front or along > 0.0, back or along < 0.0
            driven |= is_driven(world, b)
    return front and back and driven


@kernel
def mark_crushed_rigid(world: World) -> None:
    """The same for the rigid solver's islands, once its late contacts are merged."""
    rigid = world.rigid
    for contact in world.contacts.current:
        a, b = contact.row, contact.other_row
        walks = (flags_of(world, a) | flags_of(world, b)) & WALKS != 0 and is_solved(world, contact)
        if walks and flags_of(world, a) & flags_of(world, b) & DYNAMIC and is_rigid(world, a):
            own, other = rigid.bodies[slot_of(rigid, a)], rigid.bodies[slot_of(rigid, b)]
            depth = contact.overlap - dot(own.shift - other.shift, contact.normal)
            is_deep = depth > margin_between(row_of(world, a), row_of(world, b))
            if is_deep and _is_pressed(world, own.island, contact.normal):
                _crush(world, a, depth)
                _crush(world, b, depth)

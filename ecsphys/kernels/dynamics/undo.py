"""Notes what a step overwrites, and takes the step back."""

from ..base.decorators import inline, kernel, wide
from ..base.elementary import heading, headings
from ..base.lanes import LANES, Lanes
from ..base.memory import Table, Vec, same_bits
from ..base.vectors import ZERO
from ..state.bodies import FALLS, FORCED, GOALS, STEERED, TUNED, USED, Detail
from ..state.rows import detail_of, row_of, start_of, traits_of
from ..state.undo import BodyUndo
from ..state.world import World


@inline
def forget_undo(world: World) -> None:
    undo = world.undo
    undo.velocities.clear()
    undo.angles.clear()
    undo.spins.clear()
    undo.starts.clear()
    undo.bodies.clear()
    undo.held.clear()
    undo.characters.clear()
    undo.placed = 0


@inline
def keep_last_turns(world: World) -> None:
    world.undo.last_angles.swap(world.undo.angles)
    world.undo.last_starts.swap(world.undo.starts)


@inline
def forget_last_turns(world: World) -> None:
    world.undo.last_angles.clear()
    world.undo.last_starts.clear()


@inline
def note_velocity(world: World, index: int, before: Vec, after: Vec) -> None:
    if not same_bits(before, after):
        note = world.undo.velocities.push()
        note.row, note.before, note.after = index, before, after


@inline
def set_bare_angle(world: World, index: int, angle: float) -> None:
    """It leaves the row's `turn` as it was, until `update_turns`."""
    detail, note = detail_of(world, index), world.undo.angles.push()
    note.row, note.before, note.after = index, detail.angle, angle
    detail.angle = angle


@inline
def set_angle(world: World, index: int, angle: float) -> None:
    set_bare_angle(world, index, angle)
    detail_of(world, index).turn = heading(angle)


@inline
def _turned(world: World, number: int) -> Detail:
    notes = world.undo.angles
    return detail_of(world, notes[min(number, len(notes) - 1)].row)


@wide
def update_turns(world: World, first: int) -> None:
    """For the rows whose angles have been set since there were that many notes."""
    for number in range(first, len(world.undo.angles), LANES):
        p, q = _turned(world, number), _turned(world, number + 1)
        r, s = _turned(world, number + 2), _turned(world, number + 3)
        turns = headings(Lanes(p.angle, q.angle, r.angle, s.angle))
        p.turn, q.turn, r.turn, s.turn = turns[0], turns[1], turns[2], turns[3]


@inline
def set_spin(world: World, index: int, spin: float) -> None:
    detail, note = detail_of(world, index), world.undo.spins.push()
    note.row, note.before, note.after = index, detail.spin, spin
    detail.spin = spin


@inline
def set_start(world: World, index: int, start: Vec) -> None:
    began, note = start_of(world, index), world.undo.starts.push()
    note.row, note.before, note.after = index, began.position, start
    began.position = start


@inline
def note_body(world: World, index: int) -> None:
    row, note = row_of(world, index), world.undo.bodies.push()
    note.row, note.position, note.velocity = index, row.position, row.velocity


@inline
def note_held(world: World, index: int) -> None:
    row, note = row_of(world, index), world.undo.held.push()
    note.row, note.position, note.velocity = index, row.position, row.velocity


@inline
def _restore_bodies(world: World, notes: Table[BodyUndo]) -> None:
    for number in range(len(notes) - 1, -1, -1):
        row = row_of(world, notes[number].row)
        row.position, row.velocity = notes[number].position, notes[number].velocity


@inline
def note_character(world: World, index: int) -> None:
    note = world.undo.characters.push()
    note.row, note.state = index, traits_of(world, index).character.state


@inline
def _give_back_forces(world: World) -> None:
    for index in world.bodies.forced:
        detail, row = detail_of(world, index), row_of(world, index)
        detail.force_x += detail.used_force.x
        detail.force_y += detail.used_force.y
        detail.torque += detail.used_torque
        detail.used_force, detail.used_torque = ZERO, 0.0
        used = detail.given >> USED & GOALS
        detail.given = detail.given & ~(GOALS << USED) | (0 if detail.given & GOALS else used)
        row.flags |= (used != 0) * (STEERED | TUNED)
        row.flags |= FORCED | TUNED if row.flags & FALLS else 0
    world.bodies.forced.clear()


@kernel
def undo_step(world: World) -> None:
    """Latest first. What the game has written since the motion stands."""
    undo = world.undo
    _restore_bodies(world, undo.held)
    for number in range(1, len(world.solver.bodies)):
        row, start = row_of(world, world.solver.bodies[number].row), world.solver.starts[number]
        row.slot = 0
        if number <= undo.placed:
            row.position, row.velocity = start.position, start.velocity
    for character in undo.characters:
        traits_of(world, character.row).character.state = character.state
    _restore_bodies(world, undo.bodies)
    for number in range(len(undo.angles) - 1, -1, -1):
        angle = undo.angles[number]
        detail = detail_of(world, angle.row)
        if detail.angle == angle.after:
            detail.angle, detail.turn = angle.before, heading(angle.before)
    for number in range(len(undo.spins) - 1, -1, -1):
        spin = undo.spins[number]
        if detail_of(world, spin.row).spin == spin.after:
            detail_of(world, spin.row).spin = spin.before
    for velocity in undo.velocities:
        row = row_of(world, velocity.row)
        if same_bits(row.velocity, velocity.after):
            row.velocity = velocity.before
    for number in range(len(undo.starts) - 1, -1, -1):
        began = undo.starts[number]
        if same_bits(start_of(world, began.row).position, began.after):
            start_of(world, began.row).position = began.before
    for number in range(len(world.bodies.movers) if world.step.moved else 0):
        index = world.bodies.movers[number]
        row_of(world, index).position = start_of(world, index).position
    _give_back_forces(world)
    forget_undo(world)

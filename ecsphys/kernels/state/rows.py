"""Simple questions about a row."""

from ..base.decorators import inline, kernel
from ..base.lanes import LANES, Lanes, bits_of
from ..base.limits import MAX_COORDINATE, MAX_SPEED, MAX_SPIN
from ..base.memory import Array, Vec, upper
from ..base.tolerances import RIGID_SLOP, SQUEEZE_SHARE, TINY
from ..base.tuning import CACHED_ROWS
from ..base.vectors import ZERO, dot, is_zero, length, perpendicular, rotate
from .bodies import (
    DYNAMIC,
    FALLS,
    IMMERSED,
    JOINTED,
    KIN,
    KINEMATIC,
    MOVES,
    PROJECTILE,
    ROTATES,
    SENSOR,
    TUNED,
    VOID,
    WALKS,
    Detail,
    Row,
    Start,
)
from .fault import report_runaway
from .inputs import LOST, EntityPair, JointLink
from .parts import root_entity, root_of
from .shapes import CIRCLE, ShapeRecord
from .traits import Traits
from .world import World

THINNEST_SLICE = 0.1
"""The least distance that a slice of a turn takes a shape's far end, however thin it is."""


@inline
def is_past_cache(world: World) -> bool:
    """Whether there are so many rows that it pays to fetch them ahead."""
    return len(world.bodies.rows) > CACHED_ROWS


@inline
def row_of(world: World, index: int) -> Row:
    return world.bodies.rows[index]


@inline
def start_of(world: World, index: int) -> Start:
    return world.bodies.starts[index]


@inline
def detail_of(world: World, index: int) -> Detail:
    return world.bodies.details[index]


@inline
def entity_of(world: World, index: int) -> int:
    return world.bodies.rows[index].entity


@inline
def flags_of(world: World, index: int) -> int:
    return world.bodies.rows[index].flags


@inline
def traits_of(world: World, index: int) -> Traits:
    return world.bodies.traits[index]


@inline
def discs_meet(a: Row, b: Row) -> bool:
    """False if two rows are too far apart for a contact. It reads only their first lines."""
    between, reach = a.position - b.position, a.shape.reach + b.shape.reach
    return dot(between, between) <= reach * reach


@inline
def margin_between(a: Row, b: Row) -> float:
    return min(a.shape.margin, b.shape.margin)


@inline
def slow_move_between(a: Row, b: Row) -> float:
    return min(a.shape.slow_move, b.shape.slow_move)


@inline
def centroid_of(world: World, index: int) -> Vec:
    row = row_of(world, index)
    return row.position + rotate(row.shape.centroid, detail_of(world, index).turn)


@inline
def centre_of(world: World, index: int) -> Vec:
    """Of its shape's unturned bounds."""
    row = row_of(world, index)
    if is_zero(row.shape.centre):
        return row.position
    return row.position + rotate(row.shape.centre, detail_of(world, index).turn)


@inline
def pivot_of(world: World, index: int) -> Vec:
    """The point that a row turns about."""
    row = row_of(world, index)
    return centroid_of(world, index) if row.flags & ROTATES else row.position


@inline
def plan_number(world: World, index: int) -> int:
    """A row's place among the plans, or -1."""
    plans = world.plans
    number = plans.numbers[index] if index < len(plans.numbers) else -1
    return number if 0 <= number < len(plans.items) and plans.items[number].row == index else -1


@kernel
def walker_plan(world: World, index: int) -> int:
    """The number of a character's plan, or -1 for any other row."""
    number = plan_number(world, index) if flags_of(world, index) & (WALKS | VOID) == WALKS else -1
    return number if number >= 0 and world.plans.items[number].walks else -1


@inline
def has_stepped_on(world: World, a: int, b: int) -> bool:
    """Whether one of two rows has stepped on to the other, by a path that is not straight."""
    found = False
    for index, other in ((a, b), (b, a)):
        number = plan_number(world, index) if flags_of(world, index) & WALKS else -1
        found |= number >= 0 and world.plans.items[number].stepped_on == other
    return found


@inline
def inverse_inertia_of(world: World, index: int) -> float:
    row = row_of(world, index)
    if not row.flags & ROTATES:
        return 0.0
    given = detail_of(world, index).inertia
    return 1.0 / (given if given > 0.0 else row.mass * row.shape.moment)


@inline
def slice_length(shape: ShapeRecord) -> float:
    """How far a slice of a turn takes a shape's far end: too little to get its middle in a wall."""
    return max(SQUEEZE_SHARE * shape.slow_move, THINNEST_SLICE * shape.scale)


@inline
def slop_of(shape: ShapeRecord) -> float:
    """How deep the rigid solver's soft contacts may leave a shape in terrain."""
    return min(RIGID_SLOP * shape.scale, slice_length(shape))


@inline
def swings_far(world: World, index: int) -> bool:
    """Whether this step's turn of a body that rotates needs a sweep."""
    shape = row_of(world, index).shape
    return abs(detail_of(world, index).turned) * shape.swing > SQUEEZE_SHARE * shape.slow_move


@inline
def move_of(world: World, index: int) -> Vec:
    """How far this step's motion took a row."""
    row = world.bodies.rows[index]
    return row.position - start_of(world, index).position if world.step.moved else ZERO


@inline
def rest_of_move(world: World, index: int) -> Vec:
    """The part of a halted body's move that comes after its flight has ended."""
    return move_of(world, index) * (1.0 - world.plans.flights[index].ends)


@inline
def parted_by(world: World, a: int, b: int, normal: Vec) -> float:
    """How far this step's motion took two rows apart, along a normal from b to a."""
    return dot(move_of(world, a) - move_of(world, b), normal)


@inline
def turned_by(world: World, index: int) -> float:
    """How far this step has turned a body that rotates."""
    turns = world.step.moved and flags_of(world, index) & ROTATES != 0
    return detail_of(world, index).turned if turns else 0.0


@inline
def swung_by(world: World, index: int) -> float:
    """How far that turn has moved any point of its outline, at most."""
    return abs(turned_by(world, index)) * row_of(world, index).shape.swing


@inline
def travel_between(world: World, a: int, b: int) -> float:
    """How far this step has moved any point of one dynamic body past the other, at most."""
    return length(move_of(world, a) - move_of(world, b)) + swung_by(world, a) + swung_by(world, b)


@inline
def is_fast_pair(world: World, a: int, b: int) -> bool:
    """Whether two dynamic bodies move so far past each other that their end poses can mislead."""
    first, second, move = row_of(world, a), row_of(world, b), move_of(world, a) - move_of(world, b)
    slow = 2.0 * slow_move_between(first, second)
    if (first.flags | second.flags) & ROTATES:
        slow -= swung_by(world, a) + swung_by(world, b)
    return (slow < 0.0) | (dot(move, move) > slow * slow)


@inline
def discs_pass(world: World, a: int, b: int, depth: float) -> bool:
    """False only if two dynamic bodies stay apart, or two circles stay less deep than `depth`.

    It has no branch, since its answers can't be predicted.
    """
    first, second, move = row_of(world, a), row_of(world, b), move_of(world, a) - move_of(world, b)
    between, reach = first.position - second.position, first.shape.reach + second.shape.reach
    radii = first.shape.half.x + second.shape.half.x - depth
    reach = radii if first.shape.is_disc & second.shape.is_disc else reach
    share = min(max(dot(between, move) / max(dot(move, move), TINY), 0.0), 1.0)
    nearest = between - move * share
    # The position of a body that rotates may orbit its centroid.
    orbits = abs(first.shape.centroid) + abs(second.shape.centroid)
    reach += 2.0 * (orbits.x + orbits.y) * ((first.flags | second.flags) & ROTATES != 0)
    return dot(nearest, nearest) <= reach * reach


@inline
def spun_by(world: World, index: int) -> float:
    """How far this step's motion turned a kinematic body or a sensor."""
    flags = flags_of(world, index)
    spins = world.step.moved and flags & TUNED != 0 and flags & (KINEMATIC | SENSOR) != 0
    return detail_of(world, index).spin * world.step.dt if spins else 0.0


@inline
def swing_radius(shape: ShapeRecord) -> float:
    """How far a radian of turn about the shape's origin moves its outline, at most."""
    corner = upper(shape.centre, -shape.centre) + (ZERO if shape.kind == CIRCLE else shape.half)
    return length(corner)


@inline
def is_solid(world: World, index: int) -> bool:
    """Whether terrain stops a row that falls. A joint may move one that it doesn't."""
    row = row_of(world, index)
    return row.flags & DYNAMIC != 0 or (row.flags & PROJECTILE != 0 and not row.shape.sensor)


@inline
def is_driven(world: World, index: int) -> bool:
    """Whether a row has a kinematic Body that isn't standing still."""
    row = row_of(world, index)
    if row.flags & (MOVES | FALLS) != MOVES:
        return False
    return not is_zero(row.velocity) or detail_of(world, index).spin != 0.0


@inline
def surface_velocity(world: World, index: int, point: Vec) -> Vec:
    """The velocity of a row's surface. A plain dynamic body's spin carries nothing along."""
    row = world.bodies.rows[index]
    if row.flags & KINEMATIC and row.flags & TUNED:
        return row.velocity + perpendicular(point - row.position) * detail_of(world, index).spin
    if row.flags & ROTATES:
        arm = point - centroid_of(world, index)
        return row.velocity + perpendicular(arm) * detail_of(world, index).spin
    return row.velocity


@inline
def along_surface(normal: Vec) -> Vec:
    """The tangent that goes clockwise round a solid."""
    return -perpendicular(normal)


@inline
def turned_gravity(world: World, index: int, gravity: Vec) -> Vec:
    """A character with an up of its own is pulled as hard, but against that."""
    if flags_of(world, index) & WALKS and not is_zero(traits_of(world, index).character.up):
        return traits_of(world, index).character.up * -length(gravity)
    return gravity


@inline
def gravity_of(world: World, index: int) -> Vec:
    """With what fluids and force fields add to it in this step."""
    flags = flags_of(world, index)
    if not flags & FALLS:
        return ZERO
    gravity = turned_gravity(world, index, world.settings.gravity)
    gravity = gravity * detail_of(world, index).gravity_scale if flags & TUNED else gravity
    return gravity + world.media.immersions[index].pull if flags & IMMERSED else gravity


@inline
def gravity_between(world: World, a: int, b: int) -> float:
    """The most that may press two bodies together, whether or not terrain holds one up."""
    own, other = gravity_of(world, a), gravity_of(world, b)
    # A fluid may bear nearly all of a body's weight, while its joints or its load bear down on it.
    wet = (flags_of(world, a) | flags_of(world, b)) & IMMERSED != 0
    most = max(length(own), length(other), length(own - other))
    return max(most, length(world.settings.gravity)) if wet else most


@inline
def is_afloat(world: World, index: int) -> bool:
    return flags_of(world, index) & IMMERSED != 0 and world.media.immersions[index].floats


@inline
def is_within_limits(position: Vec, velocity: Vec) -> bool:
    limits = Lanes(MAX_COORDINATE, MAX_COORDINATE, MAX_SPEED, MAX_SPEED)
    sizes = abs(Lanes(position.x, position.y, velocity.x, velocity.y))
    return bits_of(sizes <= limits) == (1 << LANES) - 1


@inline
def check_limits(world: World, index: int, position: Vec, velocity: Vec) -> None:
    """Report a fault if a row would be too far or too fast."""
    if not is_within_limits(position, velocity):
        report_runaway(world.fault, entity_of(world, index))


@inline
def check_spin(world: World, index: int) -> None:
    if not abs(detail_of(world, index).spin) <= MAX_SPIN:
        report_runaway(world.fault, entity_of(world, index))


@inline
def _first_pair(pairs: Array[EntityPair], entity: int, other: int) -> int:
    """The place at which two ids are, or would be. It has no branch to mispredict."""
    low, count = 0, len(pairs)
    while count > 0:
        half = count + 1 >> 1
        pair = pairs[low + half - 1]
        low += half * ((pair.entity < entity) | ((pair.entity == entity) & (pair.other < other)))
        count -= half
    return low


@inline
def _is_pair(pairs: Array[EntityPair], place: int, entity: int, other: int) -> bool:
    return place < len(pairs) and pairs[place].entity == entity and pairs[place].other == other


@kernel
def is_ignored(world: World, first: int, second: int) -> bool:
    """Whether the game has asked to ignore two entities' families in this step."""
    first, second = root_entity(world, first), root_entity(world, second)
    ignored, entity, other = world.inputs.ignored, min(first, second), max(first, second)
    return _is_pair(ignored, _first_pair(ignored, entity, other), entity, other)


@kernel
def adjustment_of(world: World, first: int, second: int) -> int:
    """The place of two entities among `inputs.adjusted`, or -1."""
    adjusted, entity, other = world.inputs.adjusted, min(first, second), max(first, second)
    place = _first_pair(adjusted, entity, other)
    return place if _is_pair(adjusted, place, entity, other) else -1


@inline
def has_lost_an_end(link: JointLink) -> bool:
    return min(link.row_a, link.row_b) == LOST and not link.waits


@inline
def joint_acts(link: JointLink) -> bool:
    """One between two members of a family has nothing to do."""
    has_ends = min(link.row_a, link.row_b) != LOST and link.row_a != link.row_b
    return link.record.framed and not link.record.broken and has_ends


@inline
def _has_joint_that_parts(world: World, first: int, second: int) -> bool:
    inputs, row, other = world.inputs, min(first, second), max(first, second)
    if row + 1 >= len(inputs.joined_from):
        return False
    place, stop = inputs.joined_from[row], inputs.joined_from[row + 1]
    count = stop - place
    while count > 0:
        half = count + 1 >> 1
        place, count = place + half * (inputs.joined_to[place + half - 1] < other), count - half
    while place < stop and inputs.joined_to[place] == other:
        link = inputs.joints[inputs.joined_by[place]]
        if joint_acts(link) and not link.record.collide:
            return True
        place += 1
    return False


@inline
def _is_shot_by(world: World, root: int, other: int) -> bool:
    if not flags_of(world, root) & PROJECTILE:
        return False
    return root_entity(world, traits_of(world, root).projectile.owner) == entity_of(world, other)


@kernel
def _are_related(world: World, first: int, second: int) -> bool:
    a, b = root_of(world, first), root_of(world, second)
    if a == b or _is_shot_by(world, a, b) or _is_shot_by(world, b, a):
        return True
    jointed = flags_of(world, a) & flags_of(world, b) & JOINTED != 0
    return jointed and _has_joint_that_parts(world, a, b)


@inline
def are_kept_apart(world: World, a: int, b: int) -> bool:
    """Whether two rows are of one family, or a joint or a projectile's owner keeps theirs apart."""
    first, second = flags_of(world, a), flags_of(world, b)
    return (first & second & JOINTED) | ((first | second) & KIN) != 0 and _are_related(world, a, b)

"""Lists the meshes' axes, copies their points into batches of four, and takes the impulses back."""

from ....base.columns import lowest_bit
from ....base.decorators import inline, kernel, wide
from ....base.lanes import LANES, Lanes, four
from ....base.memory import prefetch, prefetch_later
from ....base.sorting import add_key, sort_keys
from ....base.tolerances import JOINT_REACH
from ....base.tuning import LOOK_AHEAD
from ....base.vectors import ZERO
from ....state.joints import Group, JointConstraint, JointEnds, Joints, PointBatch
from ....state.world import World
from ...bodies import note_ratio
from ...body_lanes import name_bodies
from ...colouring import colour_rigid, fill_batches, start_colouring

COLOURS = 12
"""Points are sorted into this many sets that share no body, and one for the rest."""


@inline
def _take_colour(world: World, ends: JointEnds) -> int:
    """The first that neither end has yet. The last is shared by all that find none."""
    taken = world.joints.colours
    colour = min(lowest_bit(~(taken[ends.a] | taken[ends.b])), COLOURS)
    for end in (ends.a, ends.b):
        taken[end] |= (world.rigid.bodies[end].inverse_mass > 0.0) << colour
    return colour


@inline
def _list_mesh(world: World, group: Group) -> None:
    """A body that is swung too hard to be stable has more inertia for the step."""
    joints, bodies, number = world.joints, world.rigid.bodies, group.first_body
    while number >= 0:
        member = joints.members[number]
        if bodies[number].inverse_inertia * member.usual_strain > 1.0:
            bodies[number].inverse_inertia = 1.0 / member.usual_strain
        number = member.next
    number = group.first_joint
    while number >= 0:
        joint = joints.constraints[number]
        prefetch_later(joint)
        joint.in_mesh = True
        note_ratio(world.rigid, bodies[joint.ends.a], bodies[joint.ends.b])
        if joint.has_point:
            add_key(joints.order, _take_colour(world, joint.ends), number)
        if joint.axes:
            joints.aimed.append(number)
        for place in range(joint.first_axis, joint.first_axis + joint.axes):
            joints.mesh_axes.append(place)
        number = joint.next


@inline
def _point_at(joints: Joints, place: int) -> JointConstraint:
    number = joints.colouring.order[place]
    return joints.constraints[joints.points[number]] if number >= 0 else joints.idle


@inline
def _copy_ends(batch: PointBatch, p: JointEnds, q: JointEnds, r: JointEnds, s: JointEnds) -> None:
    name_bodies(batch.a, p.a, q.a, r.a, s.a)
    name_bodies(batch.b, p.b, q.b, r.b, s.b)
    batch.first_arm_a = four(p.arm_a, q.arm_a, r.arm_a, s.arm_a)
    batch.first_arm_b = four(p.arm_b, q.arm_b, r.arm_b, s.arm_b)
    batch.between = four(p.between, q.between, r.between, s.between)
    batch.reach = Lanes(p.scale, q.scale, r.scale, s.scale) * JOINT_REACH


@wide
def prepare_meshes(world: World) -> None:
    """Before any manifold is made."""
    joints, batches = world.joints, world.joints.batches
    for table in (joints.points, joints.aimed, joints.mesh_axes):
        table.clear()
    joints.order.items.clear()
    start_colouring(joints.colouring, 0)
    joints.colours.resize(joints.end_count if len(joints.meshes) else 0)
    for body in range(len(joints.colours)):
        joints.colours[body] = 0
    for number in range(joints.mechanisms):
        if joints.groups[number].is_mesh:
            _list_mesh(world, joints.groups[number])
    sort_keys(joints.order)
    for item in joints.order.items:
        ends = joints.constraints[item.index].ends
        joints.points.append(item.index)
        colour_rigid(joints.colouring, world.rigid, ends.a, ends.b)
    batches.resize(fill_batches(joints.colouring))
    for number in range(len(batches)):
        batch, place = batches[number], LANES * number
        prefetch(batches[min(number + LOOK_AHEAD // LANES, len(batches) - 1)])
        p, q = _point_at(joints, place), _point_at(joints, place + 1)
        r, s = _point_at(joints, place + 2), _point_at(joints, place + 3)
        _copy_ends(batch, p.ends, q.ends, r.ends, s.ends)
        batch.impulse = four(p.impulse, q.impulse, r.impulse, s.impulse)
        batch.total = four(ZERO, ZERO, ZERO, ZERO)


@kernel
def read_point_impulses(joints: Joints) -> None:
    for number in range(len(joints.points)):
        joint, place = joints.constraints[joints.points[number]], joints.colouring.places[number]
        batch, lane = joints.batches[place // LANES], place & LANES - 1
        joint.impulse, joint.total = batch.impulse[lane], batch.total[lane]

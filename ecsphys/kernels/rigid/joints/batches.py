"""Copies the joints' points into batches of four, and their impulses back."""

from ...base.decorators import inline, kernel, wide
from ...base.lanes import LANES, Lanes, four
from ...base.memory import Vec, prefetch, prefetch_later
from ...base.tuning import LOOK_AHEAD
from ...base.vectors import ZERO
from ...state.joints import JointEnds, Joints, PointBatch
from ...state.world import World
from ..body_lanes import name_bodies
from ..colouring import fill_batches


@inline
def _point_at(joints: Joints, place: int) -> tuple[JointEnds, Vec]:
    """The ends and the impulse of what goes in a lane."""
    number = joints.colouring.order[place]
    if number < 0:
        return joints.idle, ZERO
    point = joints.points[number]
    point.place = place
    prefetch_later(joints.constraints[point.constraint])
    return joints.constraints[point.constraint].ends, point.impulse


@inline
def _copy_ends(batch: PointBatch, p: JointEnds, q: JointEnds, r: JointEnds, s: JointEnds) -> None:
    name_bodies(batch.a, p.a, q.a, r.a, s.a)
    name_bodies(batch.b, p.b, q.b, r.b, s.b)
    batch.first_arm_a = four(p.arm_a, q.arm_a, r.arm_a, s.arm_a)
    batch.first_arm_b = four(p.arm_b, q.arm_b, r.arm_b, s.arm_b)
    batch.between = four(p.between, q.between, r.between, s.between)
    batch.reach = Lanes(p.reach, q.reach, r.reach, s.reach)


@wide
def batch_points(world: World) -> None:
    """A target is solved by itself, and has a batch only to be aimed in."""
    joints, batches = world.joints, world.joints.batches
    joints.point_batches = fill_batches(joints.colouring)
    batches.resize(joints.point_batches)
    for number in range(len(batches)):
        batch, place = batches[number], LANES * number
        prefetch(batches[min(number + LOOK_AHEAD // LANES, len(batches) - 1)])
        p, q = _point_at(joints, place), _point_at(joints, place + 1)
        r, s = _point_at(joints, place + 2), _point_at(joints, place + 3)
        _copy_ends(batch, p[0], q[0], r[0], s[0])
        batch.impulse, batch.total = four(p[1], q[1], r[1], s[1]), four(ZERO, ZERO, ZERO, ZERO)
    for target in joints.targets:
        target.place, ends = LANES * len(batches), joints.constraints[target.constraint].ends
        _copy_ends(batches.push(), ends, ends, ends, ends)


@kernel
def read_point_impulses(joints: Joints) -> None:
    for point in joints.points:
        batch, lane = joints.batches[point.place // LANES], point.place & LANES - 1
        point.impulse, point.total = batch.impulse[lane], batch.total[lane]

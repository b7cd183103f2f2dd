"""Gathers joints into mechanisms, and decides what the exact solver takes together.

It takes a whole island if that has few parts and few contacts between bodies. Otherwise it takes
each mechanism with its terrain, and leaves the contacts between bodies to the passes.
"""

from ...base.decorators import inline, kernel
from ...base.limits import FAR
from ...base.memory import prefetch_later
from ...base.sets import find_root, join
from ...base.sorting import add_key, sort_keys
from ...base.vectors import is_zero
from ...state.bodies import DYNAMIC
from ...state.joints import (
    ANGLE,
    DRIVEN,
    GEAR,
    LIMITED,
    MOTORISED,
    PULLEY,
    SPRUNG,
    Group,
    JointConstraint,
    Joints,
)
from ...state.rigid import RigidIsland
from ...state.rows import flags_of, row_of
from ...state.world import World
from ..exact.ordering import lay_out, link_nodes, start_graph
from ..islands import island_of

MOST_PIECES, MOST_PAIRS = 16, 128
"""Of an island that is solved whole. A piece is a mechanism, or a body that is in none."""

USUAL_MECHANISMS = 2
"""More than this share the pairs out, since a heap of them takes many of Newton's steps."""

FILL_BUDGET, FILL_A_BODY = 8000, 4
"""How many blocks the factorisation of one group may update, and how many more for each body."""

FEW_LOOPS = 64
"""A mechanism with more loops may be a mesh, which it takes a while to find out."""

SIGNATURE_MASK = (1 << 40) - 1


@inline
def _is_dynamic(world: World, body: int) -> bool:
    return world.rigid.bodies[body].inverse_mass > 0.0


@inline
def _add_group(joints: Joints) -> int:
    group = joints.groups.push()
    group.first_body = group.first_joint = group.last_joint = group.first_manifold = -1
    group.bodies, group.joints, group.margin = 0, 0, FAR
    group.anchored, group.is_mesh, group.is_whole, group.elastic = False, False, False, True
    group.passive = True
    return len(joints.groups) - 1


@inline
def _enlist(world: World, body: int, mechanism: int) -> None:
    member, group = world.joints.members[body], world.joints.groups[mechanism]
    member.mechanism, member.next, member.next_joined = (
        mechanism,
        group.first_body,
        group.first_body,
    )
    group.first_body, group.bodies = body, group.bodies + 1
    group.anchored |= world.rigid.tracks[body].planned
    shape = row_of(world, world.rigid.bodies[body].row).shape
    group.margin = min(group.margin, shape.margin)
    group.elastic &= shape.bounce == 1.0 and shape.friction == 0.0
    world.rigid.tracks[body].joined = True


@inline
def _append_joints(joints: Joints, group: Group, first: int, last: int, count: int) -> None:
    if group.last_joint < 0:
        group.first_joint = first
    else:
        joints.constraints[group.last_joint].next = first
    group.last_joint, group.joints = last, group.joints + count


@inline
def _roles_of(world: World, joint: JointConstraint) -> int:
    """Those of all its axes. A joint that is reeled, or has an end that is moved, is driven."""
    roles = 0
    for end in (world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]):
        is_moved = end.inverse_mass == 0.0 and (end.spin != 0.0 or not is_zero(end.velocity))
        roles |= is_moved * DRIVEN
    for place in range(joint.first_axis, joint.first_axis + joint.axes):
        roles |= world.joints.axes[place].roles | (world.joints.axes[place].reel != 0.0) * DRIVEN
    return roles


@inline
def _can_hold_up(joint: JointConstraint, has_fixed_end: bool) -> bool:
    turns_only = (joint.kind == GEAR) | (joint.kind == ANGLE)
    turns_only |= joint.kind == MOTORISED and joint.record.target_cap == 0.0
    return joint.kind == PULLEY or (has_fixed_end and not turns_only)


@inline
def _note_lever(world: World, number: int, lever: float, pull: float) -> None:
    """A body on one joint swings about the anchor, with the inertia I + m r²."""
    member, body = world.joints.members[number], world.rigid.bodies[number]
    member.usual_strain, member.joints, member.loose = (
        member.usual_strain + pull * lever,
        member.joints + 1,
        1.0,
    )
    if member.joints == 1 and body.inverse_inertia > 0.0:
        member.loose = body.inverse_mass / (
            body.inverse_mass + body.inverse_inertia * lever * lever
        )


@inline
def _find_mechanisms(world: World) -> None:
    joints, parents, members = world.joints, world.rigid.parents, world.joints.members
    members.resize(len(world.rigid.bodies))
    for number in range(len(members)):
        member, parents[number] = members[number], number
        member.mechanism, member.strain, member.usual_strain, member.joints = -1, 0.0, 0.0, 0
    for joint in joints.constraints:
        prefetch_later(joint)
        if _is_dynamic(world, joint.ends.a) and _is_dynamic(world, joint.ends.b):
            join(parents, joint.ends.a, joint.ends.b)
    for body in range(joints.end_count):
        if _is_dynamic(world, body):
            root = parents[body] = find_root(parents, body)
            _enlist(world, body, _add_group(joints) if root == body else members[root].mechanism)
    for number in range(len(joints.constraints)):
        joint, h = joints.constraints[number], world.rigid.h
        prefetch_later(joint)
        a, b = members[joint.ends.a], members[joint.ends.b]
        group = joints.groups[max(a.mechanism, b.mechanism)]
        group.anchored |= _can_hold_up(joint, min(a.mechanism, b.mechanism) < 0)
        roles = _roles_of(world, joint)
        group.passive &= not roles & (SPRUNG | DRIVEN)
        group.elastic &= not roles & (SPRUNG | DRIVEN | LIMITED)
        _append_joints(joints, group, number, number, 1)
        _note_lever(world, joint.ends.a, joint.levers.x, joint.load * h)
        _note_lever(world, joint.ends.b, joint.levers.y, joint.load * h)
    joints.mechanisms = len(joints.groups)


@inline
def _has_many_loops(group: Group) -> bool:
    return group.joints > group.bodies + FEW_LOOPS


@inline
def _may_be_whole(island: RigidIsland) -> bool:
    most = MOST_PAIRS * USUAL_MECHANISMS // max(island.mechanisms, USUAL_MECHANISMS)
    return island.jointed and 0 < island.pairs <= most and island.pieces <= MOST_PIECES


@inline
def _count_parts(world: World) -> None:
    rigid, joints, contacts = world.rigid, world.joints, world.contacts.current
    for island in rigid.islands:
        island.pieces, island.mechanisms, island.group = island.bodies, 0, -1
    for group in joints.groups:
        island = island_of(rigid, group.first_body)
        island.jointed, island.anchored = True, island.anchored | group.anchored
        island.elastic &= group.elastic
        island.passive &= group.passive
        island.mechanisms += 1
        island.pieces += 1 - group.bodies + MOST_PIECES * _has_many_loops(group)
    for number in rigid.intricate:
        contact = contacts[number]
        if flags_of(world, contact.row) & flags_of(world, contact.other_row) & DYNAMIC:
            island = island_of(rigid, rigid.slots[contact.row])
            island.pairs += island.jointed


@inline
def _list_link(world: World, a: int, b: int) -> None:
    island = world.rigid.bodies[a].island
    if island == world.rigid.bodies[b].island and _may_be_whole(world.rigid.islands[island]):
        add_key(world.joints.order, island, a << 32 | b)


@inline
def _list_links(world: World) -> None:
    """Of each island that may be solved whole, sorted by island."""
    rigid, slots = world.rigid, world.rigid.slots
    world.joints.order.items.clear()
    wanted = False
    for island in rigid.islands:
        wanted |= _may_be_whole(island)
    if not wanted:
        return
    for joint in world.joints.constraints:
        _list_link(world, joint.ends.a, joint.ends.b)
    for seed in rigid.seeds:
        _list_link(world, slots[seed.a], slots[seed.b])
    for number in rigid.intricate:
        contact = world.contacts.current[number]
        if flags_of(world, contact.row) & flags_of(world, contact.other_row) & DYNAMIC:
            _list_link(world, slots[contact.row], slots[contact.other_row])
    for push in rigid.pushes:
        _list_link(world, push.a, push.b)
    sort_keys(world.joints.order)


@inline
def _lay_out(world: World, group: Group) -> bool:
    system = world.rigid.system
    budget = FILL_BUDGET + FILL_A_BODY * group.bodies
    return lay_out(system.graph, system.patterns, group.layout, budget)


@kernel
def _take_island(world: World, first: int) -> int:
    """That of the links from `first` on. It gives the place of the next island's."""
    rigid, joints, links, tracks = (
        world.rigid,
        world.joints,
        world.joints.order.items,
        world.rigid.tracks,
    )
    island, stop, number = rigid.islands[links[first].key], first, _add_group(joints)
    group, body = joints.groups[number], island.first_body
    while body >= 0:
        group.bodies += 1
        tracks[body].node, body = group.bodies, tracks[body].next
    start_graph(rigid.system.graph, group.bodies)
    while stop < len(links) and links[stop].key == links[first].key:
        a, b = links[stop].index >> 32, links[stop].index & (1 << 32) - 1
        link_nodes(rigid.system.graph, tracks[a].node, tracks[b].node)
        stop += 1
    if _lay_out(world, group):
        group.first_body, group.margin, group.is_whole = island.first_body, island.margin, True
        island.group, body = number, island.first_body
        while body >= 0:
            joints.members[body].next, body = tracks[body].next, tracks[body].next
        joints.solved.append(number)
    return stop


@inline
def _was_mesh(world: World, group: Group) -> bool:
    """The answer depends only on which bodies are joined, so the last step's still holds."""
    tracks, number, low, high = world.rigid.tracks, group.first_joint, 0, 0
    while number >= 0:
        joint = world.joints.constraints[number]
        prefetch_later(joint)
        low = (
            low * 8191 + tracks[joint.ends.a].node * 131071 + tracks[joint.ends.b].node
            & SIGNATURE_MASK
        )
        high, number = high + low & SIGNATURE_MASK, joint.next
    group.signature, found = low ^ high << 22, False
    for signature in world.joints.last_meshes:
        found |= signature == group.signature
    return found


@kernel
def _take_mechanism(world: World, number: int) -> None:
    joints, tracks, group = world.joints, world.rigid.tracks, world.joints.groups[number]
    body, count, graph = group.first_body, 0, world.rigid.system.graph
    while body >= 0:
        count += 1
        tracks[body].node, body = count, joints.members[body].next
    group.signature = 0
    group.is_mesh = _has_many_loops(group) and _was_mesh(world, group)
    if not group.is_mesh:
        start_graph(graph, count)
        each = group.first_joint
        while each >= 0:
            ends, each = joints.constraints[each].ends, joints.constraints[each].next
            link_nodes(graph, tracks[ends.a].node, tracks[ends.b].node)
        group.is_mesh = not _lay_out(world, group)
    if group.is_mesh:
        joints.meshes.append(group.signature)
    else:
        group.is_whole = island_of(world.rigid, group.first_body).pairs == 0
        joints.solved.append(number)


@inline
def _claim(world: World, number: int) -> None:
    rigid, group = world.rigid, world.joints.groups[number]
    body, island = group.first_body, island_of(rigid, group.first_body)
    island.whole = island.mended = group.is_whole
    island.group = number if group.is_whole else -1
    while body >= 0:
        rigid.tracks[body].group, member = number, world.joints.members[body]
        member.place = len(world.joints.trailed)
        world.joints.trailed.append(body)
        body = member.next


@kernel
def find_groups(world: World) -> None:
    """Once the islands are found, and before they are classified."""
    rigid, joints, patterns = world.rigid, world.joints, world.rigid.system.patterns
    for table in (joints.solved, joints.trailed, patterns.partners, patterns.updates):
        table.clear()
    patterns.columns.clear()
    joints.groups.clear()
    joints.last_meshes.swap(joints.meshes)
    joints.meshes.clear()
    joints.mechanisms = 0
    if len(joints.constraints) == 0:
        return
    _find_mechanisms(world)
    _count_parts(world)
    _list_links(world)
    place = 0
    while place < len(joints.order.items):
        place = _take_island(world, place)
    for number in range(joints.mechanisms):
        own = joints.groups[number]
        whole = island_of(rigid, own.first_body).group
        if whole >= 0:
            _append_joints(
                joints, joints.groups[whole], own.first_joint, own.last_joint, own.joints
            )
        else:
            _take_mechanism(world, number)
    for number in joints.solved:
        _claim(world, number)
    for push in rigid.pushes:
        together = rigid.bodies[push.b].island == rigid.bodies[push.a].island
        island_of(rigid, push.a).passive = island_of(rigid, push.b).passive = False
        push.owned = island_of(rigid, push.a).whole and (together or not _is_dynamic(world, push.b))

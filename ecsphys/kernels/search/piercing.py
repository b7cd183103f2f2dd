"""Lets a projectile through a number of dynamic bodies, in the order in which it meets them."""

from ..base.decorators import inline, kernel
from ..state.bodies import DYNAMIC, KIN, SENSOR, UNITED
from ..state.contacts import NEWLY_PIERCED, PIERCED, find_pair
from ..state.parts import next_below, root_of
from ..state.rows import entity_of, flags_of, row_of, traits_of
from ..state.search import SweepHit
from ..state.world import World


@inline
def start_piercing(world: World, left: int, sensors: int) -> None:
    world.piercing.active, world.piercing.left, world.piercing.sensors = True, left, sensors
    world.piercing.passed.clear()
    world.piercing.met.clear()


@inline
def stop_piercing(world: World) -> None:
    world.piercing.active = False


@inline
def is_target(world: World, index: int) -> bool:
    """Whether a row is a body or a hurtbox, which a projectile must pierce or stop at."""
    row = row_of(world, index)
    is_hurtbox = row.flags & SENSOR != 0 and row.shape.layer & world.piercing.sensors != 0
    return world.piercing.active and (row.flags & DYNAMIC != 0 or is_hurtbox)


@kernel
def _was_inside(world: World, root: int) -> bool:
    """Whether the probe was passing through any of a family in the last step."""
    last = world.contacts.previous if world.step.detected else world.contacts.current
    for own in row_of(world, world.probe.row).shape.pieces:
        entity, member = entity_of(world, own.part if own.part >= 0 else world.probe.row), root
        while member >= 0:
            start, stop = find_pair(last, entity, entity_of(world, member))
            for number in range(start, stop):
                if last[number].flags & PIERCED:
                    return True
            member = (
                next_below(world, root, member) if flags_of(world, root) & (KIN | UNITED) else -1
            )
    return False


@kernel
def piercing_flags(world: World, index: int) -> int:
    """Those of the probe's contact with a target. Only the first row of a family counts."""
    root = root_of(world, index)
    for passed in world.piercing.passed:
        if root_of(world, passed) == root:
            return PIERCED | NEWLY_PIERCED * (passed == index)
    traits, entity = traits_of(world, world.probe.row), entity_of(world, root)
    is_known = (traits.last_root == entity) | (traits.earlier_root == entity)
    return PIERCED if is_known or _was_inside(world, root) else 0


@kernel
def hold_over(world: World, hit: SweepHit) -> None:
    """Stop the latest hit from blocking if it is, or may turn out to be, pierced."""
    if piercing_flags(world, hit.row):
        hit.blocks = False
    elif world.piercing.left > 0:
        hit.blocks = False
        world.piercing.met.append(len(world.sweep.hits) - 1)


@inline
def hit_before(world: World, a: SweepHit, b: SweepHit) -> bool:
    """Of one body's parts that the probe begins in, the deepest comes first, as its pieces do."""
    if a.order != b.order:
        return a.order < b.order
    if a.row == b.row and abs(a.depth - b.depth) > world.probe.flat:
        return a.depth > b.depth
    return entity_of(world, a.part) < entity_of(world, b.part)


@kernel
def choose_pierced(world: World) -> None:
    """Pass the first of the hits that were held over. The rest block after all."""
    piercing, result, met = world.piercing, world.sweep, world.piercing.met
    for done in range(len(met)):
        for later in range(done + 1, len(met) if piercing.left > 0 else 0):
            if hit_before(world, result.hits[met[later]], result.hits[met[done]]):
                met[done], met[later] = met[later], met[done]
        hit = result.hits[met[done]]
        if piercing_flags(world, hit.row):
            continue  # another part of the same body
        if piercing.left > 0 and hit.order <= result.limit:
            piercing.passed.append(hit.row)
            piercing.left -= 1
        else:
            hit.blocks, result.limit = True, min(result.limit, hit.order + result.slack)
    met.clear()

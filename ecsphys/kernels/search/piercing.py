"""Lets a projectile through a number of dynamic bodies, in the order in which it meets them."""

from ..base.decorators import inline, kernel
from ..state.contacts import NEWLY_PIERCED, PIERCED, find_pair
from ..state.parts import end_of_part
from ..state.rows import entity_of, row_of
from ..state.search import SweepHit
from ..state.world import World


@inline
def start_piercing(world: World, left: int) -> None:
    world.piercing.active, world.piercing.left = True, left
    world.piercing.passed.clear()
    world.piercing.met.clear()


@inline
def stop_piercing(world: World) -> None:
    world.piercing.active = False


@kernel
def _was_inside(world: World, index: int) -> bool:
    """Whether the probe was passing through a row in the last step."""
    last = world.contacts.previous if world.step.detected else world.contacts.current
    for own in row_of(world, world.probe.row).shape.pieces:
        entity = entity_of(world, own.part if own.part >= 0 else world.probe.row)
        shape, piece = row_of(world, index).shape, 0
        while piece < len(shape.pieces):
            part = shape.pieces[piece].part if shape.has_parts else index
            start, stop = find_pair(last, entity, entity_of(world, part))
            for number in range(start, stop):
                if last[number].flags & PIERCED:
                    return True
            piece = end_of_part(shape, piece)
    return False


@kernel
def piercing_flags(world: World, index: int) -> int:
    """Those of the probe's contact with a row."""
    for passed in world.piercing.passed:
        if passed == index:
            return PIERCED | NEWLY_PIERCED
    return PIERCED if _was_inside(world, index) else 0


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

"""Uses projectiles up: by a hit, or by age. It also counts what each has pierced."""

from ..base.decorators import inline, kernel
from ..base.tolerances import SAME_SHARE
from ..state.bodies import KIN, PROJECTILE, ROLES, UNITED
from ..state.contacts import ECHO, IGNORED, NEWLY_PIERCED
from ..state.parts import part_row, root_of
from ..state.rows import entity_of, flags_of, row_of, traits_of
from ..state.traits import Traits
from ..state.world import World


@inline
def _retire(world: World, index: int) -> int:
    """Take its role from it, and give its entity."""
    row_of(world, index).flags &= ~ROLES
    traits_of(world, index).spent = True
    return entity_of(world, index)


@inline
def retire_projectiles(world: World) -> None:
    """Those that have hit. They are then listed by entity instead of by row."""
    spent = world.events.spent
    for number in range(len(spent)):
        spent[number] = _retire(world, spent[number])


@kernel
def note_pierced(world: World, index: int, member: int) -> Traits:
    """Make a family the last that a projectile has pierced. It gives the projectile's traits.

    The shot may leave one part before it comes to the next, and parts may be remade meanwhile.
    """
    traits, root = traits_of(world, index), entity_of(world, root_of(world, member))
    if traits.last_root != root:
        part = traits.earlier_part if traits.earlier_root == root else 0
        traits.earlier_root, traits.earlier_part = traits.last_root, traits.last_part
        traits.last_root, traits.last_part = root, part
    return traits


@kernel
def age_projectiles(world: World) -> None:
    for contact in world.contacts.current:
        if contact.flags & (NEWLY_PIERCED | IGNORED | ECHO) == NEWLY_PIERCED:
            for index, entity in (
                (contact.row, contact.entity),
                (contact.other_row, contact.other),
            ):
                if flags_of(world, index) & PROJECTILE and part_row(world, index, entity) >= 0:
                    traits_of(world, index).pierced += 1
                    other = contact.row + contact.other_row - index
                    if flags_of(world, other) & (KIN | UNITED):
                        note_pierced(world, index, other)
    for index in world.grid.projectiles:
        if flags_of(world, index) & PROJECTILE:
            traits = traits_of(world, index)
            traits.age += world.step.dt
            if traits.age > traits.projectile.lifetime - SAME_SHARE:
                world.events.spent.append(_retire(world, index))


@inline
def list_if_spent(world: World, index: int) -> None:
    """Have the next step delete a row's projectile, if it is used up."""
    if traits_of(world, index).spent:
        world.events.spent.append(entity_of(world, index))

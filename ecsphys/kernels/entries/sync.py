"""Takes in what Python has written."""

from ..base.decorators import entry
from ..broad.update import insert_changes, remove_proxy
from ..contacts.persistence import restore_contacts
from ..dynamics.bodies import refresh_row
from ..dynamics.damage import clear_events
from ..rigid.joints.constraints import forget_breaks
from ..sleep.waking import wake_after_changes, wake_before_changes
from ..state.fault import clear_fault
from ..state.rows import flags_of
from ..state.world import World


@entry
def take_changes(world: World, regrid: bool) -> None:
    """Bring flags, lists and grids up to date with `inputs.changes`.

    With `regrid`, the grid's settings are new and the changes are all the rows, of which
    none is really changed.
    """
    if len(world.sleep.rests) and not regrid:
        wake_before_changes(world)
    for change in world.inputs.changes:
        old_flags = flags_of(world, change >> 1)
        refresh_row(world, change >> 1, change & 1 != 0)
        remove_proxy(world, change >> 1, old_flags)
    insert_changes(world, regrid)
    if len(world.bodies.sleepers) and not regrid:
        wake_after_changes(world)


@entry
def replace_contacts(world: World, last_dt: float) -> None:
    """Make `inputs.restored` the contacts of a step of that length, with no events to tell."""
    restore_contacts(world)
    clear_events(world)
    forget_breaks(world)
    world.step.last_dt, world.output.indexed = last_dt, False
    world.step.responded = False


@entry
def forget_fault(world: World) -> None:
    """Go on after a query that has passed a limit."""
    clear_fault(world.fault)

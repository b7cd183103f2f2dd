"""Takes in what Python has written."""

from ..base.decorators import entry
from ..broad.update import insert_changes, remove_proxy
from ..dynamics.bodies import refresh_member, refresh_row, write_row
from ..dynamics.footing import rehome
from ..dynamics.kinship import link, list_changes, list_children
from ..sleep.waking import wake_after_changes, wake_before_changes
from ..state.bodies import KIN, UNITED
from ..state.families import ChildRecord
from ..state.fault import clear_fault
from ..state.rows import detail_of, flags_of, row_of
from ..state.world import World


@entry
def write_rows(world: World) -> None:
    """Write `inputs.records`, in order. `take_changes` must follow."""
    for record in world.inputs.records:
        write_row(world, record)


@entry
def read_rows(world: World) -> None:
    """Put the `Transform` and the `Body` of each of `inputs.wanted_rows` in `output.records`."""
    wanted, records = world.inputs.wanted_rows, world.output.records
    records.resize(len(wanted))
    for number in range(len(wanted)):
        record, row = records[number], row_of(world, wanted[number])
        record.position, record.velocity = row.position, row.velocity
        record.detail = detail_of(world, wanted[number])


@entry
def link_child(world: World, index: int, parent: int, record: ChildRecord) -> None:
    """For a row that has just been written. `take_changes` must follow."""
    link(world, index, parent, record)


@entry
def take_changes(world: World, regrid: bool, restoring: bool) -> None:
    """Bring flags, lists and grids up to date with `inputs.changes`.

    With `regrid`, the grid's settings are new and the changes are all the rows, of which
    none is really changed.
    """
    first, changes = list_changes(world, not regrid), world.bodies.changes
    if len(world.sleep.rests) and not regrid:
        wake_before_changes(world)
    for number in range(first):
        index, old_flags = changes[number] >> 1, flags_of(world, changes[number] >> 1)
        if not (regrid and old_flags & (KIN | UNITED)):
            refresh_row(world, index, changes[number] & 1 != 0)
        remove_proxy(world, index, old_flags)
    for children in (False, True):
        for number in range(first, len(changes)):
            index, old_flags = changes[number] >> 1, flags_of(world, changes[number] >> 1)
            if children == (world.families.kin[index].parent >= 0):
                refresh_member(world, index, changes[number] & 1 != 0, restoring)
                remove_proxy(world, index, old_flags)
    if world.families.stale:
        list_children(world)
    rehome(world)
    insert_changes(world, regrid)
    if len(world.bodies.sleepers) and not regrid:
        wake_after_changes(world)


@entry
def forget_fault(world: World) -> None:
    """Go on after a query that has passed a limit."""
    clear_fault(world.fault)

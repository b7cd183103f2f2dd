"""Takes in what Python has written."""

from ..base.decorators import entry
from ..broad.update import insert_changes, remove_proxy
from ..dynamics.bodies import refresh_row, write_row
from ..sleep.waking import wake_after_changes, wake_before_changes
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
        record.position, record.velocity, record.mass = row.position, row.velocity, row.mass
        record.detail = detail_of(world, wanted[number])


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
def forget_fault(world: World) -> None:
    """Go on after a query that has passed a limit."""
    clear_fault(world.fault)

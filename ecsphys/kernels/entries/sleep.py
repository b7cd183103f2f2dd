"""The causes of sleep and of waking that only Python knows of."""

from ..base.decorators import entry
from ..sleep.waking import wake_beside_cells, wake_everything
from ..state.world import World


@entry
def wake_all(world: World) -> None:
    wake_everything(world)


@entry
def wake_at_cells(world: World, index: int, left: int, bottom: int, right: int, top: int) -> None:
    """A block of the cells of the map in a row is about to change."""
    wake_beside_cells(world, index, left, bottom, right, top)

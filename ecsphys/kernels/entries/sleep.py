"""The causes of sleep and of waking that only Python knows of."""

from ..base.decorators import entry
from ..sleep.waking import wake_beside_tile, wake_everything
from ..state.world import World


@entry
def wake_all(world: World) -> None:
    wake_everything(world)


@entry
def wake_at_tile(world: World, index: int, column: int, row: int) -> None:
    """A cell of the map in a row has changed."""
    wake_beside_tile(world, index, column, row)

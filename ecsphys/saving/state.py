"""What a world's state is made of."""

from collections.abc import Set
from typing import Any, NamedTuple

from ..components import Joint
from ..config import Config
from ..store.entity_table import EntityTable
from .rows import Rows
from .walk import Parts

OF_THE_MACHINE = ("grid", "cell_size")
"""The settings that change only the speed, and so are no part of a world's state."""


class State(NamedTuple):
    """All the state of a world, or of some of its entities."""

    table: EntityTable
    rows: Rows
    values: list[Parts]
    """The values in components, other than those that are in the rows."""
    rowless: set[int]
    """The entities that had no row."""
    config: Config
    unsent: list[tuple[Any, ...]]
    joints: dict[int, tuple[Joint, ...]]
    """All the world's joints, by the entities that held them."""
    revision: int = -1
    """The store's revision."""
    unlogged: Set[int] = frozenset()
    """The entities that had a component whose changes the store isn't told of."""
    journal: object = None
    """The store's journal, which this keeps alive."""

"""`LevelObject` describes one object or tile that a loader has found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..vector import Vec2
from .errors import LevelError


@dataclass(frozen=True, slots=True, kw_only=True)
class LevelObject:
    """A Tiled object, an LDtk entity or a single tile. Positions and sizes are in world pixels."""

    name: str = ""
    """The object's name in Tiled, or "" if it has none.

    An LDtk entity is named by its field `name` or `Name`, or else by its identifier.
    """
    class_name: str = ""
    """The object's class or type in Tiled, or its identifier in LDtk."""
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The object's custom properties, including those inherited from its template and tile.

    The object's own values win. Numbers are as in the file, without the loader's `scale`.
    """
    layer: str
    """The name of the object's layer, after the names of its groups, as in "World/Coins"."""
    position: Vec2
    """The point by which the editor places the object, in world pixels.

    Use it as a spawn point. For a tile in a layer, it is the centre of the cell.
    """
    center: Vec2
    """The centre of the object's box, in world pixels.

    The `Transform`s of the object's entities start here, and this is where its sprite goes.
    """
    size: Vec2
    """The width and height of the object's box before it is rotated, in world pixels."""
    angle: float = 0.0
    """The object's rotation in radians, from +x towards +y."""
    points: tuple[Vec2, ...] = ()
    """The points of a polygon or polyline in world pixels, as for a patrol route.

    Other objects have none.
    """
    id: int | str | None = None
    """The object's id in Tiled or its iid in LDtk, by which properties refer to it, or None."""
    tile: int | None = None
    """The id of the object's tile in its Tiled tileset, or its LDtk IntGrid value, or None."""
    cell: tuple[int, int] | None = None
    """A tile's (column, row), counted from the editor's top left, or None for other objects."""
    entities: tuple[int, ...] = ()
    """The ids of the entities made for the object.

    A point has none. An object whose shapes differ in their options has several.
    """

    @property
    def entity(self) -> int:
        """The id of the object's only entity. Raises `LevelError` if it has none or several."""
        if len(self.entities) != 1:
            raise LevelError(
                f"the object {self.name or self.class_name or self.id or self.cell!r} in layer "
                f"{self.layer!r} has {len(self.entities)} entities, not one; use .entities"
            )
        return self.entities[0]

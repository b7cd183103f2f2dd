"""`load_tiled` and `load_ldtk` create the colliders of a level from an editor's file."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..components import Tile
from .ldtk import read_ldtk
from .level import Level
from .tiled import read_tiled

Choice = str | Iterable[str] | Mapping[str, Mapping[str, Any]] | None
Values = Mapping[int, Tile] | Mapping[str, Tile] | Mapping[int | str, Tile] | Iterable[int | str]


def load_tiled(
    path: str | os.PathLike[str],
    layers: Choice = None,
    *,
    scale: float = 1,
    offset: Sequence[float] = (0, 0),
    y_down: bool | None = None,
    **shape_options: Any,
) -> Level:
    """Create the colliders of an orthogonal Tiled map in the current world.

    Args:
        path: The map, in XML or JSON. It may start with one of arcade's resource handles.
        layers: The name or path of a layer or group, several of them, or a dict that gives each
            its own options. By default every layer is loaded, even hidden and decorative ones.
        scale: World pixels per pixel of the map, like `scaling` in `arcade.load_tilemap`.
        offset: The world point for the map's bottom left corner, or its top left if y points down.
        y_down: Whether y points down, as in the editor. The default is the world's `Config.y_down`.
        **shape_options: `Shape`'s options; `separate=True` makes each tile an object with an
            entity of its own, and `collide=False` makes no entities. The map's custom
            properties override these options.

    Raises:
        LevelError: The map can't be loaded. No entity is left behind.
    """
    return Level(read_tiled(path, layers, scale, offset, y_down, shape_options))


def load_ldtk(
    path: str | os.PathLike[str],
    level: str | int | None = None,
    *,
    layer: str | None,
    values: Values | None = None,
    entities: Mapping[str, Mapping[str, Any]] | None = None,
    scale: float = 1,
    offset: Sequence[float] = (0, 0),
    y_down: bool | None = None,
    in_world: bool = False,
    collision_layer: int | None = None,
    **shape_options: Any,
) -> Level:
    """Create the colliders of one LDtk level in the current world.

    Args:
        path: The project, or one of its separate level files.
        level: An identifier, "World/Level", an iid or an index. The default is the first level.
        layer: The IntGrid layer to collide with, or `None` for entities alone.
        values: The `Tile` for each IntGrid value or value's name; others are empty. A list names
            the full ones. By default every value is full.
        entities: The kinds of entity that get a box, each with its options. The others are only
            listed in `Level.objects`.
        scale: World pixels per pixel of the level.
        offset: The world point for the level's bottom left corner, or its top left if y is down.
        y_down: Whether y points down, as in the editor. The default is the world's `Config.y_down`.
        in_world: Add the level's place in its world to `offset`, so that neighbours join up.
        collision_layer: The collision layers that the shapes are on, as bits: `Shape`'s `layer`.
        **shape_options: `Shape`'s other options; `separate=True` makes each tile an object with an
            entity of its own, and `collide=False` makes no entities.

    Raises:
        LevelError: The level can't be loaded. No entity is left behind.
    """
    return Level(
        read_ldtk(
            path,
            level=level,
            layer=layer,
            values=values,
            entities=entities,
            scale=scale,
            offset=offset,
            y_down=y_down,
            in_world=in_world,
            collision_layer=collision_layer,
            keywords=shape_options,
        )
    )

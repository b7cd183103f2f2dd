"""`load_tiled` and `load_ldtk`."""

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
            its own options. By default every layer, hidden and decorative ones too.
        scale: World pixels per pixel of the map, like `scaling` in `arcade.load_tilemap`.
        offset: Where the map's bottom left corner goes, or with y down its top left.
        y_down: Keep the editor's own coordinates. By default, as the current world's `Config` says.
        **shape_options: `Shape`'s options; `separate=True` makes each tile an object with an
            entity of its own, and `collide=False` makes no entities. The map's properties win.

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
        level: An identifier, "World/Level", an iid or an index. By default the first.
        layer: The IntGrid layer to collide with, or `None` for entities alone.
        values: The `Tile` for each IntGrid value or value's name; others are empty. A list names
            the full ones. By default every value is full.
        entities: The kinds of entity that get a box, each with its options. The others are only
            listed in `Level.objects`.
        scale: World pixels per pixel of the level.
        offset: Where the level's bottom left corner goes, or with y down its top left.
        y_down: Keep the editor's own coordinates. By default, as the current world's `Config` says.
        in_world: Add the level's place in its world to `offset`, so that neighbours join up.
        collision_layer: `Shape`'s option `layer`, whose name is taken here.
        **shape_options: `Shape`'s other options, `separate` and `collide`.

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

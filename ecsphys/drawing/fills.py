"""`FillMarks` makes the marks that each back end's `ShapeRenderer` draws."""

import numpy as np

from .. import Physics, TileMap, checks
from .catalog import Catalog
from .colors import ColorLike, OwnColors, checked_color, packed
from .marks import Marks, filled, joined, spoked
from .pixels import PixelMarks, fill_quads
from .tiles import TileMarks, fill_tiles
from .view import View


class FillMarks:
    """Makes the marks that fill every shape and tile map of a world.

    An entity with no `Tint` takes `sensor_color` if it is a sensor, or else `tile_color` if it is a
    tile map, `color` if it has a `Body`, and `static_color` if not. A colour is (r, g, b) or (r, g,
    b, a), each from 0 to 255.

    `spokes=True` adds a spoke to each round body, to show it turning. `dim_sleepers=True` darkens
    sleeping bodies.
    """

    def __init__(
        self,
        physics: Physics,
        *,
        color: ColorLike = (240, 180, 80),
        static_color: ColorLike = (112, 126, 152),
        sensor_color: ColorLike = (90, 200, 230, 90),
        tile_color: ColorLike = (84, 96, 122),
        spokes: bool = False,
        dim_sleepers: bool = False,
    ) -> None:
        self._physics = checks.instance("physics", physics, Physics)
        given = {
            "static_color": static_color,
            "color": color,
            "tile_color": tile_color,
            "sensor_color": sensor_color,
        }
        self._defaults = np.array(
            [packed(checked_color(*each)) for each in given.items()], np.uint32
        )
        self._own = OwnColors(physics)
        self._catalog = Catalog(lambda shape: filled(shape.pieces))
        self._spokes = Catalog(lambda shape: spoked(shape.pieces))
        self._has_spokes = checks.flag("spokes", spokes)
        self._dims_sleepers = checks.flag("dim_sleepers", dim_sleepers)
        self._tiles = TileMarks(fill_tiles, y_down=physics.config.y_down)
        self._pixels = PixelMarks(lambda _, quads: fill_quads(quads), y_down=physics.config.y_down)

    def set_color(self, entity: int, color: ColorLike | None) -> None:
        """Change one entity's colour to a `Tint`, (r, g, b) or (r, g, b, a), each from 0 to 255.

        An alpha of 0 hides the entity. None gives it back its `Tint`, or its default colour.
        """
        checked = None if color is None else checked_color("color", color)
        self._own.set(checks.whole("entity", entity), checked)

    def marks(self, view: View, fraction: float | None = None) -> Marks:
        """Return one frame's marks within `view`: tile maps, then static shapes, then bodies.

        With a `fraction` from 0 to 1, shapes are placed that far through the latest step.
        """
        shapes = self._physics.shapes(fraction)
        facts = self._catalog.follow(shapes)
        kinds = np.select([facts["sensor"], facts["is_map"], shapes.moves], [3, 2, 1])
        colors = self._own.over(shapes.entity, self._defaults[kinds])
        if self._dims_sleepers:
            asleep = np.isin(shapes.root, self._physics.sleepers())
            colors[asleep] -= colors[asleep] >> 2 & 0x003F3F3F
            colors[asleep] -= colors[asleep] >> 3 & 0x001F1F1F
        parts = []
        self._tiles.next_frame()
        self._pixels.next_frame()
        for index, each, place in self._catalog.maps():
            if colors[index] >> 24:
                parts.append(
                    self._tiles.marks(each, place, view)
                    if isinstance(each, TileMap)
                    else self._pixels.marks(each, place, view)
                )
                parts[-1]["color"] = colors[index]
        parts.append(self._catalog.marks(colors, view))
        if self._has_spokes:
            self._spokes.follow(shapes)
            darker = (colors >> 1 & 0x007F7F7F | colors & 0xFF000000) * shapes.moves
            parts.append(self._spokes.marks(darker.astype(np.uint32), view))
        return joined(parts)

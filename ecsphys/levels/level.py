"""What a loader returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import esper

from ..components import Shape, TileMap, Transform
from ..store.worlds import EsperWorld, Loaded, id_counter
from ..vector import Vec2
from .errors import LevelError, within
from .names import LayerPath, layers_named, spelled


@dataclass(frozen=True, slots=True, kw_only=True)
class LevelObject:
    """A Tiled object, an LDtk entity or a single tile. Places and sizes are in world pixels."""

    name: str = ""
    class_name: str = ""
    """Tiled's class or type, or LDtk's identifier."""
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Its own, over those of its template and its tile. Numbers in them are not scaled."""
    layer: str
    """The layer's name, after those of its groups: "World/Coins"."""
    position: Vec2
    """The point that the editor places it by: the spawn point. For a tile, its cell's centre."""
    center: Vec2
    """The middle of its box: where its entities' `Transform`s start, and where a sprite goes."""
    size: Vec2
    """Its box, before it is turned."""
    angle: float = 0.0
    """Radians, from +x towards +y."""
    points: tuple[Vec2, ...] = ()
    """A polygon's or polyline's points, as for a patrol route."""
    id: int | str | None = None
    """Tiled's object id or LDtk's iid, by which properties refer to it."""
    tile: int | None = None
    """Its id in its Tiled tileset, or its IntGrid value."""
    cell: tuple[int, int] | None = None
    """A tile's (column, row) as the editor counts them, from the top left."""
    entities: tuple[int, ...] = ()
    """The entities made for it: none for a point, several if its shapes differ in options."""

    @property
    def entity(self) -> int:
        """Its one entity."""
        if len(self.entities) != 1:
            raise LevelError(
                f"the object {self.name or self.class_name or self.id or self.cell!r} in layer "
                f"{self.layer!r} has {len(self.entities)} entities, not one; use .entities"
            )
        return self.entities[0]


class Draft:
    """A level that is fully built and checked, but has no entities yet."""

    def __init__(
        self,
        path: Path,
        name: str,
        size: Vec2,
        bounds: tuple[float, float, float, float],
        properties: Mapping[str, Any],
    ) -> None:
        self.path, self.name, self.properties = path, name, properties
        self.size, self.bounds = size, bounds
        self.layers: list[LayerPath] = []
        self.colliders: list[tuple[LayerPath, Transform, Shape | TileMap]] = []
        self.objects: list[tuple[LayerPath, LevelObject, slice]] = []
        """Each with the place of its own in `colliders`."""
        self.tile_finders: list[tuple[LayerPath, Callable[[Vec2], LevelObject | None]]] = []


class _Member:
    """Marks one level's entities. An id can't: `clear_database()` gives it out again."""

    key: object = None
    """The same for two loads of one level that got the same ids."""


class Level:
    """A loaded level. `load_tiled` and `load_ldtk` make one."""

    def __init__(self, draft: Draft) -> None:
        self._world = EsperWorld()
        self._id_counter, self._member = id_counter(), _Member()
        self._layers = draft.layers
        self._tile_finders = draft.tile_finders

        self.path = draft.path
        self.name = draft.name
        """The LDtk level's identifier, or the Tiled file's name without its suffix."""
        self.size = draft.size
        """The map's width and height in world pixels."""
        self.bounds = draft.bounds
        """Its least x and y and then its greatest, with any chunks of an infinite map."""
        self.properties = draft.properties
        self.layers = [spelled(path) for path in draft.layers]
        """The layers that were loaded."""

        created = tuple(
            esper.create_entity(transform, collider, self._member)
            for _, transform, collider in draft.colliders
        )
        self._member.key = (self.path.name, self.name, created[:1], len(created))
        self._entities = list(zip((path for path, _, _ in draft.colliders), created, strict=True))
        self._objects = [
            (path, replace(item, entities=created[own])) for path, item, own in draft.objects
        ]
        self._owners = {entity: item for _, item in self._objects for entity in item.entities}
        self.entities = list(created)
        """Every entity that the load made, also those deleted since."""
        self.objects = [item for _, item in self._objects]
        """The objects and separate tiles of the loaded layers, in the file's order."""

    def __repr__(self) -> str:
        return f"<Level {self.name!r}: {len(self.entities)} entities, {len(self.objects)} objects>"

    def __getstate__(self) -> dict[str, Any]:
        # One system's kind of Path can't be unpickled on another.
        return {**vars(self), "_world": None, "_id_counter": None, "path": self.path.as_posix()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy belongs to the world that is current when it is made."""
        vars(self).update(
            state, _world=EsperWorld(), _id_counter=id_counter(), path=Path(state["path"])
        )

    def entities_in(self, layer: str) -> list[int]:
        """The entities of one layer or group: none once their ids may be given out again."""
        paths = self._named(layer)
        return self._still_ours(entity for path, entity in self._entities if path in paths)

    def find(
        self, name: str | None = None, *, class_name: str | None = None, layer: str | None = None
    ) -> list[LevelObject]:
        """The objects that match everything given."""
        paths = self._named(layer)
        return [
            item
            for path, item in self._objects
            if path in paths and name in (None, item.name) and class_name in (None, item.class_name)
        ]

    def object_of(self, entity: int) -> LevelObject | None:
        """The object that an entity was made for, such as a hit's `other`."""
        item = self._owners.get(entity)
        return item if item is not None and self._still_ours([entity]) else None

    def tile_at(self, point: Sequence[float], layer: str | None = None) -> LevelObject | None:
        """The topmost tile painted in the cell under a point, as loaded, without its entities."""
        paths = self._named(layer)
        for path, finder in reversed(self._tile_finders):
            if path in paths and (tile := finder(Vec2(point[0], point[1]))):
                return tile
        return None

    def unload(self) -> None:
        """Delete what is left of the level's entities, at their world's next `esper.process()`."""
        with self._world.visit() as exists:
            if exists:
                self._follow_load()
            for _, entity in self._entities if exists else ():
                if esper.try_component(entity, _Member) is self._member:
                    esper.delete_entity(entity)

    def _still_ours(self, entities: Iterable[int]) -> list[int]:
        """Those whose ids still mean what the load made, even if that has been deleted since."""
        with self._world.visit() as exists:
            if exists:
                self._follow_load()
            if not exists or id_counter() is not self._id_counter:
                return []
            # A restore may have undone the load, and given its ids to others.
            return [e for e in entities if self._mark_on(e) or not esper.entity_exists(e)]

    def _mark_on(self, entity: int) -> _Member | None:
        """An entity's mark, if that is this level's or a copy of it."""
        member = esper.try_component(entity, _Member)
        return member if member is not None and member.key == self._member.key else None

    def _follow_load(self) -> None:
        """Take over the same level's entities in a world that `physics.load` has brought.

        A restore may also undo that, and bring back those that it had before.
        """
        counter = id_counter()
        was_loaded = isinstance(counter, Loaded) or isinstance(self._id_counter, Loaded)
        if was_loaded and counter is not self._id_counter:
            for _, entity in self._entities:
                if (member := self._mark_on(entity)) is not None:
                    self._id_counter, self._member = counter, member
                    return

    def _named(self, layer: str | None) -> set[LayerPath]:
        if layer is None:
            return set(self._layers)
        with within(f"{self.path}, as loaded"):
            return layers_named(layer, self._layers)

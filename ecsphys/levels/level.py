"""`Level` describes what a loader has made."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import esper

from ..components import Shape, TileMap, Transform
from ..store.worlds import EsperWorld, Loaded, id_counter
from ..vector import Vec2
from .cells import GridLayer, exactly
from .errors import within
from .level_object import LevelObject
from .names import LayerPath, layers_named, spelled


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
        """Each object, with its layer and the slice of `colliders` that belongs to it."""
        self.tile_finders: list[tuple[LayerPath, Callable[[Vec2], LevelObject | None]]] = []


class _Member:
    """The component that marks one level's entities.

    Entity ids are not enough for that, as `esper.clear_database()` gives them out again.
    """

    key: object = None
    """Identifies the load. Two loads of one level have equal keys if they got the same ids."""


_STORED: dict[str, tuple[str, type]] = {
    "name": ("name", str),
    "size": ("size", Vec2),
    "bounds": ("bounds", tuple),
    "properties": ("properties", dict),
    "layers": ("layers", list),
    "entities": ("entities", list),
    "objects": ("objects", list),
    "mark": ("_member", _Member),
    "layer_paths": ("_layers", list),
    "layered_entities": ("_entities", list),
    "layered_objects": ("_objects", list),
}
"""For each field of a saved level, the attribute that it is and its type."""
_DERIVED = ("path", "_world", "_id_counter", "_owners", "_tile_finders")


class Level:
    """The entities and objects of a loaded level, as `load_tiled` and `load_ldtk` return them."""

    def __init__(self, draft: Draft) -> None:
        self._world = EsperWorld()
        self._id_counter, self._member = id_counter(), _Member()
        self._layers = draft.layers
        self._tile_finders = draft.tile_finders

        self.path = draft.path
        """The path of the file that the level was loaded from."""
        self.name = draft.name
        """The LDtk level's identifier, or the Tiled file's name without its suffix."""
        self.size = draft.size
        """The map's width and height in world pixels."""
        self.bounds = draft.bounds
        """The level's (min x, min y, max x, max y) in world pixels.

        The bounds of an infinite Tiled map include all the chunks that were loaded.
        """
        self.properties = draft.properties
        """The custom properties of the Tiled map, or the fields of the LDtk level, by name."""
        self.layers = [spelled(path) for path in draft.layers]
        """The names of the loaded layers, each after those of its groups, as in "World/Coins"."""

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
        """The ids of all the entities that the load made, including those deleted since."""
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

    def _state(self) -> dict[str, Any]:
        """The level as plain data, for a save."""
        own = {name: vars(self)[attribute] for name, (attribute, _) in _STORED.items()}
        kept = (*_DERIVED, *(attribute for attribute, _ in _STORED.values()))
        return own | {
            "path": self.path.as_posix(),
            "grids": [cast(Any, finder).__self__.state() for _, finder in self._tile_finders],
            "added": {name: value for name, value in vars(self).items() if name not in kept},
        }

    def _restore(self, state: dict[str, Any]) -> None:
        own = {attribute: exactly(kind, state[name]) for name, (attribute, kind) in _STORED.items()}
        grids = [GridLayer.from_state(each) for each in exactly(list, state["grids"])]
        objects = [exactly(LevelObject, exactly(tuple, each)[1]) for each in own["_objects"]]
        own["_owners"] = {
            exactly(int, entity): item
            for item in objects
            for entity in exactly(tuple, item.entities)
        }
        own["_tile_finders"] = [(grid.path, grid.tile_at) for grid in grids]
        self.__setstate__(
            exactly(dict, state["added"]) | own | {"path": exactly(str, state["path"])}
        )

    def entities_in(self, layer: str) -> list[int]:
        """Return the ids of the entities that were made for one layer or group.

        Deleted entities are included, but ids that may have been given out again are not, as after
        `esper.clear_database()`. An unknown layer raises `LevelError`.
        """
        paths = self._named(layer)
        return self._still_ours(entity for path, entity in self._entities if path in paths)

    def find(
        self, name: str | None = None, *, class_name: str | None = None, layer: str | None = None
    ) -> list[LevelObject]:
        """Return the level's objects that have the given name, class and layer or group.

        An argument that is left as None matches every object. An unknown layer raises `LevelError`.
        """
        paths = self._named(layer)
        return [
            item
            for path, item in self._objects
            if path in paths and name in (None, item.name) and class_name in (None, item.class_name)
        ]

    def object_of(self, entity: int) -> LevelObject | None:
        """Return the object that an entity, such as a hit's `other`, was made for, or None."""
        item = self._owners.get(entity)
        return item if item is not None and self._still_ours([entity]) else None

    def tile_at(self, point: Sequence[float], layer: str | None = None) -> LevelObject | None:
        """Return the topmost tile in the cell under a point in world pixels, or None.

        `layer` limits the search to one layer or group. The tile is as it was loaded, whatever has
        been edited since, and its `entities` is empty.
        """
        paths = self._named(layer)
        for path, finder in reversed(self._tile_finders):
            if path in paths and (tile := finder(Vec2(point[0], point[1]))):
                return tile
        return None

    def unload(self) -> None:
        """Delete the level's remaining entities, at their world's next `esper.process()`."""
        with self._world.visit() as exists:
            if exists:
                self._follow_load()
            for _, entity in self._entities if exists else ():
                if esper.try_component(entity, _Member) is self._member:
                    esper.delete_entity(entity)

    def _still_ours(self, entities: Iterable[int]) -> list[int]:
        """Return the ids that have not been given to other entities. Deleted ones are kept."""
        with self._world.visit() as exists:
            if exists:
                self._follow_load()
            if not exists or id_counter() is not self._id_counter:
                return []
            # A restore may have undone the load, and given its ids to others.
            return [e for e in entities if self._mark_on(e) or not esper.entity_exists(e)]

    def _mark_on(self, entity: int) -> _Member | None:
        """Return an entity's `_Member` if that is this level's or a copy of it, or else None."""
        member = esper.try_component(entity, _Member)
        return member if member is not None and member.key == self._member.key else None

    def _follow_load(self) -> None:
        """Adopt the copies of this level's entities that `physics.load` has put in the world.

        If a restore has undone such a load, adopt the entities from before it again.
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

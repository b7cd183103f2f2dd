"""An LDtk project: its definitions, and where its levels are."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...checks import unknown
from ...components import Tile
from ..errors import LevelError, within
from ..fields import Fields
from ..files import beside, first_symbol, parse_json, read_bytes


class Entry(NamedTuple):
    """A level as the project lists it, which may be without its layers."""

    name: str
    fields: Fields
    world: Fields

    @property
    def path(self) -> str:
        world = self.world.text("identifier", "")
        return f"{world}/{self.name}" if world else self.name


def _entries(project: Fields) -> list[Entry]:
    return [
        Entry(level.text("identifier"), level, world)
        for world in (project, *project.children("worlds"))
        for level in world.children("levels")
    ]


def _owner_of(level_file: Path) -> tuple[Fields, Fields]:
    """The project and the world that list a separate level file. Both are empty if none does.

    LDtk puts such files in a folder that has the project's name, beside the project.
    """
    file = Path(os.path.abspath(level_file))
    above, name = file.parent.parent, file.parent.name
    for candidate in (above / f"{name}.ldtk", above / f"{name}.json"):
        with suppress(LevelError):
            project = parse_json(read_bytes(candidate))
            for entry in _entries(project):
                listed = beside(candidate, entry.fields.text("externalRelPath", ""))
                if Path(os.path.abspath(listed)) == file:
                    return project, entry.world
    return Fields({}), Fields({})


class Project:
    """A project file, or one separate level with the definitions of its project."""

    def __init__(self, file: Path) -> None:
        content = read_bytes(file)
        document = Fields({}) if first_symbol(content) == b"<" else parse_json(content)
        if "layerInstances" in document:
            self._fields, world = _owner_of(file)
            self._entries = [Entry(document.text("identifier"), document, world)]
        elif "levels" in document or "worlds" in document:
            self._fields, self._entries = document, _entries(document)
        else:
            raise LevelError("this is not an LDtk project; for a Tiled map, call load_tiled")
        self._file = file
        self.grid_size = self._fields.integer("defaultGridSize", 16)

    def choose(self, wanted: str | int) -> Entry:
        entries = self._entries
        if isinstance(wanted, str):
            found = [it for it in entries if wanted in (it.name, it.path, it.fields.raw.get("iid"))]
        else:
            found = [entries[wanted]] if -len(entries) <= wanted < len(entries) else []
        if not found:
            raise LevelError(
                unknown("level", wanted, (entry.path for entry in entries), in_file=True)
            )
        if len(found) > 1:
            paths = ", ".join(repr(entry.path) for entry in found)
            raise LevelError(f"several levels are called {wanted!r}; choose from {paths}")
        return found[0]

    def contents(self, entry: Entry) -> Fields:
        """Return a level with its layers, reading its separate file if it has one."""
        if "layerInstances" in entry.fields:
            return entry.fields
        file = beside(self._file, entry.fields.text("externalRelPath"))
        with within(file):
            contents = parse_json(read_bytes(file))
            if "layerInstances" not in contents:
                raise LevelError("this is not an LDtk level; save the project again")
            return contents

    def check_entity_kinds(self, wanted: Iterable[str]) -> None:
        if "defs" in self._fields:
            definitions = self._fields.child("defs").children("entities")
            kinds = [kind.text("identifier") for kind in definitions]
            for kind in wanted:
                if kind not in kinds:
                    raise LevelError(unknown("entity", kind, kinds, in_file=True))

    def value_names(self, layer: str) -> dict[int, str]:
        return {
            value.integer("value", position): value.text("identifier", "")
            for definition in self._fields.child("defs").children("layers")
            if definition.text("identifier") == layer
            for position, value in enumerate(definition.children("intGridValues"), start=1)
        }

    def numbered(self, layer: str, values: Mapping[int | str, Tile]) -> dict[int, Tile]:
        """A caller's values, with a number in place of each name."""
        names = self.value_names(layer)
        numbers = {name: number for number, name in names.items() if name}
        for key in values:
            if isinstance(key, str) and key not in numbers:
                if "defs" in self._fields:
                    raise LevelError(
                        unknown("IntGrid value", key, [*numbers, *names], in_file=True)
                    )
                raise LevelError(
                    f"values has the name {key!r}, but names are kept in the project file, which "
                    "is not beside this level's folder; load the project, or give numbers"
                )
        return {numbers[key] if isinstance(key, str) else key: values[key] for key in values}

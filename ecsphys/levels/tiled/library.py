"""The tilesets and templates that one map uses, each read once."""

import os
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import LevelError, within
from ..fields import Fields
from ..files import beside
from ..limits import MAX_DEPTH
from .documents import read_document
from .outlines import SHAPE_FIELDS
from .properties import class_of, properties_of
from .tilesets import Palette, Tileset

_INSIDE_TILED = (":/", "qrc:")
_RULE_MARKERS = Fields(
    {"name": "automapping", "tilewidth": 32, "tileheight": 32, "properties": {"collide": False}}
)
"""Stands in for the tileset that is built into Tiled. Its tiles mark rules, and are not solid."""


class Instance(NamedTuple):
    """An object with its template filled in."""

    fields: Fields
    properties: dict[str, Any]
    palette: Palette
    """The tilesets that the object's gid refers to: the map's, or else the template's."""


def _overrides(item: Fields) -> Fields:
    """An instance without the fields that Tiled takes as unset, which JSON may still list."""
    unset = [key for key in ("name", "gid", *SHAPE_FIELDS) if item.raw.get(key) in ("", 0)]
    if min(item.number("width", 0), item.number("height", 0)) <= 0:
        unset += ["width", "height"]
    return Fields({key: value for key, value in item.raw.items() if key not in unset})


class Library:
    def __init__(self, map_file: Path) -> None:
        self._home = map_file.parent
        self._tilesets: dict[str, Tileset] = {}
        self._templates: dict[str, Instance] = {}
        self._including: list[str] = []

    def palette(self, references: list[Fields], file: Path) -> Palette:
        """The tilesets that `file` embeds or points to. One that no tile uses may be missing."""
        return Palette(
            {
                it.integer("firstgid", 1, least=1): cache(partial(self._tileset, it, file))
                for it in references
            }
        )

    def instance(self, item: Fields, file: Path, palette: Palette) -> Instance:
        """Fill in an object of `file` from its template. The object's own fields win."""
        properties = properties_of(item, self._folder_of(file))
        if not item.text("template", ""):
            return Instance(item, properties, palette)
        template = self._template(beside(file, item.text("template")))
        item = _overrides(item)
        inherited = dict(template.fields.raw)
        if any(key in item for key in SHAPE_FIELDS):
            inherited = {key: it for key, it in inherited.items() if key not in SHAPE_FIELDS}
        # The two files may keep the class under different names.
        class_name = class_of(item) or class_of(template.fields)
        return Instance(
            Fields({**inherited, **item.raw, "class": class_name}),
            {**template.properties, **properties},
            palette if "gid" in item else template.palette,
        )

    def _folder_of(self, file: Path) -> str:
        """Return the path from the map's folder to that of `file`, or "" if they are the same."""
        if file.parent == self._home:
            return ""
        try:
            way = os.path.relpath(file.parent, self._home)
        except ValueError:  # it is on another drive
            way = os.path.abspath(file.parent)
        return "" if way == os.curdir else Path(way).as_posix()

    def _tile_shape(self, item: Fields, file: Path) -> tuple[Fields, dict[str, Any]]:
        return self.instance(item, file, Palette({}))[:2]

    def _tileset(self, reference: Fields, owner: Path) -> Tileset:
        if not reference.text("source", ""):
            return Tileset(reference, owner, self._folder_of(owner), self._tile_shape)
        if reference.text("source").startswith(_INSIDE_TILED):
            return Tileset(_RULE_MARKERS, owner, "", self._tile_shape)
        file = beside(owner, reference.text("source"))
        key = os.path.abspath(file)
        if key not in self._tilesets:
            with within(f"tileset {file}"):
                self._tilesets[key] = Tileset(
                    read_document(file, "tileset"), file, self._folder_of(file), self._tile_shape
                )
        return self._tilesets[key]

    def _template(self, file: Path) -> Instance:
        key = os.path.abspath(file)
        if key not in self._templates:
            with within(f"template {file}"):
                if key in self._including:
                    raise LevelError("it includes itself; remove its object's own template")
                if len(self._including) == MAX_DEPTH:
                    raise LevelError(
                        f"templates are nested more than {MAX_DEPTH} deep; detach some"
                    )
                self._including.append(key)
                document = read_document(file, "template")
                if "object" not in document:
                    raise LevelError("it has no object; save it again from Tiled")
                tilesets = [document.child("tileset")] if "tileset" in document else []
                palette = self.palette(tilesets, file)
                self._templates[key] = self.instance(document.child("object"), file, palette)
                self._including.pop()
        return self._templates[key]

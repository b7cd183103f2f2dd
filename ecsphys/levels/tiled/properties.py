"""Tiled's custom properties and classes, as every version has stored them."""

import math
import posixpath
import re
from typing import Any

from ...checks import shown
from ..errors import LevelError
from ..fields import Fields, to_flag, to_number
from ..limits import MAX_DEPTH

_NOT_RELATIVE = re.compile(r"$|[/\\]|[A-Za-z0-9+.-]*:")
"""Matches an empty path, an absolute one, or one that starts with a drive or a URL's scheme."""


def class_of(owner: Fields) -> str:
    """A tile's or object's class, which only Tiled 1.9 stores under that name."""
    return owner.text("class", "") or owner.text("type", "")


def properties_of(owner: Fields, folder: str = "", depth: int = 0) -> dict[str, Any]:
    """The properties by name, each as its own type. A class's members are a dict.

    `folder` leads from the map to the file that holds them, which its paths are relative to.
    """
    old = owner.raw.get("properties")
    if isinstance(old, dict):
        # JSON from before Tiled 1.2 keeps the types apart.
        kinds = owner.child("propertytypes").raw
        items = [Fields({"name": key, "type": kinds.get(key), "value": old[key]}) for key in old]
    else:
        items = owner.children("properties")
    return {item.text("name"): _value(item, folder, depth) for item in items}


def _value(item: Fields, folder: str, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise LevelError(f"properties are nested more than {MAX_DEPTH} deep; flatten them")
    kind, value = item.text("type", "string"), item.raw.get("value")
    name = f"the property {shown(item.raw.get('name'))}"
    if kind == "class" and isinstance(value, dict):
        return {key: _value(_member(key, it), folder, depth + 1) for key, it in value.items()}
    if kind == "class":
        return properties_of(item, folder, depth + 1)
    if kind == "list":
        members = item.children("value") if isinstance(value, list) else []
        return [_value(member, folder, depth + 1) for member in members]
    if kind == "file" and folder and isinstance(value, str) and not _NOT_RELATIVE.match(value):
        return posixpath.normpath(posixpath.join(folder, value.replace("\\", "/")))
    if kind not in ("bool", "float", "int", "object"):
        return value
    # LDtk's export to Tiled spells out a value that isn't set.
    if value in (None, "", "null"):
        return None
    if kind == "bool":
        return to_flag(value, name)
    if kind == "float" and value == "nan":
        return math.nan
    number = to_number(value, name, math.inf)
    return int(number) if kind != "float" and number.is_integer() else number


def _member(name: str, value: Any) -> Fields:
    """Wrap a class's member as a property. JSON stores no type for it, so its value decides."""
    typed = isinstance(value, list) and all(isinstance(it, dict) and "value" in it for it in value)
    kind = "class" if isinstance(value, dict) else "list" if typed else None
    return Fields({"name": name, "type": kind, "value": value})

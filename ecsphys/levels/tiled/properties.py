"""Tiled's custom properties and classes, as every version has stored them."""

import math
from typing import Any

from ..errors import LevelError, brief
from ..fields import Fields, to_flag, to_number
from ..limits import MAX_DEPTH


def class_of(owner: Fields) -> str:
    """A tile's or object's class, which only Tiled 1.9 stores under that name."""
    return owner.text("class", "") or owner.text("type", "")


def properties_of(owner: Fields, depth: int = 0) -> dict[str, Any]:
    """The properties by name, each as its own type. A class's members are a dict."""
    old = owner.raw.get("properties")
    if isinstance(old, dict):
        return dict(old)
    return {item.text("name"): _value(item, depth) for item in owner.children("properties")}


def _value(item: Fields, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise LevelError(f"properties are nested more than {MAX_DEPTH} deep; flatten them")
    kind, value = item.text("type", "string"), item.raw.get("value")
    name = f"the property {brief(item.raw.get('name'))}"
    if kind == "class":
        return value if isinstance(value, dict) else properties_of(item, depth + 1)
    if kind == "list":
        members = item.children("value") if isinstance(value, list) else []
        return [_value(member, depth + 1) for member in members]
    if kind not in ("bool", "float", "int", "object"):
        return value
    if value in (None, ""):
        return None
    if kind == "bool":
        return to_flag(value, name)
    number = to_number(value, name, math.inf)
    return int(number) if kind != "float" and number.is_integer() else number

"""Checks what a caller passes to a loader, before any file is read."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

import numpy as np

from .. import checks
from ..components import Tile
from ..components.orientation import is_y_down
from .errors import ArgumentError, LevelError, component_checks, within
from .figures import Point
from .limits import MAX_NUMBER
from .options import OPTION_NAMES, Options


def _wrong(name: str, wanted: str, value: object, advice: str = "") -> ArgumentError:
    problem = f"{name} must be {wanted}, not {checks.shown(value)}"
    return ArgumentError(f"{problem}; {advice}" if advice else problem)


def _passes(check: Callable[[str, Any], object], value: object) -> bool:
    """Whether a check accepts a value, for an argument that may be of several kinds."""
    try:
        check("", value)
    except (TypeError, ValueError):
        return False
    return True


def _listed(value: object) -> list[Any] | None:
    """Return the items of a collection, or None for text and for anything that isn't iterable."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return (
        list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else None
    )


def flag(name: str, value: object) -> bool:
    with component_checks():
        return checks.flag(name, value)


def y_down(value: object) -> bool:
    return is_y_down() if value is None else flag("y_down", value)


def scale(value: object) -> float:
    with component_checks():
        return checks.positive("scale", value, limit=MAX_NUMBER)


def offset(value: object) -> Point:
    # Two items of any of these would unpack, but not as an x and a y.
    if isinstance(value, str | bytes | Mapping | Set):
        raise _wrong("offset", "two numbers, (x, y)", value)
    with component_checks():
        return checks.pair("offset", value, MAX_NUMBER)


def options(keywords: Mapping[str, Any], bits_name: str = "layer") -> Options:
    """Check a call's options. `bits_name` is what that call names `Shape`'s option `layer`."""
    names = {bits_name if name == "layer" else name: name for name in OPTION_NAMES}
    for name in keywords:
        if name not in names:
            meant = "layer" if name == "collision_layer" else ""
            raise ArgumentError(checks.unknown("option", name, names, meant=meant))
    if bits_name in keywords:
        with component_checks():
            checks.bits(bits_name, keywords[bits_name])
    return Options().with_keywords({names[name]: value for name, value in keywords.items()})


def refuse_name_as_bits(name: str, value: object, meant: str) -> None:
    """Refuse a layer's name where collision bits belong, and point to the argument `meant`.

    The two are easily confused, as both are called a layer.
    """
    if isinstance(value, str) or any(isinstance(item, str) for item in _listed(value) or ()):
        raise ArgumentError(
            f"the option {name} takes collision bits; "
            f"choose a layer of the file with {meant}={checks.shown(value)}"
        )


def options_by_name(argument: str, value: Mapping[Any, Any]) -> dict[str, Mapping[str, Any]]:
    """Check a dict from the name of a layer or an entity to its options."""
    for name, keywords in value.items():
        if not isinstance(name, str):
            raise _wrong(f"each key of {argument}", "a name", name)
        label = f"{argument}[{name!r}]"
        if keywords is not None and not isinstance(keywords, Mapping):
            raise _wrong(label, "a dict of options", keywords, "give {} for none")
        with within(label):
            options(keywords or {})
    return {name: keywords or {} for name, keywords in value.items()}


def tiled_layers(value: object) -> dict[str, Mapping[str, Any]] | None:
    if value is None:
        return None
    if isinstance(value, Mapping):
        return options_by_name("layers", value)
    names = [value] if isinstance(value, str) else _listed(value)
    if names is None or not all(isinstance(name, str) for name in names):
        raise _wrong("layers", "a name, a list of names, or a dict from name to options", value)
    return {name: {} for name in names}


def ldtk_level(value: Any) -> str | int:
    if value is None or _passes(checks.whole, value):
        return int(value or 0)
    if not isinstance(value, str):
        raise _wrong("level", "an identifier, an iid or a whole index", value)
    return value


def ldtk_layer(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    advice = "load several one at a time"
    if _passes(checks.whole, value):
        advice = f"for collision bits, pass collision_layer={checks.shown(value)}"
    raise _wrong("layer", "the name of one IntGrid layer, or None", value, advice)


def ldtk_entities(value: object) -> dict[str, Mapping[str, Any]]:
    if isinstance(value, Mapping):
        return options_by_name("entities", value)
    if value is None or _listed(value) == []:
        return {}
    raise _wrong("entities", "a dict from identifier to options", value, "as in {'Crate': {}}")


def ldtk_values(value: Any) -> dict[int | str, Tile] | None:
    if value is None:
        return None
    if isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        keys = _listed(value)
        pairs = [(key, Tile.FULL) for key in ([value] if keys is None else keys)]
    table: dict[int | str, Tile] = {}
    for key, tile in pairs:
        if not isinstance(key, str) and not (_passes(checks.at_least_zero, key) and key % 1 == 0):
            raise _wrong("each of values", "an IntGrid value or its name", key)
        if not (isinstance(tile, bool) or _passes(checks.number, tile)) or tile not in list(Tile):
            raise _wrong(f"values[{key!r}]", "a Tile", tile, "as in Tile.FULL")
        if key == 0 and tile != Tile.EMPTY:
            raise LevelError("the IntGrid value 0 is always empty; leave it out of values")
        table[key if isinstance(key, str) else int(key)] = Tile(int(float(tile)))
    return table

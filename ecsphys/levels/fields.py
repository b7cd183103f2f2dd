"""Checked access to the values of a parsed file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..checks import shown
from .errors import LevelError
from .limits import MAX_NUMBER

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def to_number(value: object, name: str, limit: float = MAX_NUMBER) -> float:
    """`value`, which may be text, as a float within ±`limit`."""
    if isinstance(value, (str, int, float)) and not isinstance(value, bool):
        try:
            if abs(number := float(value)) <= limit:
                return number
        except (ValueError, OverflowError):
            pass
    raise LevelError(f"{name} must be a number within ±{limit:g}, not {shown(value)}")


def to_flag(value: object, name: str) -> bool:
    """`value`, which may be text or 0 or 1, as a bool."""
    flag = _FLAGS.get(str(value).strip().lower()) if isinstance(value, (str, int)) else None
    if flag is None:
        raise LevelError(f"{name} must be true or false, not {shown(value)}")
    return flag


@dataclass(frozen=True, slots=True)
class Fields:
    """One JSON object or XML element. A field without a default is required; null is absent."""

    raw: Mapping[str, Any]

    def __contains__(self, key: str) -> bool:
        return self.raw.get(key) is not None

    def value(self, key: str, default: object = None) -> Any:
        if key in self:
            return self.raw[key]
        if default is None:
            raise LevelError(f"{key!r} is missing; save the file again from the editor")
        return default

    def number(self, key: str, default: float | None = None) -> float:
        return to_number(self.value(key, default), repr(key))

    def integer(
        self, key: str, default: int | None = None, *, least: int = 0, most: float = MAX_NUMBER
    ) -> int:
        value = self.value(key, default)
        number = to_number(value, repr(key), most)
        if not number.is_integer() or number < least:
            raise LevelError(f"{key!r} must be a whole number from {least}, not {shown(value)}")
        return int(number)

    def flag(self, key: str) -> bool:
        return to_flag(self.value(key, False), repr(key))

    def text(self, key: str, default: str | None = None) -> str:
        value = self.value(key, default)
        if not isinstance(value, (str, int)):
            raise LevelError(f"{key!r} must be text, not {shown(value)}")
        return str(value)

    def pair(self, key: str) -> tuple[float, float]:
        value = self.value(key)
        if not isinstance(value, list) or len(value) != 2:
            raise LevelError(f"{key!r} must be two numbers, not {shown(value)}")
        return to_number(value[0], repr(key)), to_number(value[1], repr(key))

    def child(self, key: str) -> "Fields":
        """The object under `key`, which is empty if absent."""
        value = self.value(key, {})
        if not isinstance(value, dict):
            raise LevelError(f"{key!r} must be an object, not {shown(value)}")
        return Fields(value)

    def children(self, key: str) -> list["Fields"]:
        """The list of objects under `key`, which is empty if absent."""
        value = self.value(key, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise LevelError(f"{key!r} must be a list of objects, not {shown(value)}")
        return [Fields(item) for item in value]

"""How a caller names a layer that may be inside groups."""

from collections.abc import Collection

from ..checks import unknown
from .errors import LevelError

LayerPath = tuple[str, ...]
"""The names of a layer's groups, outermost first, and then its own."""


def spelled(path: LayerPath) -> str:
    return "/".join(path)


def answers_to(path: LayerPath, name: str) -> bool:
    """Whether `name` is the layer or a group round it: "b", "a/b", or "/a/b" from the top."""
    for end in range(1, len(path) + 1):
        if name == "/" + spelled(path[:end]):
            return True
        if any(name == spelled(path[start:end]) for start in range(end)):
            return True
    return False


def layers_named(name: str, paths: Collection[LayerPath]) -> set[LayerPath]:
    """The layers that answer to `name`. None is an error."""
    found = {path for path in paths if answers_to(path, name)}
    if not found:
        raise LevelError(unknown("layer", name, map(spelled, paths)))
    return found

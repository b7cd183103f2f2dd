"""How a caller names a layer that may be inside groups."""

from collections.abc import Collection

from ..checks import unknown
from .errors import LevelError

LayerPath = tuple[str, ...]
"""The names of a layer's groups, outermost first, and then its own."""


def spelled(path: LayerPath) -> str:
    return "/".join(path)


def answers_to(path: LayerPath, name: str) -> bool:
    """Whether `name` selects the layer or one of its groups.

    The name may be bare, as in "b", follow its groups, as in "a/b", or start from the top, as in
    "/a/b".
    """
    for end in range(1, len(path) + 1):
        if name == "/" + spelled(path[:end]):
            return True
        if any(name == spelled(path[start:end]) for start in range(end)):
            return True
    return False


def layers_named(name: str, paths: Collection[LayerPath]) -> set[LayerPath]:
    """Return the layers that `name` selects. Raises `LevelError` if there are none."""
    found = {path for path in paths if answers_to(path, name)}
    if not found:
        raise LevelError(unknown("layer", name, map(spelled, paths), in_file=True))
    return found

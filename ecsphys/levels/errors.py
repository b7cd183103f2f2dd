"""The loaders' one error, and how it learns where it happened."""

from collections.abc import Iterator
from contextlib import contextmanager


class LevelError(ValueError):
    """A level can't be loaded. The message names the file, the place in it and the cause."""


class ArgumentError(LevelError, TypeError):
    """A loader was given the wrong kind of value."""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put `place` in front of any `LevelError`, so that it reads "file: layer: object: cause"."""
    try:
        yield
    except LevelError as error:
        error.args = (f"{place}: {error}",)
        raise


@contextmanager
def component_checks() -> Iterator[None]:
    """Report a value that a component refuses as a fault of the level."""
    try:
        yield
    except TypeError as error:
        raise ArgumentError(str(error)) from error
    except ValueError as error:
        raise LevelError(str(error)) from error

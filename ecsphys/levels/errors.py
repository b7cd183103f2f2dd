"""The errors that the loaders raise, and helpers that add the place of a fault to them."""

from collections.abc import Iterator
from contextlib import contextmanager


class LevelError(ValueError):
    """Raised when a level can't be loaded, or lacks what was asked of it.

    The message names the file, the place in it and the cause. The error for an argument of the
    wrong kind is also a `TypeError`.
    """


class ArgumentError(LevelError, TypeError):
    """Raised when a loader is given the wrong kind of value, or an unknown option."""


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
    """Raise a `LevelError` in place of the error with which a check or a component refuses a value.

    A `TypeError` becomes an `ArgumentError`, so it can still be caught as one.
    """
    try:
        yield
    except TypeError as error:
        raise ArgumentError(str(error)) from error
    except ValueError as error:
        raise LevelError(str(error)) from error

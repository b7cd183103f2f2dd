"""The decorators that mark a function as a kernel. They only record it for the compiler.

A function's annotations are its one signature. Kernels can't recurse or take keywords.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")


class Kernel:
    """One function of the kernels."""

    def __init__(self, function: Callable[..., Any], *, inlined: bool) -> None:
        self.function, self.inlined = function, inlined
        self.name = f"{function.__module__}.{function.__name__}"
        KERNELS[self.name] = self


class Entry(Kernel, Generic[R]):
    """A kernel that Python runs with `.run(...)`, passing each struct as its address."""

    run: Callable[..., R]


KERNELS: dict[str, Kernel] = {}


def inline(function: F) -> F:
    """A small helper, copied into each caller."""
    return cast(F, Kernel(function, inlined=True))


def kernel(function: F) -> F:
    """A function that only other kernels call."""
    return cast(F, Kernel(function, inlined=False))


def entry(function: Callable[..., R]) -> Entry[R]:
    """A kernel for Python to call."""
    return Entry(function, inlined=False)

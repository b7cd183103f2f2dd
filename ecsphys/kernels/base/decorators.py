"""The decorators that mark a function as a kernel. They only record it for the compiler.

A function's annotations are its one signature. Kernels can't recurse or take keywords.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")


class Kernel:
    """One function of the kernels."""

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        inlined: bool = False,
        wide: bool = False,
        entry: bool = False,
    ) -> None:
        self.function, self.inlined, self.wide, self.entry = function, inlined, wide, entry
        self.name = f"{function.__module__}.{function.__name__}"
        KERNELS[self.name] = self


KERNELS: dict[str, Kernel] = {}


def inline(function: F) -> F:
    """A small helper, copied into each caller."""
    return cast(F, Kernel(function, inlined=True))


def kernel(function: F) -> F:
    """A function that only other kernels call."""
    return cast(F, Kernel(function))


def wide(function: F) -> F:
    """A kernel that x86-64 has twice: processors with AVX2 run a copy that uses it."""
    return cast(F, Kernel(function, wide=True))


def entry(function: Callable[..., R]) -> Callable[..., R]:
    """A kernel that Python calls, through `ecsphys.native`."""
    return cast(Callable[..., R], Kernel(function, entry=True))

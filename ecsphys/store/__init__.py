"""The arrays that the kernels work on, and the only code that keeps them in sync with esper."""

from .store import Store

__all__ = ["Store"]

"""The arrays, and the only code that keeps them in step with esper."""

from .store import Store

__all__ = ["Store"]

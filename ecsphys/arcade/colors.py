"""The name under which ecsphys 0.1.0 pickled a `Tint`."""

from ..drawing import Tint

__all__ = ["Tint"]

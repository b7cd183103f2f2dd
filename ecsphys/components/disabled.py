"""`Disabled`, the marker that takes an entity out of play."""

from .base import Component


class Disabled(Component):
    """A marker. Its entity keeps its components, but takes no part in the physics.

    A disabled body stands still, touches nothing, and is not found by queries or drawn. A joint on
    a disabled entity, or to one, neither acts nor breaks. Remove the marker to bring it back.
    """

    __slots__ = ()

    def __init__(self) -> None:
        """A marker has no settings."""


# Pickles name the public path.
Disabled.__module__ = "ecsphys"

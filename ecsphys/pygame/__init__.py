"""Links pygame-ce's sprites to entities, and draws shapes. Nothing else in ecsphys needs pygame."""

try:
    import pygame as _pygame
except ModuleNotFoundError as error:
    if error.name != "pygame":
        raise
    raise ModuleNotFoundError(
        "ecsphys.pygame needs pygame-ce, which is not installed; run: pip install pygame-ce",
        name="pygame",
    ) from None

if not getattr(_pygame, "IS_CE", False):
    raise ImportError(
        f"ecsphys.pygame needs pygame-ce, not pygame {_pygame.version.ver}; "
        "run: pip uninstall pygame, and then: pip install --force-reinstall pygame-ce",
        name="pygame",
    )

from ..drawing import Tint
from .camera import Camera
from .drawers import DebugOverlay, ShapeRenderer
from .masks import shape_from_mask
from .sprites import SpriteLink, SpriteSyncSystem

__all__ = [
    "Camera",
    "DebugOverlay",
    "ShapeRenderer",
    "SpriteLink",
    "SpriteSyncSystem",
    "Tint",
    "shape_from_mask",
]

"""Links arcade's sprites to entities, and draws shapes. Nothing else in ecsphys needs arcade."""

try:
    import arcade as _arcade  # noqa: F401
except ModuleNotFoundError as error:
    if error.name != "arcade":
        raise
    raise ModuleNotFoundError(
        'ecsphys.arcade needs arcade, which is not installed; run: pip install "arcade>=3.3,<4"',
        name="arcade",
    ) from None

from ..drawing import Tint
from .hit_boxes import shape_from_sprite, transform_from_sprite
from .overlay import DebugOverlay
from .renderer import ShapeRenderer
from .sprites import SpriteLink, SpriteSyncSystem

__all__ = [
    "DebugOverlay",
    "ShapeRenderer",
    "SpriteLink",
    "SpriteSyncSystem",
    "Tint",
    "shape_from_sprite",
    "transform_from_sprite",
]

"""`SpriteLink` and `SpriteSyncSystem` make arcade's sprites follow entities."""

import math
from typing import Any, Self

import arcade
from arcade.clock import GLOBAL_FIXED_CLOCK

from .. import checks
from ..drawing.links import Link, LinkSystem, Pose
from ..vector import Point


class SpriteLink(Link[arcade.BasicSprite]):
    """A component that makes an arcade sprite follow its entity's `Transform`.

    `offset` is from the `Transform` to the sprite's centre, in pixels, and turns with the sprite.
    With `rotate=False` the sprite's angle is left to the game. When the link is removed or its
    entity is deleted, the sprite leaves all its lists, unless `remove=False`. The world needs a
    `SpriteSyncSystem`.
    """

    __slots__ = ()

    def __init__(
        self,
        sprite: arcade.BasicSprite,
        *,
        offset: Point = (0.0, 0.0),
        rotate: bool = True,
        remove: bool = True,
    ) -> None:
        checks.instance("sprite", sprite, arcade.BasicSprite)
        # A BasicSprite has no angle.
        rotate = checks.flag("rotate", rotate) and isinstance(sprite, arcade.Sprite)
        super().__init__(sprite, offset, rotate, remove, SpriteSyncSystem)


class SpriteSyncSystem(LinkSystem[SpriteLink]):
    """Moves each sprite that has a `SpriteLink` to its entity. Add it with `install`."""

    _link_type = SpriteLink
    _tick = -1
    """The count of arcade's fixed clock at the latest step."""

    @classmethod
    def install(cls, priority: int = -100) -> Self:
        """Add a `SpriteSyncSystem` to the current world, and return it.

        The default priority runs it after the physics step. If the world already has one, that one
        is given the new priority.
        """
        system = cls._added(priority)
        system.process()
        return system

    def process(self, *args: Any, **kwargs: Any) -> None:
        """Put each sprite where its entity is, and remove those whose link has gone."""
        self._tick = GLOBAL_FIXED_CLOCK.ticks
        super().process()

    def interpolate(self, fraction: float | None = None) -> None:
        """Put each linked sprite between its poses of the last two steps. Call this before drawing.

        `fraction` runs from 0 for the older pose to 1 for the newer. By default it comes from the
        clock behind arcade's `on_fixed_update`.
        """
        if fraction is None:
            # That clock runs on through a pause, and would replay the last step for ever.
            paused = GLOBAL_FIXED_CLOCK.ticks != self._tick
            fraction = 1.0 if paused else GLOBAL_FIXED_CLOCK.fraction
        self._place(list(self._between(fraction)))

    def _place(self, poses: list[tuple[SpriteLink, Pose]]) -> None:
        for link, (x, y, angle) in poses:
            if link._rotate:
                link._sprite.angle = 0.0 - math.degrees(angle)  # type: ignore[attr-defined]
            link._sprite.position = link._centre(x, y, angle)

    def _discard(self, sprite: arcade.BasicSprite) -> None:
        sprite.remove_from_sprite_lists()

    def _lists_of(self, sprite: arcade.BasicSprite) -> list[Any]:
        return list(sprite.sprite_lists)

    def _enlist(self, sprite: arcade.BasicSprite, lists: list[Any]) -> None:
        for each in lists:
            if sprite not in each:
                each.append(sprite)

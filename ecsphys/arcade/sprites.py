"""`SpriteLink` and `SpriteSyncSystem`."""

import math
import weakref
from typing import Any, Self

import arcade
import esper
from arcade.clock import GLOBAL_FIXED_CLOCK

from .. import checks
from ..components import Transform
from ..vector import Point

_Pose = tuple[float, float, float]


class SpriteLink:
    """Makes a sprite follow its entity's `Transform`.

    `offset` is from the `Transform` to the sprite's centre, and turns with the sprite. With
    `rotate=False` the sprite's angle is left to the game. When the link goes, with its entity or
    not, the sprite leaves all its lists, unless `remove=False`.
    """

    __slots__ = ("__weakref__", "_after", "_before", "_offset", "_remove", "_rotate", "_sprite")

    def __init__(
        self,
        sprite: arcade.BasicSprite,
        *,
        offset: Point = (0.0, 0.0),
        rotate: bool = True,
        remove: bool = True,
    ) -> None:
        self._sprite = checks.instance("sprite", sprite, arcade.BasicSprite)
        self._offset = checks.pair("offset", offset)
        # A BasicSprite has no angle.
        self._rotate = checks.flag("rotate", rotate) and isinstance(sprite, arcade.Sprite)
        self._remove = checks.flag("remove", remove)
        self._before: _Pose | None = None
        self._after: _Pose | None = None
        system = esper.get_processor(SpriteSyncSystem)
        if remove and isinstance(system, SpriteSyncSystem):
            system._unseen.append((weakref.ref(self), sprite))

    @property
    def sprite(self) -> arcade.BasicSprite:
        """To show another, give the entity a new link."""
        return self._sprite

    def snap(self) -> None:
        """Call it on a teleport, so that the sprite isn't drawn on the way there."""
        self._before = self._after = None

    def __repr__(self) -> str:
        return f"SpriteLink({self._sprite!r})"

    def _place(self, x: float, y: float, angle: float) -> None:
        across, up = self._offset
        if self._rotate:
            self._sprite.angle = 0.0 - math.degrees(angle)  # type: ignore[attr-defined]
            cos, sin = math.cos(angle), math.sin(angle)
            across, up = across * cos - up * sin, across * sin + up * cos
        self._sprite.position = x + across, y + up


class SpriteSyncSystem(esper.Processor):
    """Moves linked sprites to their entities. `install` puts it after the step."""

    def __init__(self) -> None:
        self._world: object = None
        self._linked: dict[int, SpriteLink] = {}  # by the id of the sprite
        self._moving: list[SpriteLink] = []
        # An entity can come and go between two steps. Then only its link's death shows it.
        self._unseen: list[tuple[weakref.ref[SpriteLink], arcade.BasicSprite]] = []

    @classmethod
    def install(cls, priority: int = -100) -> Self:
        """Add one to the current world, or give the one that it has a new priority."""
        checks.number("priority", priority)
        system = esper.get_processor(cls)
        if not isinstance(system, cls):
            system = cls()
        esper.remove_processor(cls)
        esper.add_processor(system, priority)
        system.process()
        return system

    def process(self, *args: Any, **kwargs: Any) -> None:
        """Put each sprite where its entity is, and remove those whose link has gone."""
        if self._world is None:
            self._world = esper.event_registry
        elif self._world is not esper.event_registry:
            return  # a handler has switched worlds, and the new one has none of these sprites
        linked, self._moving = {}, []
        for entity, link in esper.get_component(SpriteLink):
            if esper.entity_exists(entity):
                linked[id(link.sprite)] = link
                if (transform := esper.try_component(entity, Transform)) is not None:
                    self._follow(link, (transform.x, transform.y, transform.angle))
        self._remove_unlinked(linked)
        self._linked = linked

    def _follow(self, link: SpriteLink, pose: _Pose) -> None:
        link._before, link._after = link._after or pose, pose
        link._place(*pose)
        if link._before != pose:
            self._moving.append(link)

    def _remove_unlinked(self, linked: dict[int, SpriteLink]) -> None:
        for key in self._linked.keys() - linked.keys():
            link = self._linked[key]
            link.snap()
            if link._remove:
                link.sprite.remove_from_sprite_lists()
        unseen, self._unseen = self._unseen, []
        for reference, sprite in unseen:
            if id(sprite) in linked:
                continue
            if reference() is None:
                sprite.remove_from_sprite_lists()
            else:
                self._unseen.append((reference, sprite))

    def interpolate(self, fraction: float | None = None) -> None:
        """Put each sprite between its last two steps, from 0 for the older to 1 for the newer.

        Call it before drawing. By default it asks the clock behind arcade's `on_fixed_update`.
        """
        share = GLOBAL_FIXED_CLOCK.fraction if fraction is None else fraction
        share = min(max(checks.number("fraction", share), 0.0), 1.0)
        for link in self._moving:
            if link._before is not None and link._after is not None:
                (x, y, angle), (to_x, to_y, to_angle) = link._before, link._after
                turn = math.remainder(to_angle - angle, math.tau)
                link._place(x + (to_x - x) * share, y + (to_y - y) * share, angle + turn * share)

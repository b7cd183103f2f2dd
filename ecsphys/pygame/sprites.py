"""`SpriteLink` and `SpriteSyncSystem` make pygame's sprites follow entities."""

import math
import weakref
from typing import Any, NamedTuple, Self

import pygame
from pygame.sprite import Sprite

from .. import Vec2, checks
from ..drawing.links import Link, LinkSystem, Pose, current_physics
from ..vector import Point
from .camera import Camera

_LARGEST_IMAGE = 8192
"""Pixels along a side, past which zooming no longer enlarges a sprite."""
_FURTHEST = 1e9
"""A `Rect` holds 32 bits, so a sprite further than this from the screen stops here."""


_Part = tuple[int, int, int, int]
"""The left, top, width and height of some pixels of an image."""


class _Look(NamedTuple):
    """The image that a sprite was given in place of the game's own."""

    own: pygame.Surface
    shown: pygame.Surface
    degrees: int
    zoom: float
    part: _Part


# Keyed by sprite, not by link, so that a new link doesn't turn an image that is already turned.
_looks: "weakref.WeakKeyDictionary[Sprite, _Look]" = weakref.WeakKeyDictionary()


class SpriteLink(Link[Sprite]):
    """A component that makes a pygame sprite follow its entity's `Transform`.

    It moves the sprite's `rect`, and turns and zooms its `image`. `offset` is from the `Transform`
    to the sprite's centre, in world pixels, and turns with the sprite. With `rotate=False` neither
    the image nor the offset turns. When the link is removed or its entity is deleted, the sprite is
    killed, unless `remove=False`. The world needs a `SpriteSyncSystem`.
    """

    __slots__ = ()

    def __init__(
        self,
        sprite: Sprite,
        *,
        offset: Point = (0.0, 0.0),
        rotate: bool = True,
        remove: bool = True,
    ) -> None:
        checks.instance("sprite", sprite, Sprite)
        if not isinstance(rect := getattr(sprite, "rect", None), pygame.Rect | pygame.FRect):
            raise TypeError(
                f"sprite.rect must be a Rect or an FRect, not {checks.shown(rect)}; "
                "set sprite.rect = sprite.image.get_rect()"
            )
        super().__init__(sprite, offset, rotate, remove, SpriteSyncSystem)


class SpriteSyncSystem(LinkSystem[SpriteLink]):
    """Moves each sprite that has a `SpriteLink` to where its entity is on the screen.

    Add it with `install`. The sprites are then ready for `Group.draw`.
    """

    _link_type = SpriteLink
    _camera: Camera | None = None

    @classmethod
    def install(cls, priority: int = -100, *, camera: Camera | None = None) -> Self:
        """Add a `SpriteSyncSystem` to the current world, and return it.

        The default priority runs it after the physics step. If the world already has one, that one
        is given the new priority, and the new `camera` if one is passed.
        """
        if camera is not None:
            checks.instance("camera", camera, Camera)
        system = cls._added(priority)
        system.camera = camera or system.camera
        system.process()
        return system

    @property
    def camera(self) -> Camera | None:
        """The camera that places the sprites, or None for the display with no offset or zoom."""
        return self._camera

    @camera.setter
    def camera(self, value: Camera | None) -> None:
        self._camera = None if value is None else checks.instance("camera", value, Camera)

    def interpolate(self, fraction: float = 1) -> None:
        """Put each linked sprite between its poses of the last two steps.

        `fraction` runs from 0 for the older pose to 1 for the newer. Call this before drawing, once
        the camera has moved.
        """
        poses = {link: link._after for link in self._linked.values() if link._after is not None}
        poses.update(self._between(fraction))
        self._place(list(poses.items()))

    def _place(self, poses: list[tuple[SpriteLink, Pose]]) -> None:
        if not poses:
            return
        camera = self._camera or _display_camera()
        # pygame turns images counter-clockwise on the screen.
        way = 1 if camera and not camera._y_down else -1
        for link, pose in poses:
            x, y = camera._on_screen(*link._centre(*pose)) if camera else link._centre(*pose)
            degrees = round(way * math.degrees(pose[2])) % 360 if link._rotate else 0
            _show(link._sprite, Vec2(x, y), degrees, camera)

    def _discard(self, sprite: Sprite) -> None:
        sprite.kill()

    def _lists_of(self, sprite: Sprite) -> list[Any]:
        return list(sprite.groups())

    def _enlist(self, sprite: Sprite, lists: list[Any]) -> None:
        sprite.add(*lists)


def _display_camera() -> Camera | None:
    """Return a camera for the display, or None if the world's coordinates are the screen's."""
    physics = current_physics()
    if physics is None or physics.config.y_down:
        return None
    if (display := pygame.display.get_surface()) is None:
        raise RuntimeError(
            "this world's y points up, so placing a sprite takes the screen's height; call "
            "pygame.display.set_mode first, set sync.camera, or use Config(y_down=True)"
        )
    return Camera(physics, display)


def _part_in_view(image: pygame.Surface, at: Vec2, degrees: int, camera: Camera | None) -> _Part:
    """All of it, unless the zoom makes it larger than the camera's surface."""
    if camera is None or camera.zoom <= 1 or max(image.size) * camera.zoom <= max(camera._size):
        return 0, 0, *image.size
    (width, height), middle = camera._size, Vec2(*image.size) / 2
    corners = Vec2(0, 0), Vec2(width, 0), Vec2(0, height), Vec2(width, height)
    turn = math.radians(degrees)
    xs, ys = zip(
        *((each - at).rotated(turn) / camera.zoom + middle for each in corners), strict=True
    )
    left, top = (max(math.floor(min(each)), 0) for each in (xs, ys))
    right, bottom = min(math.ceil(max(xs)), image.width), min(math.ceil(max(ys)), image.height)
    return (
        (left, top, right - left, bottom - top) if left < right and top < bottom else (0, 0, 0, 0)
    )


def _show(sprite: Sprite, at: Vec2, degrees: int, camera: Camera | None) -> None:
    rect, image, zoom = sprite.rect, getattr(sprite, "image", None), camera.zoom if camera else 1.0
    assert rect is not None
    if image is not None:
        look = _looks.get(sprite)
        if look is None or look.shown is not image:
            look = _looks[sprite] = _Look(image, image, 0, 1.0, (0, 0, image.width, image.height))
            rect.size = image.size
        own, part = look.own, _part_in_view(look.own, at, degrees, camera)
        is_whole = part[2:] == own.size
        if look[2:] != (degrees, zoom, part):
            sprite.image = shown = _transformed(
                own if is_whole else own.subsurface(part), degrees, zoom
            )
            _looks[sprite] = _Look(own, shown, degrees, zoom, part)
            rect.size = shown.size
        if part[2] and not is_whole:
            off_centre = Vec2(*part[:2]) + (Vec2(*part[2:]) - own.size) / 2
            at += off_centre.rotated(-math.radians(degrees)) * zoom
    x, y = at
    left = min(max(x - rect.width / 2, -_FURTHEST), _FURTHEST)
    top = min(max(y - rect.height / 2, -_FURTHEST), _FURTHEST)
    if isinstance(rect, pygame.Rect):
        left, top = math.floor(left + 0.5), math.floor(top + 0.5)
    rect.topleft = left, top


def _transformed(image: pygame.Surface, degrees: int, zoom: float) -> pygame.Surface:
    if zoom != 1:
        most = max(_LARGEST_IMAGE / max(*image.size, 1), 1)
        image = pygame.transform.scale_by(image, min(zoom, most))
    if degrees % 90 and not image.get_masks()[3] and image.get_colorkey() is None:
        # An opaque image would have its new corners filled in.
        clear = pygame.Surface(image.size, pygame.SRCALPHA)
        clear.blit(image, (0, 0))
        image = clear
    return pygame.transform.rotate(image, degrees) if degrees else image

"""The base classes of each back end's `SpriteLink` and `SpriteSyncSystem`."""

import abc
import math
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Generic, Self, TypeVar

import esper
import numpy as np

from .. import MotionSystem, Physics, Transform, checks

Pose = tuple[float, float, float]
S = TypeVar("S")
L = TypeVar("L", bound="Link[Any]")


def current_physics() -> Physics | None:
    """Return the current world's `Physics`, or None if the world has no `MotionSystem`."""
    system = esper.get_processor(MotionSystem)
    return system.physics if isinstance(system, MotionSystem) else None


def _epoch() -> int | None:
    return None if (physics := current_physics()) is None else physics.epoch


class Link(Generic[S]):
    """Holds a sprite, and the last two poses of the entity that the sprite follows."""

    __slots__ = (
        "__weakref__",
        "_after",
        "_before",
        "_left",
        "_offset",
        "_remove",
        "_rotate",
        "_sprite",
    )

    def __init__(
        self,
        sprite: S,
        offset: Iterable[float],
        rotate: bool,
        remove: bool,
        kind: "type[LinkSystem[Any]]",
    ) -> None:
        self._sprite = sprite
        self._offset = checks.pair("offset", offset)
        self._rotate = checks.flag("rotate", rotate)
        self._remove = checks.flag("remove", remove)
        self._before: Pose | None = None
        self._after: Pose | None = None
        self._left: tuple[int | None, list[Any]] | None = None
        """The epoch in which the sprite was removed, and the lists or groups that it left."""
        system = esper.get_processor(kind)
        if remove and isinstance(system, kind):
            system.expect(self)

    @property
    def sprite(self) -> S:
        """The sprite that follows the entity. To show another, give the entity a new link."""
        return self._sprite

    @property
    def remove(self) -> bool:
        """Whether the sprite leaves its lists or groups when the link or its entity is removed."""
        return self._remove

    def note(self, pose: Pose) -> bool:
        """Record the entity's (x, y, angle) after a step, and return whether it has changed.

        `SpriteSyncSystem` calls this. A game doesn't need to.
        """
        self._before, self._after = self._after or pose, pose
        return self._before != pose

    def between(self, share: float) -> Pose | None:
        """Return the (x, y, angle) at `share`, from 0 to 1, between the last two poses.

        The result is None after `snap`. `SpriteSyncSystem` calls this. A game doesn't need to.
        """
        if self._before is None or self._after is None:
            return None
        (x, y, angle), (to_x, to_y, to_angle) = self._before, self._after
        turn = math.remainder(to_angle - angle, math.tau)
        return x + (to_x - x) * share, y + (to_y - y) * share, angle + turn * share

    def leave(self, lists: list[Any]) -> None:
        """Record the lists or groups that the sprite is about to be taken out of.

        `SpriteSyncSystem` calls this. A game doesn't need to.
        """
        self._left = _epoch(), lists

    def lists_to_rejoin(self) -> list[Any] | None:
        """Return the lists or groups that the sprite left, if a restore has brought its link back.

        Otherwise, and on any later call, the result is None. `SpriteSyncSystem` calls this. A game
        doesn't need to.
        """
        left, self._left = self._left, None
        return left[1] if left is not None and left[0] != _epoch() else None

    def snap(self) -> None:
        """Forget the entity's last two poses.

        Call this on a teleport, so that `interpolate` doesn't draw the sprite on the way there.
        """
        self._before = self._after = None

    def __repr__(self) -> str:
        return f"SpriteLink({self._sprite!r})"

    def _centre(self, x: float, y: float, angle: float) -> tuple[float, float]:
        across, up = self._offset
        if self._rotate:
            cos, sin = math.cos(angle), math.sin(angle)
            across, up = across * cos - up * sin, across * sin + up * cos
        return x + across, y + up


class LinkSystem(esper.Processor, abc.ABC, Generic[L]):
    """Moves the sprites of one type of link. A back end says how to place and remove a sprite."""

    _link_type: ClassVar[type[Any]]

    def __init__(self) -> None:
        self._world: object = None
        self._linked: dict[int, L] = {}  # by the id of the sprite
        self._moving: dict[int, L] = {}  # by entity
        # An entity can be made and deleted between two steps. The only sign of that is a dead
        # weak reference to its link.
        self._unseen: list[tuple[weakref.ref[L], Any]] = []

    @abc.abstractmethod
    def _place(self, poses: list[tuple[L, Pose]]) -> None: ...

    @abc.abstractmethod
    def _discard(self, sprite: Any) -> None: ...

    @abc.abstractmethod
    def _lists_of(self, sprite: Any) -> list[Any]: ...

    @abc.abstractmethod
    def _enlist(self, sprite: Any, lists: list[Any]) -> None: ...

    @classmethod
    def _added(cls, priority: int) -> Self:
        checks.number("priority", priority)
        system = esper.get_processor(cls)
        if not isinstance(system, cls):
            system = cls()
        esper.remove_processor(cls)
        esper.add_processor(system, priority)
        return system

    def expect(self, link: L) -> None:
        """Watch a new link, so that its sprite is removed even if the link goes before a step.

        `SpriteLink` calls this when it is made. A game doesn't need to.
        """
        self._unseen.append((weakref.ref(link), link.sprite))

    def process(self, *args: Any, **kwargs: Any) -> None:
        """Put each sprite where its entity is, and remove those whose link has gone."""
        if self._world is None:
            self._world = esper.event_registry
        elif self._world is not esper.event_registry:
            return  # a handler has switched worlds, and the new one has none of these sprites
        linked, poses, self._moving = {}, [], {}
        for entity, link in esper.get_component(self._link_type):
            if esper.entity_exists(entity):
                linked[id(link.sprite)] = link
                if lists := link.lists_to_rejoin():
                    self._enlist(link.sprite, lists)
                if (transform := esper.try_component(entity, Transform)) is not None:
                    pose = transform.x, transform.y, transform.angle
                    poses.append((link, pose))
                    if link.note(pose):
                        self._moving[entity] = link
        self._place(poses)
        self._remove_unlinked(linked)
        self._linked = linked

    def _remove_unlinked(self, linked: dict[int, L]) -> None:
        for key in self._linked.keys() - linked.keys():
            link = self._linked[key]
            link.snap()
            if link.remove:
                link.leave(self._lists_of(link.sprite))
                self._discard(link.sprite)
        unseen, self._unseen = self._unseen, []
        for reference, sprite in unseen:
            if id(sprite) in linked:
                continue
            if reference() is None:
                self._discard(sprite)
            else:
                self._unseen.append((reference, sprite))

    def _between(self, fraction: float) -> Iterator[tuple[L, Pose]]:
        """Each link that moved, and its pose that far through the latest step."""
        share = min(max(checks.number("fraction", fraction), 0.0), 1.0)
        stepped = self._stepped(share)
        for entity, link in self._moving.items():
            if (pose := link.between(share)) is not None:
                yield link, stepped.get(entity, pose)

    def _stepped(self, share: float) -> dict[int, Pose]:
        """Return the poses of the linked bodies that the step moved, as a renderer draws them."""
        physics = current_physics() if self._world is esper.event_registry else None
        if physics is None or not self._moving:
            return {}
        start, end = physics.bodies(fraction=0), physics.bodies()
        moved = (start.position != end.position).any(axis=1) | (start.angle != end.angle)
        moved &= np.isin(end.entity, list(self._moving))
        now = physics.bodies(fraction=share)
        poses = zip(*now.position[moved].T.tolist(), now.angle[moved].tolist(), strict=True)
        return dict(zip(now.entity[moved].tolist(), poses, strict=True))

"""`Dragger` pulls any dynamic body to the mouse."""

import esper

from .. import Body, Physics, TargetJoint, Vec2
from ..vector import Point


class _Grip:
    """Marks the joint's entity, which a restore may bring back."""


class Dragger:
    """Drags one body at a time with a `TargetJoint`, in the current world."""

    def __init__(self, physics: Physics) -> None:
        self._physics = physics

    @property
    def joint(self) -> TargetJoint | None:
        """The joint that drags, or None if nothing is held or it has been deleted."""
        held = (joint for _, (_, joint) in esper.get_components(_Grip, TargetJoint))
        return next((joint for joint in held if not joint.broken), None)

    def grab(self, point: Point) -> bool:
        """Take hold of the topmost dynamic body at a point, and return whether there is one."""
        self.release()
        for entity in map(self._physics.root, reversed(self._physics.at_point(point))):
            body = esper.try_component(entity, Body)
            if body is not None and not body.kinematic:
                esper.create_entity(TargetJoint(entity, point), _Grip())
                return True
        return False

    def move(self, point: Point) -> None:
        """Pull whatever is held towards a point."""
        if joint := self.joint:
            joint.target = Vec2(*point)

    def release(self) -> None:
        """Let go of whatever is held."""
        for entity, _ in esper.get_component(_Grip):
            esper.delete_entity(entity, immediate=True)

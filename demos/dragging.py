"""Drags any dynamic body with the mouse."""

import esper

from ecsphys import Body, Physics, TargetJoint, Vec2

HARDEST_PULL = 20_000
"""As an acceleration. With no cap, a drag would force a body into whatever is in its way."""


class Dragger:
    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._entity: int | None = None

    @property
    def joint(self) -> TargetJoint | None:
        """None if nothing is held, or if what was held has been deleted."""
        if self._entity is None:
            return None
        joint = esper.component_for_entity(self._entity, TargetJoint)
        return None if joint.broken else joint

    def grab(self, point: Vec2) -> bool:
        """Take hold of the topmost dynamic body at a point, and say whether there is one."""
        self.release()
        for entity in reversed(self._physics.at_point(point)):
            body = esper.try_component(entity, Body)
            if body is not None and not body.kinematic:
                joint = TargetJoint(entity, point, max_force=HARDEST_PULL * body.mass)
                self._entity = esper.create_entity(joint)
                return True
        return False

    def move(self, point: Vec2) -> None:
        if joint := self.joint:
            joint.target = point

    def release(self) -> None:
        if self._entity is not None:
            esper.delete_entity(self._entity, immediate=True)
            self._entity = None

"""The rules: checkpoints, the clock, and what happens when a joint breaks."""

import esper

from ecsphys import Body, Config, RevoluteJoint, Transform, Vec2
from ecsphys.viewer import Dragger

from ..scene import Scene
from . import course
from .bridge import Bridge
from .course import BANKS, FLAGS, JIB_TIP
from .crane import Crane
from .lift import MIDDLE, Lift
from .parts import Material, add_part, delete_all
from .ragdoll import Ragdoll
from .vehicle import SEAT, Car

RIDE_HEIGHT = 42
WEIGHT_MASS, MOST_WEIGHTS = 40, 5
LIFT_FLAG, CRANE_FLAG = 4, 5
"""The flags that stand before them."""


class CarScene(Scene):
    config = Config(gravity=(0, -900))

    def build(self) -> None:
        course.add_terrain()
        course.add_crates()
        self.see_saw = course.add_see_saw()
        self.bridge = Bridge(*BANKS)
        self.lift = Lift()
        self.crane = Crane(JIB_TIP)
        self.tower = course.add_tower()
        self.dragger = Dragger(self.physics)
        self.weights: list[int] = []
        self.snaps: list[tuple[Vec2, int]] = []
        """Where each of the bridge's hinges broke, and in which frame."""
        self.flag = 0
        """The furthest that the car has passed."""
        self.seconds = 0.0
        self._stalled = 0
        self._add_car()
        esper.set_handler("joint_break", self._on_joint_break)

    def _add_car(self) -> None:
        place = FLAGS[self.flag] + (0, RIDE_HEIGHT)
        self.car = Car(place)
        self.passenger = Ragdoll(self.car.chassis, place + SEAT)

    def _on_joint_break(self, entity: int) -> None:
        if entity in self.bridge.entities:
            hinge = esper.component_for_entity(entity, RevoluteJoint)
            self.snaps.append((hinge.anchors[0], self.frame))

    @property
    def finished(self) -> bool:
        return self.flag == len(FLAGS) - 1

    def recover(self) -> None:
        """Put a new car at the last flag, and mend the bridge."""
        delete_all(self.car.entities + self.passenger.entities + self.weights)
        self.weights.clear()
        if self.bridge.broken:
            delete_all(self.bridge.entities)
            self.bridge = Bridge(*BANKS)
        self._add_car()

    def drop_weight(self, place: Vec2) -> None:
        """Nothing happens where there is no room for it."""
        if self.physics.overlapping(course.WEIGHT, Transform(*place)):
            return
        self.weights.append(add_part(place, course.WEIGHT, WEIGHT_MASS, Material.IRON))
        if len(self.weights) > MOST_WEIGHTS:
            delete_all([self.weights.pop(0)])

    def step(self) -> None:
        self.car.drive()
        self.lift.work(self.car)
        self.crane.work(self.dt)
        super().step()
        self._slow_what_has_sunk()
        if self.car.at.y < course.WATER - 70:
            self.recover()
        if not self.finished:
            if self.seconds or self.car.throttle:
                self.seconds += self.dt
            if self.car.at.x > FLAGS[self.flag + 1].x:
                self.flag += 1
                if self.flag == CRANE_FLAG:
                    self.crane.release()

    def _slow_what_has_sunk(self) -> None:
        for _, (at, body) in esper.get_components(Transform, Body):
            body.drag = 5 if at.y < course.WATER else 0

    def autoplay(self) -> None:
        car = self.car
        careful = FLAGS[1].x < car.at.x < BANKS[1].x
        careful |= self.flag >= LIFT_FLAG
        car.throttle, car.braking = 0.35 if careful else 0.85, self._should_wait()
        tilt = Vec2(1, 0).rotated(car.at.angle).angle
        car.lean = max(-1, min(1, -2 * tilt - 0.5 * car.body.spin)) if abs(tilt) > 0.55 else 0
        self._stalled = self._stalled + 1 if abs(car.body.vx) < 20 and not car.braking else 0
        if self._stalled * self.dt > 2:
            self._stalled = 0
            self.recover()

    def _should_wait(self) -> bool:
        x = self.car.at.x
        if self.flag == LIFT_FLAG:
            return abs(x - MIDDLE) < 50 and not self.lift.at_top
        if self.flag == CRANE_FLAG:
            return x < JIB_TIP.x - 250 and not self.crane.ready
        return self.finished

    def status(self) -> str:
        progress = "finished" if self.finished else f"flag {self.flag} of {len(FLAGS) - 1}"
        bridge = "broken" if self.bridge.broken else f"load {self.bridge.strain:.0%}"
        line = f"{progress}   {self.seconds:.1f} s   bridge {bridge}"
        if self.car.flipped:
            return f"{line}   flipped: Enter rights the car"
        if self.passenger.belt.broken:
            return f"{line}   the seat belt snapped: Enter mends it"
        if self.flag == LIFT_FLAG and not self.lift.rising:
            return f"{line}   stop on the lift to ride it"
        return line

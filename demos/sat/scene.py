"""Two shapes that overlap freely, because they are sensors."""

import math

import esper

from ecsphys import Body, Overlap, Shape, Transform, Vec2, collide

from ..scene import HEIGHT, Scene
from .axes import Analysis, analyse, placed

CENTRE = Vec2(450, HEIGHT / 2)
REACH = 200
"""How far from the centre a shape may be dragged."""

SHAPES = {
    "pentagon": Shape.polygon([Vec2(0, 92).rotated(n * math.tau / 5) for n in range(5)]),
    "circle": Shape.circle(58),
    "box": Shape.box(160, 100),
    "triangle": Shape.polygon([(-85, -50), (95, -50), (-20, 90)]),
    "capsule": Shape.capsule(36, 170),
}


class SatScene(Scene):
    """The two shapes are numbered 0 and 1. The penetration vector frees number 1."""

    def build(self) -> None:
        self.transforms = Transform(*CENTRE - (20, 15), 0.25), Transform(*CENTRE + Vec2(88, 46))
        self.entities = [esper.create_entity(at, Body(kinematic=True)) for at in self.transforms]
        self.kinds = ["", ""]
        self.set_kind(0, "pentagon")
        self.set_kind(1, "circle")

    def set_kind(self, which: int, kind: str) -> None:
        self.kinds[which] = kind
        esper.add_component(self.entities[which], SHAPES[kind].replace(sensor=True))

    def next_kind(self, which: int) -> None:
        kinds = list(SHAPES)
        self.set_kind(which, kinds[(kinds.index(self.kinds[which]) + 1) % len(kinds)])

    def shape_at(self, point: Vec2) -> int | None:
        found = self.physics.at_point(point, sensors=True)
        return self.entities.index(found[-1]) if found else None

    def move(self, which: int, to: Vec2) -> None:
        offset = to - CENTRE
        self.transforms[which].position = CENTRE + offset.normalized() * min(offset.length, REACH)

    def turn(self, which: int, angle: float) -> None:
        self.transforms[which].angle += angle

    def overlap(self) -> Overlap | None:
        """The engine's answer."""
        first, second = (SHAPES[kind] for kind in self.kinds)
        return collide(second, self.transforms[1], first, self.transforms[0])

    def analysis(self) -> Analysis:
        """The working behind that answer."""
        return analyse(*(placed(SHAPES[self.kinds[n]], self.transforms[n]) for n in (0, 1)))

    def separate(self) -> None:
        if overlap := self.overlap():
            self.transforms[1].position += overlap.penetration

    def autoplay(self) -> None:
        time = self.frame * self.dt
        orbit = Vec2(128 + 32 * math.sin(2.2 * time - 0.3), 0).rotated(0.5 + 0.9 * time)
        self.move(1, self.transforms[0].position + orbit)
        self.turn(0, -0.25 * self.dt)

    def status(self) -> str:
        pair = " and ".join(self.kinds)
        if overlap := self.overlap():
            x, y = overlap.penetration
            return f"{pair} overlap by {overlap.depth:.1f} px   penetration ({x:.1f}, {y:.1f})"
        return f"{pair} are apart"

"""A walled arena, a few obstacles, and as many circles as you like."""

import math

import esper

from ecsphys import Body, Shape, Transform, Vec2

from ..scene import BAR, HEIGHT, WIDTH, Scene

LEFT, RIGHT, BOTTOM, TOP = 8, WIDTH - 8, BAR + 8, HEIGHT - BAR - 8
WALL, SPEED = 200, 100
GRAVITY = Vec2(0, -500)
RADII, SHARES = (3, 4, 5, 7, 10, 16), (36, 30, 20, 10, 3.3, 0.7)
BOUNCE_FLOATING, BOUNCE_FALLING = 1.0, 0.4
"""Circles that lost nothing in a bounce would never settle into a pile."""


def star(tips: int, outer: float, inner: float) -> list[Vec2]:
    return [Vec2(0, inner if n % 2 else outer).rotated(n * math.pi / tips) for n in range(2 * tips)]


class CirclesScene(Scene):
    default_count = 2000

    def build(self) -> None:
        self.circles: list[int] = []
        self.obstacles: list[int] = []
        # More circles are made smaller, so that they cover the same share of the arena.
        self.scale = min(1.0, math.sqrt(2000 / max(self.count, 1)))
        self._gravity = self.physics.config.gravity if self.falling else GRAVITY
        self._build_walls()
        self._build_obstacles()
        while len(self.circles) < self.count:
            place = Vec2(self.random.uniform(LEFT, RIGHT), self.random.uniform(BOTTOM, TOP))
            self._add_circle(place, self._drift())

    def _build_walls(self) -> None:
        x, y = (LEFT + RIGHT) / 2, (BOTTOM + TOP) / 2
        side, lid = Shape.box(WALL, TOP - BOTTOM), Shape.box(RIGHT - LEFT + 2 * WALL, WALL)
        self.obstacles += [
            esper.create_entity(Transform(LEFT - WALL / 2, y), side),
            esper.create_entity(Transform(RIGHT + WALL / 2, y), side),
            esper.create_entity(Transform(x, BOTTOM - WALL / 2), lid),
            esper.create_entity(Transform(x, TOP + WALL / 2), lid),
        ]

    def _build_obstacles(self) -> None:
        cup = [
            (-90, 45),
            (-60, -45),
            (60, -45),
            (90, 45),
            (70, 45),
            (46, -25),
            (-46, -25),
            (-70, 45),
        ]
        hexagon = [Vec2(62, 0).rotated(n * math.tau / 6) for n in range(6)]
        cross = Shape.compound(Shape.box(220, 18), Shape.box(18, 220))
        self.obstacles += [
            esper.create_entity(Transform(230, 490, 0.2), Shape.polygon(star(5, 90, 40))),
            esper.create_entity(
                Transform(320, 230), Shape.polygon([(-95, -45), (95, -45), (0, 60)])
            ),
            esper.create_entity(Transform(1040, 490), Shape.polygon(cup)),
            esper.create_entity(Transform(970, 230), Shape.polygon(hexagon)),
            esper.create_entity(Transform(640, 360), cross, Body(spin=0.4, kinematic=True)),
        ]

    def _add_circle(self, place: Vec2, velocity: Vec2) -> None:
        """Add a circle of a random size, if there is room for it."""
        radius = self.random.choices(RADII, SHARES)[0]
        shape = Shape.circle(radius * self.scale, bounce=self._bounce, friction=0)
        transform = Transform(*place)
        inside = LEFT < place.x < RIGHT and BOTTOM < place.y < TOP
        if inside and not self.physics.overlapping(shape, transform):
            body = Body(*velocity, mass=radius**2)
            self.circles.append(esper.create_entity(transform, shape, body))

    @property
    def falling(self) -> bool:
        return any(self.physics.config.gravity)

    @property
    def _bounce(self) -> float:
        return BOUNCE_FALLING if self.falling else BOUNCE_FLOATING

    def toggle_gravity(self) -> None:
        self.physics.configure(gravity=(0, 0) if self.falling else self._gravity)
        for circle in self.circles:
            shape = esper.component_for_entity(circle, Shape)
            esper.add_component(circle, shape.replace(bounce=self._bounce))
        if not self.falling:
            # Without a stir, a settled pile would just stay where it lies.
            self.physics.set_velocities(self.circles, [self._drift() for _ in self.circles])

    def _drift(self) -> Vec2:
        return Vec2(SPEED, 0).rotated(self.random.uniform(0, math.tau))

    def burst(self, centre: Vec2, tries: int = 40) -> None:
        """Throw new circles outwards from the gaps around a point."""
        for _ in range(tries):
            offset = Vec2(self.random.uniform(0, 60), 0).rotated(self.random.uniform(0, math.tau))
            self._add_circle(centre + offset, offset * 5)

    def status(self) -> str:
        return f"{len(self.circles):,} circles   gravity {'on' if self.falling else 'off'}"

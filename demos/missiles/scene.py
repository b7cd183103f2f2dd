"""The rules: clear the cave of turrets and asteroids before they get you."""

import math

import esper

from ecsphys import ALL, Body, Disabled, GridCell, Health, Hit, Projectile, Shape, Transform, Vec2

from ..scene import Scene
from .cave import CELL, CENTRE, SIZE, Cave
from .parts import (
    ASTEROID_RADII,
    ROCK,
    WARHEAD,
    Pilot,
    Role,
    Target,
    spawn_asteroid,
    spawn_missile,
    spawn_reactor,
    spawn_shield,
    spawn_ship,
    spawn_turret,
)
from .systems import PilotSystem, ShieldSystem, TurretSystem

TURRETS = 10
SWARM, SWARM_RELOAD = 5000, 4.0
SALVO = 250
"""The swarm leaves this many a step. Making all its entities at once would drop frames."""
SAFE_DISTANCE = 220
"""Nothing hostile starts nearer than this to the ship."""
TRIES = 200
"""Random places to try for each entity, before the cave counts as full."""


class MissilesScene(Scene):
    """It sends the esper events "spawned"(entity, role) and "blast"(place, radius) for the view."""

    default_count = 24

    def build(self) -> None:
        self.cave = Cave(self.random)
        self.pilot, self.transform = Pilot(), Transform(*CENTRE)
        self.ship = spawn_ship(self.transform, self.pilot)
        self.shield, self.reactor = spawn_shield(self.ship), spawn_reactor(self.ship)
        self.health, self.charge, self.reactor_health = (
            esper.component_for_entity(part, Health)
            for part in (self.ship, self.shield, self.reactor)
        )
        self.turrets: set[int] = set()
        self.asteroids: set[int] = set()
        self.swarm_reload, self._unlaunched = 0.0, 0
        for _ in range(TURRETS):
            self._add_turret()
        for _ in range(self.count):
            if not any(self._add_asteroid(radius) for radius in reversed(ASTEROID_RADII)):
                break
        esper.add_processor(PilotSystem(self.ship))
        esper.add_processor(ShieldSystem(self.shield))
        esper.add_processor(TurretSystem(self.physics, self.ship))
        esper.set_handler("contact_begin", self._chip_rock)
        esper.set_handler("death", self._on_death)

    def _heading(self) -> Vec2:
        return Vec2(1, 0).rotated(self.random.uniform(0, math.tau))

    def _free_place(self, radius: float) -> Vec2 | None:
        for _ in range(TRIES):
            place = Vec2(self.random.uniform(0, SIZE.x), self.random.uniform(0, SIZE.y))
            if (place - CENTRE).length < SAFE_DISTANCE:
                continue
            if not self.physics.overlapping(Shape.circle(radius), Transform(*place)):
                return place
        return None

    def _add_turret(self) -> None:
        """Fix a turret to the wall, where a ray from some open place meets it."""
        for _ in range(TRIES):
            start = self._free_place(CELL) or CENTRE
            wall = self.physics.raycast(start, start + self._heading() * SIZE.x, mask=ROCK)
            assert wall is not None, "the map is solid outside"
            at = Transform(*wall.point + wall.normal * 5)
            if not self.physics.overlapping(Shape.circle(SAFE_DISTANCE), at, mask=ALL ^ ROCK):
                self.turrets.add(spawn_turret(at.position, wall.normal.angle))
                return

    def _add_asteroid(self, radius: float) -> bool:
        if place := self._free_place(radius):
            velocity = self._heading() * self.random.uniform(25, 70)
            self.asteroids.add(spawn_asteroid(place, velocity, radius, self.random))
        return place is not None

    def _chip_rock(self, hit: Hit) -> None:
        """Deal a missile's damage to one tile. A `Health` would be the whole map's.

        The cave was made first, so it is always the `entity` of an event's hit: the lower id.
        """
        if hit.tile is None or not esper.try_component(hit.other, Projectile):
            return
        if self.cave.chip(hit.tile, WARHEAD.base + WARHEAD.per_depth * hit.depth):
            esper.dispatch_event("blast", (Vec2(*hit.tile) + Vec2(0.5, 0.5)) * CELL, CELL / 3)

    def _on_death(self, entity: int) -> None:
        if not esper.entity_exists(entity):  # a part of a ship that has just been destroyed
            return
        if entity == self.shield:
            esper.add_component(entity, Disabled())
        else:
            self._destroy(self.physics.root(entity))

    def _destroy(self, entity: int) -> None:
        place = esper.component_for_entity(entity, Transform).position
        radius = esper.component_for_entity(entity, Target).radius
        if entity in self.asteroids and (size := ASTEROID_RADII.index(int(radius))):
            drift, first = esper.component_for_entity(entity, Body).velocity, self._heading()
            for third in range(3):
                out = first.rotated(third * math.tau / 3)
                centre, velocity = place + out * radius / 2, drift + out * 55
                piece = spawn_asteroid(centre, velocity, ASTEROID_RADII[size - 1], self.random)
                self.asteroids.add(piece)
        self.asteroids.discard(entity)
        self.turrets.discard(entity)
        esper.delete_entity(entity)
        esper.dispatch_event("blast", place, radius)

    @property
    def lost(self) -> bool:
        return 0 in (self.health.points, self.reactor_health.points)

    @property
    def won(self) -> bool:
        return not (self.lost or self.turrets or self.asteroids)

    def unleash(self) -> None:
        """Start the swarm, if it is loaded."""
        if self.swarm_reload == 0:
            self.swarm_reload, self._unlaunched = SWARM_RELOAD, SWARM

    def _launch_salvo(self) -> None:
        """Fastest first. Steps of the golden angle spread them evenly, like a sunflower's seeds."""
        place, first = self.transform.position, self._unlaunched
        self._unlaunched = max(first - SALVO, 0)
        for n in range(first, self._unlaunched, -1):
            speed = 420 * math.sqrt(0.15 + 0.85 * n / SWARM)
            velocity = Vec2(speed, 0).rotated(n * math.pi * (3 - math.sqrt(5)))
            spawn_missile(Role.SWARM, self.ship, place, velocity)

    def step(self) -> None:
        self.swarm_reload = max(self.swarm_reload - self.dt, 0)
        if self._unlaunched and not self.lost:
            self._launch_salvo()
        super().step()

    def autoplay(self) -> None:
        """Shoot at the nearest enemy, through rock if need be, and circle it at a distance."""
        here = self.transform.position
        enemies = sorted(self.turrets | self.asteroids)
        offsets = [esper.component_for_entity(each, Transform).position - here for each in enemies]
        offset = min(offsets, key=abs, default=Vec2(0, 0))
        error = math.remainder(offset.angle - self.pilot.heading, math.tau)
        self.pilot.heading += error * min(1, 12 * self.dt)
        self.pilot.firing = bool(enemies)
        closing = offset * ((offset.length - 200) / 60)
        self.pilot.thrust = closing + offset.perpendicular() * math.sin(self.frame / 40)
        if self.frame % 600 == 245:
            self.unleash()

    def status(self) -> str:
        swarm = f"in {math.ceil(self.swarm_reload)} s" if self.swarm_reload else "ready"
        return (
            f"hull {math.ceil(self.health.points)}   shield {math.ceil(self.charge.points)}   "
            f"reactor {math.ceil(self.reactor_health.points)}   turrets {len(self.turrets)}   "
            f"asteroids {len(self.asteroids)}   tiles shot away {self.cave.broken}   "
            f"swarm {swarm}   missiles {self.physics.stats.projectiles:,}, "
            f"with {self.missile_cells()} grid entries"
        )

    def missile_cells(self) -> int:
        """The grid's entries that belong to none of the cave, the ship and its enemies."""
        filed = [self.cave.entity, *(entity for entity, _ in esper.get_component(Target))]
        readouts = [esper.try_component(entity, GridCell) for entity in filed]
        return self.physics.stats.grid_entries - sum(len(each.cells) for each in readouts if each)

"""Follows the ship, aims it at the mouse, and shows the damage."""

import esper

from ecsphys import Health, Hit, Transform, Vec2
from ecsphys.viewer import Pen

from ..effects import DamageNumbers, draw_banner, draw_health_bars
from ..scene import BAR, HEIGHT, WIDTH
from ..sparks import Sparks
from ..style import BLUE, ORANGE, RED, STONE, TEAL, VIOLET, WHITE, YELLOW
from ..view import View
from .cave import SIZE
from .parts import Role, Target, Turret
from .scene import SWARM, MissilesScene
from .systems import BARREL

COLORS = {
    Role.CAVE: STONE,
    Role.SHIP: TEAL,
    Role.SHIELD: BLUE,
    Role.REACTOR: ORANGE,
    Role.ASTEROID: (176, 146, 122),
    Role.TURRET: VIOLET,
    Role.MISSILE: YELLOW,
    Role.SWARM: BLUE,
    Role.BOLT: RED,
}
RADAR_SCALE = 1 / 18
RADAR = Vec2(WIDTH - 12 - SIZE.x * RADAR_SCALE, BAR + 12)


class MissilesView(View[MissilesScene]):
    keys = (
        ("W A S D or arrows", "fly"),
        ("Mouse", "aim"),
        ("Left button or Space", "fire"),
        ("Right button or X", f"{SWARM:,} missiles"),
    )

    def setup(self) -> None:
        self._numbers, self._sparks = DamageNumbers(), Sparks()
        self.camera.look_at(self.scene.transform.position)
        for entity, role in esper.get_component(Role):
            self._colour(entity, role)
        esper.set_handler("spawned", self._colour)
        esper.set_handler("damage", self._show_damage)
        esper.set_handler("blast", self._show_blast)

    def _colour(self, entity: int, role: Role) -> None:
        self.renderer.set_color(entity, COLORS[role])

    def _show_damage(self, hit: Hit, amount: float) -> None:
        scene = self.scene
        color = {scene.ship: RED, scene.reactor: ORANGE, scene.shield: BLUE}.get(hit.entity, WHITE)
        self._numbers.add(hit.entity, hit.point, amount, color)
        self._sparks.add(hit.point, 2, 50, hit.normal * -70)

    def _show_blast(self, place: Vec2, radius: float) -> None:
        self._sparks.add(place, int(radius), 50 + 2 * radius)

    def control(self) -> None:
        pilot = self.scene.pilot
        pilot.thrust = Vec2(
            self.pressed("d", "right") - self.pressed("a", "left"),
            self.pressed("w", "up") - self.pressed("s", "down"),
        )
        pilot.heading = (self.mouse - self.scene.transform.position).angle
        pilot.firing = self.pressed("space") or "left" in self.buttons

    def on_key_press(self, key: str) -> None:
        if key == "x":
            self.scene.unleash()

    def on_mouse_press(self, button: str) -> None:
        if button == "right":
            self.scene.unleash()

    def update(self) -> None:
        scene, eye = self.scene, self.camera.center
        ship = scene.transform.position
        if any(scene.pilot.thrust) and not scene.lost:
            back = -scene.pilot.thrust.normalized()
            self._sparks.add(ship + back * 10, 1, 14, back * 90)
        self._numbers.update(scene.dt)
        self._sparks.update(scene.dt)
        x, y = eye + (ship - eye) * min(1, 5 * scene.dt)
        across, up = WIDTH / 2, HEIGHT / 2 - BAR
        self.camera.look_at((min(max(x, across), SIZE.x - across), min(max(y, up), SIZE.y - up)))

    def draw(self, pen: Pen) -> None:
        self._sparks.draw(pen)
        self._draw_turrets(pen)
        pen.world(self.renderer)
        draw_health_bars(
            pen,
            (
                (at.position + Vec2(0, target.radius + 10), health.points / target.full_health)
                for _, (target, health, at) in esper.get_components(Target, Health, Transform)
                if 0 < health.points < target.full_health
            ),
        )
        self._numbers.draw(pen)

    def _draw_turrets(self, pen: Pen) -> None:
        barrels: list[Vec2] = []
        searching: list[Vec2] = []
        locked: list[Vec2] = []
        for _, (turret, at) in esper.get_components(Turret, Transform):
            barrels += [at.position, at.position + Vec2(BARREL, 0).rotated(turret.aim)]
            (locked if turret.locked else searching).extend((at.position, turret.beam_end))
        for points, color, width in (
            (searching, (*VIOLET, 60), 1),
            (locked, (*RED, 170), 1.5),
            (barrels, VIOLET, 7),
        ):
            if points:
                pen.lines(points, color, width)

    def draw_screen(self, pen: Pen) -> None:
        scene = self.scene
        pen.box(RADAR, SIZE * RADAR_SCALE, (9, 11, 18, 200))
        for role, entities, size in (
            (Role.ASTEROID, scene.asteroids, 3),
            (Role.TURRET, scene.turrets, 4),
            (Role.SHIP, set() if scene.lost else {scene.ship}, 5),
        ):
            places = [esper.component_for_entity(each, Transform).position for each in entities]
            if places:
                pen.discs([RADAR + at * RADAR_SCALE for at in places], size / 2, COLORS[role])
        if scene.won or scene.lost:
            draw_banner(pen, f"{'Cave cleared' if scene.won else 'Ship lost'}. R plays again.")

"""Drives the car from the keys, and follows it with the camera."""

import math

import esper

from ecsphys import Transform, Vec2
from ecsphys.viewer import Pen, ShapeRenderer

from ..backdrop import Backdrop
from ..scene import HEIGHT, WIDTH
from ..style import GREY, NIGHT, ORANGE, RED, WHITE, YELLOW, Color
from ..view import View
from .course import BLOCK, JIB_TIP, LENGTH
from .machinery import Machinery
from .parts import Material
from .scene import CRANE_FLAG, CarScene
from .scenery import Scenery
from .vehicle import HUBS

ZOOM, FLASH_FRAMES = 1.2, 20
EARTH, MORTAR = (112, 80, 58), (120, 54, 42)
COLORS: dict[Material, Color] = {
    Material.PAINT: (232, 62, 66),
    Material.RUBBER: (34, 36, 46),
    Material.SKIN: (246, 198, 160),
    Material.SHIRT: YELLOW,
    Material.SLEEVE: (232, 168, 48),
    Material.DENIM: (44, 70, 150),
    Material.WOOD: (206, 152, 92),
    Material.CRATE: ORANGE,
    Material.IRON: (58, 62, 78),
    Material.STEEL: (40, 44, 58),
    Material.BRICK: (196, 92, 66),
}


class CarView(View[CarScene]):
    keys = (
        ("← →", "drive"),
        ("↑ ↓", "lean"),
        ("Space", "brake"),
        ("Enter", "back to the last flag"),
        ("B", "drop a weight at the mouse"),
        ("C", "swing the ball"),
        ("Drag", "move anything"),
    )

    def setup(self) -> None:
        self.renderer = ShapeRenderer(self.scene.physics, tile_color=EARTH, static_color=EARTH)
        self._backdrop, self._scenery = Backdrop(), Scenery(self.scene.physics)
        self._machinery = Machinery()
        self._painted: set[int] = set()
        self.camera.zoom = ZOOM
        self.camera.look_at(self._focus())

    def control(self) -> None:
        car = self.scene.car
        car.throttle = self.pressed("right", "d") - self.pressed("left", "a")
        car.lean = self.pressed("up", "w") - self.pressed("down", "s")
        car.braking = self.pressed("space")
        if self.buttons:
            self.scene.dragger.move(self.mouse)
        else:
            self.scene.dragger.release()

    def on_key_press(self, key: str) -> None:
        if key == "enter":
            self.scene.recover()
        elif key == "b":
            self.scene.drop_weight(self.mouse)
        elif key == "c":
            self.scene.crane.release()

    def on_mouse_press(self, button: str) -> None:
        self.scene.dragger.grab(self.mouse)

    def _focus(self) -> Vec2:
        car = self.scene.car
        x, y = car.at.position + Vec2(120 + 0.4 * car.body.vx, 50)
        if self.scene.flag == CRANE_FLAG:  # keep the tower in sight
            x, y = max(x, min(JIB_TIP.x - 140, car.at.x + 400)), y + 30
        half = Vec2(WIDTH, HEIGHT) / (2 * ZOOM)
        return Vec2(min(max(x, half.x), LENGTH - half.x), max(y, half.y))

    def update(self) -> None:
        # Following a dragged car would move the mouse in the world, and so drag it on for ever.
        if self.scene.dragger.joint is None:
            at = self.camera.center
            self.camera.look_at(at + (self._focus() - at) * (1 - math.exp(-4 * self.scene.dt)))

    def draw(self, pen: Pen) -> None:
        scene = self.scene
        for entity, material in esper.get_component(Material):
            if entity not in self._painted:
                self._painted.add(entity)
                self.renderer.set_color(entity, COLORS[material])
        self._backdrop.draw(pen, self.camera.center - (0, 590), scene.frame * scene.dt)
        self._scenery.draw_behind(pen, scene.bridge, scene.flag)
        self._machinery.draw_behind(pen, scene.lift, scene.crane)
        self._draw_frame(pen)
        pen.world(self.renderer)
        self._draw_mortar(pen)
        self._draw_wheels(pen)
        self._draw_face(pen)
        self._machinery.draw_in_front(pen, scene.lift, scene.crane)
        self._scenery.draw_in_front(pen)
        for place, frame in scene.snaps:
            if (age := (scene.frame - frame) / FLASH_FRAMES) < 1:
                pen.ring(place, 10 + 50 * age, (*WHITE, int(255 * (1 - age))), 4)
        if joint := scene.dragger.joint:
            pen.line(joint.anchors[1], joint.target, WHITE, 2)
            pen.disc(joint.anchors[1], 4, WHITE)

    def _draw_frame(self, pen: Pen) -> None:
        at = self.scene.car.at
        bars = [(-60, 16), (-48, 58), (-48, 58), (-41, 28), (30, 20), (18, 46), (26, 18), (8, 31)]
        pen.lines([_on(at, point) for point in bars], NIGHT, 3)
        pen.disc(_on(at, (64, 9)), 5, YELLOW)

    def _draw_mortar(self, pen: Pen) -> None:
        corners = BLOCK.outlines[0].points
        edges = [end for n, corner in enumerate(corners) for end in (corners[n - 1], corner)]
        places = (esper.component_for_entity(block, Transform) for block in self.scene.tower)
        pen.lines([_on(at, end) for at in places for end in edges], MORTAR, 2)

    def _draw_wheels(self, pen: Pen) -> None:
        car = self.scene.car
        for wheel, hub in zip(car.wheels, HUBS, strict=True):
            at = esper.component_for_entity(wheel, Transform)
            pen.disc(at.position, 11, GREY)
            for spoke in range(5):
                hole = _on(at, Vec2(7, 0).rotated(spoke * math.tau / 5))
                pen.disc(hole, 2.2, NIGHT)
            top = _on(car.at, hub + Vec2(0, 28))
            along = at.position - top
            across = along.perpendicular().normalized() * 4
            coil = [top + along * (n / 8) + across * (-1) ** n for n in range(1, 8)]
            pen.path([top, *coil, at.position], WHITE, 2)

    def _draw_face(self, pen: Pen) -> None:
        head = esper.component_for_entity(self.scene.passenger.head, Transform)
        helmet = [_on(head, Vec2(11.5, 0).rotated(0.5 + 0.33 * n)) for n in range(11)]
        pen.polygon(helmet, WHITE)
        pen.disc(_on(head, (-3, 6)), 2.5, RED)
        pen.disc(_on(head, (5.5, 0.5)), 1.6, NIGHT)


def _on(at: Transform, point: tuple[float, float]) -> Vec2:
    """From a body's own coordinates to the world's."""
    return at.position + Vec2(*point).rotated(at.angle)

"""A rider, its gems, some balls, and tiles that can be repainted under them."""

import esper

from ecsphys import Body, Config, Contact, Health, Shape, Tile, TileMap, Transform, Vec2

from ..scene import Scene
from .course import (
    BALL,
    CELL,
    GEMS,
    GROUND,
    ORIGIN,
    PIPE_CENTRE,
    RADIUS,
    RIDER,
    START,
    build_course,
)
from .rider import DriveSystem, LoopSystem, Rider

FULL_HEALTH = 100
BALL_SHAPE = Shape.circle(4, layer=BALL, mask=GROUND | RIDER | BALL, bounce=0.5, friction=0)
GEM_SHAPE = Shape.circle(16, sensor=True, layer=GROUND, mask=RIDER)
SPOUT = PIPE_CENTRE + Vec2(-80, 110)


class TilesScene(Scene):
    config = Config(gravity=(0, -900))
    default_count = 60

    def build(self) -> None:
        self.course = build_course()
        self.tilemap = esper.component_for_entity(self.course.ground, TileMap)
        self.rider, self.health = Rider(), Health(FULL_HEALTH)
        self.transform, self.body = Transform(*START), Body(mass=40, align=True)
        self.player = esper.create_entity(
            self.rider, self.health, self.transform, self.body, self.rider.shape, Contact()
        )
        self.balls: list[int] = []
        self.gems = {esper.create_entity(Transform(*at), GEM_SHAPE): at for at in GEMS}
        self.finished_at: int | None = None
        """The step in which the last gem was taken."""
        self.crashes = 0
        self._unpoured = self.count
        esper.add_processor(DriveSystem())
        esper.add_processor(LoopSystem())
        esper.set_handler("death", self._restart)

    def _restart(self, entity: int) -> None:
        self.crashes += 1
        self.health.points = FULL_HEALTH
        self.transform.position, self.transform.angle, self.body.velocity = START, 0, (0, 0)

    def step(self) -> None:
        if self._unpoured and self.pour(SPOUT):
            self._unpoured -= 1
        super().step()
        for gem in self.gems.keys() & {
            hit.other for hit in esper.component_for_entity(self.player, Contact)
        }:
            esper.delete_entity(gem)
            esper.dispatch_event("gem", self.gems.pop(gem))
            self.finished_at = None if self.gems else self.frame

    def swap_shape(self) -> None:
        self.rider.kind = "box" if self.rider.kind == "circle" else "circle"
        esper.add_component(self.player, self.rider.shape)

    def pour(self, near: Vec2) -> bool:
        """Add a ball close to a point, if that is on the course and there is room."""
        at = Transform(*near + Vec2(self.random.uniform(-14, 14), self.random.uniform(-14, 14)))
        if self.cell_at(at.position) is None or self.physics.overlapping(BALL_SHAPE, at):
            return False
        body = Body(self.random.uniform(-40, 40), -60)
        self.balls.append(esper.create_entity(at, BALL_SHAPE, body))
        return True

    def cell_at(self, point: Vec2) -> tuple[int, int] | None:
        """The cell under a point, unless it is outside or part of the wall that keeps all in."""
        column, row = self.tilemap.cell_at(*point - ORIGIN)
        inside = 0 < column < self.tilemap.columns - 1 and 0 < row < self.tilemap.rows - 1
        return (column, row) if inside else None

    def paint(self, start: Vec2, end: Vec2, tile: Tile) -> None:
        """Set the cells along a stroke."""
        steps = int((end - start).length * 2 / CELL) + 1
        for step in range(steps + 1):
            if cell := self.cell_at(start + (end - start) * (step / steps)):
                self.tilemap[cell] = tile

    def autoplay(self) -> None:
        """Lap the course clockwise: right along the top, then left through the loop."""
        x, y = self.transform.position
        on_top = y > PIPE_CENTRE.y or (y > PIPE_CENTRE.y - 110 and abs(x - PIPE_CENTRE.x) < 110)
        way, place = 1 if on_top or (x > 1150 and y > 200) else -1, Vec2(x, y)
        offset = place - PIPE_CENTRE
        in_pipe = offset.y < 0 and offset.length < RADIUS
        if in_pipe and offset.perpendicular().dot(self.body.velocity) < 0:
            way = -1  # it has fallen back into the half-pipe, and must swing to get out
        missed = self.rider.loops and any((gem - place).length < 220 for gem in self.gems.values())
        is_rushing = missed and y > 380 and way * self.body.vx > 200
        self.rider.steer = -way if is_rushing else way  # it flies over some at full speed
        self.rider.wants_jump = self.body.velocity.length < 30 and self.frame % 20 == 19

    def status(self) -> str:
        return (
            f"gems {len(GEMS) - len(self.gems)} of {len(GEMS)}   "
            f"health {self.health.points:.0f}   speed {self.body.velocity.length:.0f}   "
            f"loops {self.rider.loops}   crashes {self.crashes}   balls {len(self.balls):,}"
        )

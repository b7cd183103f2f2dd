"""Short ways to build and read a world."""

import itertools
import math

import esper

import ecsphys
from ecsphys import Body, Config, Contact, Shape, Tile, TileMap, Transform, Vec2

DT = 1 / 60
GRAVITY = (0, -1000)


def start(grid="regular", **settings):
    return ecsphys.install(Config(grid=grid, **settings))


def step(count=1, dt=DT):
    for _ in range(count):
        esper.process(dt)


def circle(radius, **options):
    return Shape.circle(radius, **{"friction": 0} | options)


def box(width, height, **options):
    return Shape.box(width, height, **{"friction": 0} | options)


def spawn(shape, x, y, *others, angle=0):
    return esper.create_entity(Transform(x, y, angle), shape, *others)


def block(left, right, bottom, top, *others, **options):
    """A box by its ranges."""
    shape = box(right - left, top - bottom, **options)
    return spawn(shape, (left + right) / 2, (bottom + top) / 2, *others)


def floor(*others, **options):
    """Its top is at 0."""
    return block(-5000, 5000, -50, 0, *others, **options)


def room(size, thickness=4, **options):
    low, high = -thickness, size + thickness
    sides = [(low, 0, low, high), (size, high, low, high), (0, size, low, 0), (0, size, size, high)]
    return [block(*side, **options) for side in sides]


def picture(text, *others, size=32, x=0, y=0, **options):
    return spawn(TileMap.from_text(text, size, **{"friction": 0} | options), x, y, *others)


def one_tile(tile, size=32):
    return spawn(TileMap([[Tile(tile)]], size, friction=0), 0, 0)


def get(entity, kind):
    return esper.component_for_entity(entity, kind)


def place(entity):
    return get(entity, Transform).position


def velocity(entity):
    return get(entity, Body).velocity


def tumbler(shape, x, y, vx=0, vy=0, angle=0, **settings):
    return spawn(shape, x, y, Body(vx, vy, rotates=True, **settings), angle=angle)


def spin(entity):
    return get(entity, Body).spin


def angle(entity):
    return get(entity, Transform).angle


def centroid(entity):
    return place(entity) + get(entity, Shape).centroid.rotated(angle(entity))


def energy(entity, gravity=0):
    body = get(entity, Body)
    moving = body.velocity.dot(body.velocity) + get(entity, Shape).moment * body.spin**2
    return body.mass * (moving / 2 + gravity * centroid(entity).y)


def drum(radius, wall, turning, sides=4, **options):
    """A closed, kinematic polygon about the origin, whose walls' insides are `radius` out."""
    half = (radius + wall) * math.tan(math.pi / sides)
    side = [(radius, -half), (radius + wall, -half), (radius + wall, half), (radius, half)]
    turns = [math.tau * number / sides for number in range(sides)]
    parts = [Shape.polygon([Vec2(*point).rotated(turn) for point in side]) for turn in turns]
    return spawn(Shape.compound(*parts, **options), 0, 0, Body(spin=turning, kinematic=True))


def join(joint):
    esper.create_entity(joint)
    return joint


def period(values, dt=DT):
    """Of something that swings about 0, from the times at which it rises through that."""
    rises = [n + a / (a - b) for n, (a, b) in enumerate(itertools.pairwise(values)) if a < 0 <= b]
    return (rises[-1] - rises[0]) / (len(rises) - 1) * dt


def asleep(entity):
    return get(entity, Body).asleep


def hits(entity):
    return list(get(entity, Contact))


def regular_polygon(sides, radius):
    angles = [math.tau * corner / sides for corner in range(sides)]
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


class Log:
    """Records the events of the current world. esper holds handlers weakly, so keep it."""

    def __init__(self):
        self.begins, self.ends, self.damages, self.deaths = [], [], [], []
        self.breaks, self.strays = [], []
        self._handlers = {
            "out_of_bounds": lambda entity: self.strays.append(entity),
            "joint_break": lambda entity: self.breaks.append(entity),
            "contact_begin": lambda hit: self.begins.append(hit),
            "contact_end": lambda hit: self.ends.append(hit),
            "damage": lambda hit, amount: self.damages.append((hit, amount)),
            "death": lambda entity: self.deaths.append(entity),
        }
        for name, handler in self._handlers.items():
            esper.set_handler(name, handler)


class Between(esper.Processor):
    """Calls a function after `SATSystem`, or at another priority."""

    def __init__(self, function, priority=-45):
        self.function = function
        esper.add_processor(self, priority)

    def process(self, *args):
        self.function()

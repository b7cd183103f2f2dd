"""A scene as plain data, which can be printed, shrunk, mirrored, rescaled and played."""

import itertools
import math
import warnings
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace

import esper
import numpy as np

import ecsphys
from ecsphys import (
    Body,
    Character,
    ChildOf,
    Config,
    Contact,
    Fluid,
    Motor,
    PixelMap,
    Shape,
    Spring,
    Tile,
    TileMap,
    Transform,
    Vec2,
)

_worlds = itertools.count()


def _shown(data):
    given = [each.name for each in fields(data) if getattr(data, each.name) != each.default]
    return f"{type(data).__name__}({', '.join(f'{n}={getattr(data, n)!r}' for n in given)})"


def _mapped(form, x, y):
    """A form with each point's coordinates multiplied, and each length by the size of y."""
    kind, *sizes = form
    if kind == "polygon":
        return kind, tuple((px * x, py * y) for px, py in sizes[0])
    if kind == "segment":
        (ax, ay), (bx, by), radius = sizes
        return kind, (ax * x, ay * y), (bx * x, by * y), radius * y
    if kind == "compound":
        return kind, *((_mapped(part, x, y), (at[0] * x, at[1] * y)) for part, at in sizes)
    if kind == "pixels":
        return kind, *sizes[:-1], sizes[-1] * y
    if kind == "tiles":
        return kind, sizes[0] if x > 0 else _mirrored_rows(sizes[0]), sizes[1] * y
    return kind, *(size * y for size in sizes)


def _mirrored_rows(rows):
    def mirrored(name):
        side = {"L": "R", "R": "L"}
        if name.endswith(("_BL", "_BR", "_TL", "_TR")):
            return name[:-1] + side[name[-1]]
        return {"HALF_LEFT": "HALF_RIGHT", "HALF_RIGHT": "HALF_LEFT"}.get(name, name)

    return tuple(tuple(map(mirrored, reversed(row))) for row in rows)


def _pixel_map(columns, rows, hollow, lumps, hard, size, **options):
    """Solid but for a block of pixels, into which lumps of (x, y, radius) are filled."""
    pixels, (left, bottom, right, top) = np.full((rows, columns), True), hollow
    pixels[rows - top : rows - bottom, left:right] = False
    made = PixelMap(pixels)
    for x, y, radius in lumps:
        made.fill(Shape.circle(radius), Transform(x, y))
    return PixelMap(made.pixels >= 128 if hard else made.pixels, size, **options)


def shape_of(form, **options):
    """A form is a constructor's name and its arguments. A compound's are forms with offsets."""
    kind, *sizes = form
    if kind == "tiles":
        return TileMap([[Tile[name] for name in row] for row in sizes[0]], sizes[1], **options)
    if kind == "pixels":
        return _pixel_map(*sizes, **options)
    if kind == "compound":
        return Shape.compound(*(shape_of(part, offset=at) for part, at in sizes), **options)
    return getattr(Shape, kind)(*sizes, **options)


@dataclass(frozen=True, repr=False)
class Thing:
    form: tuple
    x: float = 0
    y: float = 0
    angle: float = 0
    role: str = "static"  # or "kinematic", "plain", "rotating" or "character"
    vx: float = 0
    vy: float = 0
    spin: float = 0
    mass: float = 1
    friction: float = 0.5
    bounce: float = 0
    rolling: float = 0
    bullet: bool = False
    walk: float = 0  # a character's vx, which is set in every step

    __repr__ = _shown

    @property
    def is_dynamic(self):
        return self.role not in ("static", "kinematic")

    def shape(self):
        options = {"friction": self.friction, "bounce": self.bounce}
        return shape_of(self.form, rolling_friction=self.rolling, **options)

    def components(self):
        made = [Transform(self.x, self.y, self.angle), self.shape()]
        if self.role != "static":
            body = Body(self.vx, self.vy, mass=self.mass, spin=self.spin, bullet=self.bullet)
            body.kinematic, body.rotates = self.role == "kinematic", self.role == "rotating"
            made.append(body)
        return made

    def spawn_family(self, nested):
        """The same thing, with each part of its form an entity. It gives them all, the root first.

        The root has no shape, unless the parts are `nested`, each a child of the one before.
        """
        place, whole, *body = self.components()
        material = {
            name: getattr(whole, name) for name in ("friction", "bounce", "rolling_friction")
        }
        parts = self.form[1:] if self.form[0] == "compound" else [(self.form, (0, 0))]
        nested = nested and len(parts) <= 8 and whole.area > 0
        members, origin = [esper.create_entity(place, *body)], Vec2(0, 0)
        for number, (form, at) in enumerate(parts):
            shape = shape_of(form, **material)
            mass = self.mass * shape.area / whole.area if nested else 0
            if nested and number == 0:
                esper.add_component(members[0], shape.replace(offset=at))
                for each in body:
                    each.mass = mass
            else:
                link = ChildOf(members[-1 if nested else 0], Vec2(*at) - origin, mass=mass)
                members.append(esper.create_entity(link, shape))
                origin = Vec2(*at) if nested else origin
        return members

    def mirrored(self):
        width = len(self.form[1][0]) * self.form[2] if self.form[0] == "tiles" else 0
        turned = {name: -getattr(self, name) for name in ("angle", "vx", "spin", "walk")}
        return replace(self, form=_mapped(self.form, -1, 1), x=-self.x - width, **turned)

    def scaled(self, factor):
        lengths = {name: getattr(self, name) * factor for name in ("x", "y", "vx", "vy", "walk")}
        return replace(self, form=_mapped(self.form, factor, factor), **lengths)


@dataclass(frozen=True, repr=False)
class Tie:
    """A joint between two things, by their numbers."""

    kind: str  # hinge, weld, rod, rope, slider, wheel, gear, pulley, angle or friction
    a: int | None
    b: int
    points: tuple
    heading: float = 0  # of its axis
    limits: tuple | None = None
    speed: float = 0
    force: float = 0  # of its motor, or 0 for none
    hertz: float = 0
    ratio: float = 1
    collide: bool = False

    __repr__ = _shown

    def joint(self, entities):
        ends = [None if end is None else entities[end] for end in (self.a, self.b)]
        own = {"collide": self.collide, "spring": Spring(self.hertz, 0.5) if self.hertz else None}
        drives = own | {
            "limits": self.limits,
            "motor": Motor(self.speed, self.force) if self.force else None,
        }
        axis = Vec2(1, 0).rotated(self.heading)
        match self.kind:
            case "hinge":
                return ecsphys.RevoluteJoint(*ends, *self.points, **drives)
            case "weld":
                return ecsphys.WeldJoint(*ends, *self.points, **own)
            case "rod" | "rope":
                limits = (0, 1.2 * math.dist(*self.points)) if self.kind == "rope" else None
                return ecsphys.DistanceJoint(*ends, *self.points, limits=limits, **own)
            case "slider":
                return ecsphys.PrismaticJoint(*ends, *self.points, axis, **drives)
            case "wheel":
                return ecsphys.WheelJoint(*ends, *self.points, axis, **drives)
            case "gear":
                return ecsphys.GearJoint(*ends, self.ratio, collide=self.collide)
            case "pulley":
                return ecsphys.PulleyJoint(
                    *ends, *self.points, ratio=self.ratio, collide=self.collide
                )
            case "angle":
                return ecsphys.AngleJoint(*ends, **drives)
        caps = {"max_force": self.force, "max_torque": 5 * self.force}
        return ecsphys.MotorJoint(*ends, **caps, collide=self.collide)

    def renumbered(self, numbers):
        return replace(self, a=numbers.get(self.a), b=numbers[self.b])

    def mirrored(self):
        """For one with no motor that runs."""
        flips = self.limits and self.kind in ("hinge", "angle")
        limits = (-self.limits[1], -self.limits[0]) if flips else self.limits
        points = tuple((-x, y) for x, y in self.points)
        return replace(self, points=points, heading=math.pi - self.heading, limits=limits)

    def scaled(self, factor):
        """For a hinge, a weld or a slider."""
        own = factor if self.kind == "slider" else 1
        limits = self.limits and tuple(limit * own for limit in self.limits)
        drives = {"speed": self.speed * own, "force": self.force * factor * factor / own}
        points = tuple((x * factor, y * factor) for x, y in self.points)
        return replace(self, points=points, limits=limits, **drives)


@dataclass(frozen=True, repr=False)
class Scene:
    things: tuple
    gravity: float = 900
    seconds: float = 1
    unit: float = 1  # of length, in pixels
    ties: tuple = ()
    families: str = ""  # or "flat" or "nested", to make each thing's shape of child entities
    room: int = 0  # half of the side of the room that it is in, in pixels, if it has one
    craters: tuple = ()  # each a step, and a circle's x, y and radius in a pixel map's pixels
    sea: tuple = ()  # a fluid's level, density and drag
    overlap: float = 0  # in pixels, of the two boxes that the sea is, if it isn't one

    __repr__ = _shown

    def scaled(self, factor):
        things = tuple(thing.scaled(factor) for thing in self.things)
        ties = tuple(tie.scaled(factor) for tie in self.ties)
        scaled = {"gravity": self.gravity * factor, "unit": self.unit * factor}
        sea = self.sea and (self.sea[0] * factor, self.sea[1] / factor**2, self.sea[2])
        return replace(self, things=things, ties=ties, sea=sea, **scaled)

    def without(self, numbers):
        """Less some things, and their ties."""
        kept = [number for number in range(len(self.things)) if number not in numbers]
        places = {number: place for place, number in enumerate(kept)}
        ties = (tie.renumbered(places) for tie in self.ties if not {tie.a, tie.b} & numbers)
        return replace(self, things=tuple(self.things[number] for number in kept), ties=tuple(ties))

    def nudged(self, by):
        """With each dynamic body's start changed by a hair, to learn whether play is chaotic."""
        things = list(self.things)
        for number, thing in enumerate(things):
            if thing.is_dynamic:
                way = Vec2(by, 0).rotated(2.4 * number)
                moved = replace(thing, x=thing.x + way.x, y=thing.y + way.y)
                spin = thing.spin + by / 2 * (thing.role == "rotating")
                things[number] = replace(moved, vx=thing.vx + 10 * way.y, spin=spin)
        return replace(self, things=tuple(things))


class Game:
    """A scene in a world of its own. Its lists hold the dynamic things, in the scene's order."""

    def __init__(self, scene, sleep):
        self.scene = scene
        self.physics = ecsphys.install(Config(gravity=(0, -scene.gravity), sleep=sleep))
        members = [
            thing.spawn_family(scene.families == "nested")
            if scene.families and thing.form[0] not in ("tiles", "pixels")
            else [esper.create_entity(*thing.components())]
            for thing in scene.things
        ]
        self.all_entities = [family[0] for family in members]
        self._members = dict(zip(self.all_entities, members, strict=True))
        if scene.sea:
            level, density, drag = scene.sea
            water = Shape.box(2000 * scene.unit, 1000 * scene.unit, sensor=True)
            aside = (1000 - scene.overlap / 2) * scene.unit
            for x in (-aside, aside) if scene.overlap else (0,):
                place = Transform(x, level - 500 * scene.unit)
                esper.create_entity(place, water, Fluid(density, drag=drag))
        self._seconds, self._craters = 0, sorted(scene.craters)
        self.joints = [tie.joint(self.all_entities) for tie in scene.ties]
        for joint in self.joints:
            esper.create_entity(joint)
        pairs = [
            (t, e) for t, e in zip(scene.things, self.all_entities, strict=True) if t.is_dynamic
        ]
        self.things, self.entities = [t for t, _ in pairs], [e for _, e in pairs]
        for thing, entity in pairs:
            if thing.role == "character":
                esper.add_component(entity, Character(snap=8 * scene.unit))
        self.places, self.bodies = map(self.each, (Transform, Body))
        self.shapes = [thing.shape() for thing in self.things]
        self.masses = np.array([thing.mass for thing in self.things])
        moving = zip(self.things, self.bodies, strict=True)
        self.walkers = [(t.walk, body) for t, body in moving if t.role == "character"]

    def each(self, kind):
        return [esper.component_for_entity(entity, kind) for entity in self.entities]

    def hits_of(self, entity):
        """Those of all the parts of a thing."""
        return [
            h for each in self._members[entity] for h in esper.try_component(each, Contact) or ()
        ]

    def step(self, dt=1 / 60):
        for walk, body in self.walkers:
            body.vx = walk
        while self._craters and self._craters[0][0] <= round(self._seconds * 60):
            _, x, y, radius = self._craters.pop(0)
            for _, ground in esper.get_component(PixelMap):
                size = ground.pixel_size
                ground.carve(Shape.circle(radius * size), Transform(x * size, y * size))
        self._seconds += dt
        esper.process(dt)
        if esper.get_component(ecsphys.Disabled):
            raise ecsphys.LimitError("a body has run away, past a limit")

    def poses(self):
        """A row for each body: the point that it turns about, and its angle."""
        found = []
        for place, body, shape in zip(self.places, self.bodies, self.shapes, strict=True):
            pivot = place.to_world(shape.centroid) if body.rotates else place.position
            found.append((*pivot, place.angle))
        return np.array(found).reshape(-1, 3)

    def velocities(self):
        return np.array([body.velocity for body in self.bodies]).reshape(-1, 2)

    def energy(self, dt=1 / 60):
        """A stored velocity is half a step old in flight, and true at rest. So this gives both.

        They are the least and the greatest that the true energy can be.
        """
        least = most = 0
        gravity, heights = self.scene.gravity, self.poses()[:, 1]
        for body, mass, shape, height in zip(
            self.bodies, self.masses, self.shapes, heights, strict=True
        ):
            rest = body.vx**2 + shape.moment * body.spin**2 + 2 * gravity * height
            falls = body.vy**2, (body.vy - gravity * dt / 2) ** 2
            least += mass * (rest + min(falls)) / 2
            most += mass * (rest + max(falls)) / 2
        return least, most


@contextmanager
def playing(scene, sleep=False):
    before, name = esper.current_world, f"law {next(_worlds)}"
    esper.switch_world(name)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* has a motor that can")
            yield Game(scene, sleep)
    finally:
        esper.switch_world(before)
        esper.delete_world(name)


def path_of(scene, steps=(1 / 60,)):
    """The poses at the start and after each tenth of a second. `steps` is repeated to fill that."""
    with playing(scene) as game:
        poses = [game.poses()]
        for _ in range(round(scene.seconds * 10)):
            for dt in steps * round(0.1 / math.fsum(steps)):
                game.step(dt)
            poses.append(game.poses())
    return np.array(poses)


def longest_way(scene):
    """That any body goes. It is summed step by step, since one may whirl round within a tenth."""
    with playing(scene) as game:
        ways, before = 0, game.poses()
        for _ in range(round(scene.seconds * 60)):
            game.step()
            ways, before = ways + np.hypot(*((after := game.poses()) - before).T[:2]), after
    return np.max(ways, initial=0)


def radius_of(form):
    """Of a disc about the origin that holds a form."""
    pieces = shape_of(form).pieces
    return max(Vec2(*point).length + radius for points, radius in pieces for point in points)


def distances(scene, one, other):
    """How far apart two sets of poses put any point of each body, at most."""
    things = [thing for thing in scene.things if thing.is_dynamic]
    radii = [radius_of(t.form) if t.form[0] != "circle" else 0 for t in things]
    between = one - other
    return np.hypot(between[..., 0], between[..., 1]) + abs(between[..., 2]) * radii

"""Programs that each begin with a different public call, keyed by the names that they try.

Each runs after `PRELUDE`, in a folder with the sample levels and the stored pickle. A name that a
game can't construct is tried through the call that returns it.
"""

import shutil
from pathlib import Path

_TESTS = Path(__file__).parents[1]

PRELUDE = "import copy, pathlib, pickle, esper, ecsphys\nfrom ecsphys import *\n"

_BALL = "ball = esper.create_entity(Transform(10, 0), Shape.circle(2), Body(60, 0))\n"
_PAIR = _BALL + "wall = esper.create_entity(Transform(13, 0), Shape.box(4, 4))\n"
_JOINTS = {
    "RevoluteJoint": "None, ball, (0, 0)",
    "PrismaticJoint": "None, ball, (0, 0), (1, 0)",
    "DistanceJoint": "None, ball, (0, 0), (10, 0)",
    "WeldJoint": "None, ball, (0, 0)",
    "WheelJoint": "None, ball, (10, 0), (0, 1), spring=Spring(3)",
    "GearJoint": "esper.create_entity(Transform(), Shape.circle(1), Body(rotates=True)), ball, 2",
    "PulleyJoint": "None, ball, (0, 0), (10, 0), (0, 50), (10, 50)",
    "MotorJoint": "None, ball, max_force=10",
    "AngleJoint": "None, ball, limits=(0, 1)",
    "TargetJoint": "ball, (10, 0)",
}
_PROBE = "Shape.circle(1), Transform"


def with_samples(folder):
    """Put the files that the programs read in a folder."""
    shutil.copytree(_TESTS / "levels/samples", folder, dirs_exist_ok=True)
    for name in ("components/format_1.pickle", "step/config_0.1.0.toml"):
        shutil.copy(_TESTS / name, folder)
    return folder


def _raises(error, call):
    return f"try:\n    {call}\nexcept {error}:\n    pass\nelse:\n    raise SystemExit('no error')"


def _by_hand(*systems):
    return (
        f"{_PAIR}physics = Physics()\n"
        f"for system in [{', '.join(systems)}]:\n"
        "    esper.add_processor(system(physics))\n"
        "esper.process(1 / 60)\n"
    )


def _jointed(joint):
    return (
        f"physics = install()\n{_BALL}link = {joint}\n"
        "entity = esper.create_entity(link); esper.process(1 / 60)\n"
        "it = physics.joints(); assert isinstance(it, JointArrays) and it.entity[0] == entity\n"
        "assert isinstance(link, Joint)"
    )


def _uninstalled(check):
    return f"{_BALL}physics = Physics()\n{check}"


_DETECTION = "GridUpdateSystem", "BroadPhaseSystem", "SATSystem"

PROGRAMS = {
    # Values
    "ALL": "assert Shape.circle(1).mask == ALL",
    "Vec2": "assert Vec2(3, 4).length == 5",
    "Config": "assert Config(gravity=(0, -9)).gravity == (0, -9)",
    "Config.from_toml": "assert Config.from_toml('config_0.1.0.toml').grid == 'loose'",
    "Transform": "it = Transform(1, 2); it.x += 1; assert it.position == (2, 2)",
    "Body": "it = Body(1, 2); it.mass = 3; assert copy.copy(it) == Body(1, 2, mass=3)",
    "Character": "it = Character(); it.drop_through(); assert not it.on_floor",
    "Projectile": "assert Projectile(4).owner == 4",
    "Disabled": "assert pickle.loads(pickle.dumps(Disabled())) == Disabled()",
    "Health": "it = Health(5); it.points -= 1; assert it.points == 4",
    "Damage": "assert Damage(base=2).base == 2",
    "Contact": "assert Contact().hits == []",
    "GridCell": "assert GridCell().cells == ()",
    "Shape.circle Piece": "assert Shape.circle(2).pieces[0] == Piece(((0, 0),), 2)",
    "Shape.polygon": "assert len(Shape.polygon([(0, 0), (9, 0), (3, 3), (0, 9)]).pieces) == 2",
    "Shape.compound": (
        "parts = Shape.box(1, 2), Shape.capsule(1, 4), Shape.segment((0, 0), (1, 1))\n"
        "assert len(Shape.compound(*parts).replace(bounce=1).pieces) == 3"
    ),
    "Tile": "assert len(Tile.SLOPE_BR.outline()) == 3",
    "Edge": "import numpy; assert Edge.between(numpy.array([1]), numpy.array([0]), 'top')[0] == 1",
    "TileMap": "it = TileMap([[0, 1]], 8); it[0, 0] = Tile.FULL; assert it.tiles.all()",
    "TileMap.edges Sides": "assert TileMap.from_text('#', 8).edges(0, 0) == Sides(1, 1, 1, 1)",
    "PixelMap": "assert PixelMap([[True] * 9] * 9).carve(Shape.box(4, 4), Transform(4, 4)) == 16",
    "Fluid ForceField": "it = Fluid(2); it.drag = 3; assert ForceField(pull=it.drag).pull == 3",
    "LimitError": _raises("LimitError", "Transform(1e30, 0)"),
    "pickle.loads": (
        "loaded = pickle.loads(pathlib.Path('format_1.pickle').read_bytes())\n"
        "assert loaded[6] == Transform(1, 2, 3) and len(loaded[4]) == 1\n"
        "assert pickle.loads(pickle.dumps(loaded)) == loaded"
    ),
    "Motor Spring": "assert Motor(2, 9).speed == 2 and Spring(3).hertz == 3",
    # No world
    "collide Overlap": (
        "found = collide(Shape.circle(2), Transform(3, 0), Shape.circle(2), Transform())\n"
        "assert isinstance(found, Overlap) and found.penetration == (1, 0)"
    ),
    "distance Gap": (
        "found = distance(Shape.circle(2), Transform(7, 0), Shape.circle(2), Transform())\n"
        "assert isinstance(found, Gap) and found.distance == 3"
    ),
    # Levels
    "load_tiled Level": "it = load_tiled('cave.tmx'); assert isinstance(it, Level) and it.entities",
    "load_ldtk LevelObject": (
        "level = load_ldtk('castle.ldtk', 'Hall', layer='Collisions')\n"
        "assert level.entities and isinstance(level.objects[0], LevelObject)"
    ),
    "LevelError": _raises("LevelError", "load_tiled('cave.tmx', 'no such layer')"),
    # Steps
    "install Hit": (
        f"physics = install()\n{_PAIR}esper.process(1 / 60)\n"
        "(hit,) = physics.hits; assert isinstance(hit, Hit) and hit.normal == (-1, 0)"
    ),
    "ChildOf": (
        f"physics = install()\n{_BALL}nose = esper.create_entity(ChildOf(ball, (2, 0)))\n"
        "esper.process(1 / 60)\n"
        "assert esper.component_for_entity(nose, Transform).position == (13, 0)"
    ),
    "show": _raises("RuntimeError", "show()"),
    "Physics.to_svg": f"physics = install()\n{_BALL}assert '#f0b450' in physics.to_svg()",
    "Physics.spawn_many": (
        "assert install().spawn_many([(0, 0), (9, 0)], Shape.circle(1), Body()).tolist() == [1, 2]"
    ),
    "FixedStep": (
        f"physics = install()\n{_BALL}FixedStep().advance(2.5 / 60)\n"
        "assert physics.bodies().position[0, 0] == 12"
    ),
    **{f"{kind} Joint JointArrays": _jointed(f"{kind}({ends})") for kind, ends in _JOINTS.items()},
    "MotionSystem": _by_hand("MotionSystem") + "assert physics.bodies().position[0, 0] == 11",
    "GridUpdateSystem": _by_hand("GridUpdateSystem") + "assert physics.stats.grid_entries >= 2",
    "BroadPhaseSystem SATSystem": _by_hand(*_DETECTION) + "assert physics.hits[0].depth == 1",
    "ResponseSystem": (
        _by_hand(*_DETECTION, "ResponseSystem") + "assert physics.bodies().position[0, 0] == 9"
    ),
    "EventSystem": (
        "seen = []\ndef note(hit): seen.append(hit)\nesper.set_handler('contact_begin', note)\n"
        + _by_hand(*_DETECTION, "ResponseSystem", "EventSystem")
        + "assert len(seen) == 1"
    ),
} | {
    # A Physics that was never installed
    name: _uninstalled(check)
    for name, check in {
        "Physics.raycast CastHit": "assert isinstance(physics.raycast((0, 0), (20, 0)), CastHit)",
        "Physics.raycast_all": "assert physics.raycast_all((0, 0), (20, 0))[0].entity == ball",
        "Physics.raycast_many RayArrays": (
            "rays = physics.raycast_many([(0, 0)], [(20, 0)])\n"
            "assert isinstance(rays, RayArrays) and rays.entity[0] == ball"
        ),
        "Physics.shapecast": f"assert physics.shapecast({_PROBE}(), (20, 0)).entity == ball",
        "Physics.at_point": "assert physics.at_point((10, 1)) == [ball]",
        "Physics.overlapping": f"assert physics.overlapping({_PROBE}(8, 0)) == [ball]",
        "Physics.bodies BodyArrays": (
            "it = physics.bodies(); assert isinstance(it, BodyArrays) and it.entity[0] == ball"
        ),
        "Physics.shapes ShapeArrays": (
            "it = physics.shapes(); assert isinstance(it, ShapeArrays) and it.entity[0] == ball"
        ),
        "Physics.contacts ContactArrays": (
            "it = physics.contacts(); assert isinstance(it, ContactArrays) and not len(it.entity)"
        ),
        "Physics.hits": "assert physics.hits == physics.begun == physics.ended == []",
        "Physics.cells": "assert len(physics.cells()) > 0",
        "Physics.stats Stats": "it = physics.stats; assert isinstance(it, Stats) and it.shapes",
        "Physics.set_positions": (
            "physics.set_positions([ball], [(1, 2)])\n"
            "assert esper.component_for_entity(ball, Transform).position == (1, 2)"
        ),
        "Physics.set_velocities": (
            "physics.set_velocities([ball], [(1, 2)])\n"
            "assert esper.component_for_entity(ball, Body).velocity == (1, 2)"
        ),
        "Physics.configure": "physics.configure(dt=0.5); assert physics.config.dt == 0.5",
        "Physics.checksum": "assert physics.checksum() == physics.checksum() > 0",
        "Physics.snapshot Snapshot": (
            "saved = physics.snapshot(); assert isinstance(saved, Snapshot)\n"
            "physics.set_positions([ball], [(1, 2)]); physics.restore(saved)\n"
            "assert physics.at_point((10, 0)) == [ball]"
        ),
    }.items()
}

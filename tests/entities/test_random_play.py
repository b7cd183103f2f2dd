"""Random play against a brute-force model: all that a game can do, also from handlers."""

import collections
import copy
import itertools
import random

import esper
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from ecsphys import (
    Body,
    Character,
    Contact,
    Damage,
    GridCell,
    Health,
    Projectile,
    Shape,
    TileMap,
    Transform,
    collide,
)
from tests.helpers import (
    Between,
    get,
    hits,
    spawn,
    start,
    step,
)
from tests.joints.kinds import KINDS, random_joint
from tests.reference import (
    SOLID_TILES,
    random_shape,
    solid,
)

PLAIN_TILES = [
    tile for tile in SOLID_TILES if "CONVEX" not in tile.name and "CONCAVE" not in tile.name
]
CHANGES = (
    "spawn",
    "spawn",
    "spawn",
    "delete",
    "swap",
    "join",
    "join",
    "unjoin",
    "tune",
    "nap",
    "strip",
    "teleport",
    "edit",
    "regrid",
    "query",
)
actions = st.tuples(st.sampled_from((*CHANGES * 3, "switch", "clear")), st.integers(0, 2**32))
LONG_STEP = 0.1
_numbers = itertools.count()


def alive(kind):
    return sorted(entity for entity, _ in esper.get_component(kind) if esper.entity_exists(entity))


def joints():
    return [(holder, get(holder, kind)) for kind in KINDS for holder in alive(kind)]


def has_ends(joint):
    return all(end is None or esper.entity_exists(end) for end in (joint.a, joint.b))


def placed_shapes(entity):
    """An entity as plain shapes, with each tile a polygon of its own."""
    at = copy.copy(get(entity, Transform))
    if shape := esper.try_component(entity, Shape):
        return [(shape, at)]
    tiles = get(entity, TileMap)
    return [
        (Shape.polygon([(point + cell) * 16 for point in tiles[cell].outline()]), at)
        for cell in itertools.product(range(tiles.columns), range(tiles.rows))
        if tiles[cell]
    ]


def depth(first, second):
    overlaps = (collide(*a, *b) for a in first for b in second)
    return max((overlap.depth for overlap in overlaps if overlap), default=0)


def colliders():
    return {
        entity: esper.try_component(entity, Shape) or get(entity, TileMap)
        for entity in sorted({*alive(Shape), *alive(TileMap)})
        if not (esper.has_component(entity, Projectile) and esper.has_component(entity, Body))
    }


def way_out(entity, things):
    """At least how far a dynamic body must move to be out of the terrain."""
    if not is_dynamic(entity):
        return 0
    solids = [hit for hit in hits(entity) if hit.other in things and not things[hit.other].sensor]
    return max((hit.depth for hit in solids if not is_dynamic(hit.other)), default=0)


def is_dynamic(entity):
    return esper.has_component(entity, Body) and not get(entity, Body).kinematic


class Game:
    """One world, with the pairs that its events say are in contact."""

    def __init__(self, machine):
        self.machine, self.name = machine, f"game {next(_numbers)}"
        esper.switch_world(self.name)
        self.physics, self.open = start(gravity=(0, -300), sleep=True), collections.Counter()
        self.waiting = collections.defaultdict(list)
        esper.set_handler("contact_begin", self.begin)
        esper.set_handler("contact_end", self.end)
        esper.set_handler("joint_break", self.snap)
        self.breaks, self.joined = collections.Counter(), []
        for priority in (-15, -25, -35, -45, -55):
            Between(lambda priority=priority: self.act_at(priority), priority)

    def begin(self, hit):
        self.count(hit, 1)

    def end(self, hit):
        self.count(hit, -1)

    def snap(self, entity):
        self.breaks[entity] += 1
        assert self.breaks[entity] <= sum(holder == entity for holder, _ in self.joined)
        self.act_at("handler")

    def count(self, hit, change):
        assert esper.current_world == self.name
        self.open[hit.entity, hit.other] += change
        assert self.open[hit.entity, hit.other] in (0, 1)
        self.act_at("handler")

    def act_at(self, moment):
        if self.waiting[moment] and esper.current_world == self.name:
            self.act(*self.waiting[moment].pop())

    def act(self, name, seed):
        rng, things = random.Random(seed), alive(Transform)
        if name in ("spawn", "regrid", "query", "switch", "clear", "unjoin", "tune", "nap"):
            getattr(self, name)(rng)
        elif things:
            getattr(self, name)(rng, rng.choice(things))

    def shape(self, rng):
        return random_shape(
            rng, 20, sensor=rng.random() < 0.2, layer=rng.choice([1, 2]), mask=rng.choice([1, 3, 3])
        )

    def body(self, rng):
        return Body(
            rng.gauss(0, 900),
            rng.gauss(0, 90),
            kinematic=rng.random() < 0.2,
            align=rng.random() < 0.2,
        )

    def spawn(self, rng):
        for _ in range(3):
            x, y = rng.uniform(-40, 40), rng.uniform(-40, 40)
            if rng.random() < 0.15:
                spawn(TileMap([[rng.choice([0, *PLAIN_TILES]) for _ in range(3)]] * 2, 16), x, y)
            else:
                parts = (self.body(rng), Health(3), Damage(base=1), Character(), Projectile())
                chosen = [
                    part
                    for part, odds in zip(parts, (0.7, 0.5, 0.5, 0.2, 0.15), strict=True)
                    if rng.random() < odds
                ]
                spawn(self.shape(rng), x, y, *chosen, angle=rng.choice([0, rng.random()]))

    def join(self, rng, entity):
        """On an entity of its own, on an end, or in place of another joint."""
        other = rng.choice([None, *(each for each in alive(Transform) if each != entity)])
        options = {"collide": rng.random() < 0.3, "break_force": rng.choice([None, 500])}
        joint = random_joint(rng, rng.choice(KINDS), other, entity, 40, **options)
        holder = rng.choice([entity, esper.create_entity(), *alive(type(joint))])
        esper.add_component(holder, joint)
        self.joined.append((holder, joint))

    def unjoin(self, rng):
        for holder, joint in joints()[-1:]:
            if rng.random() < 0.5:
                esper.remove_component(holder, type(joint))
            else:
                esper.delete_entity(holder, immediate=rng.random() < 0.5)

    def tune(self, rng):
        for _, joint in joints():
            joint.collide = rng.random() < 0.3

    def nap(self, rng):
        self.physics.configure(gravity=(0, rng.choice([0, -300])))
        for entity in alive(Body):
            get(entity, Body).velocity = 0, 0

    def delete(self, rng, entity):
        esper.delete_entity(entity, immediate=rng.random() < 0.5)

    def swap(self, rng, entity):
        parts = [Transform(rng.uniform(-40, 40), 0), Health(1)]
        if not esper.has_component(entity, TileMap):
            parts += [self.shape(rng), self.body(rng), Character(), Projectile(delete_on_hit=False)]
        esper.add_component(entity, rng.choice(parts))

    def strip(self, rng, entity):
        kind = rng.choice(
            [Shape, TileMap, Body, Contact, GridCell, Health, Damage, Character, Projectile]
        )
        esper.try_remove_component(entity, kind)

    def teleport(self, rng, entity):
        get(entity, Transform).position = rng.uniform(-40, 40), rng.uniform(-40, 40)

    def edit(self, rng, entity):
        for ground in alive(TileMap):
            get(ground, TileMap)[rng.randrange(3), rng.randrange(2)] = rng.choice([0, *PLAIN_TILES])

    def regrid(self, rng):
        self.physics.configure(
            grid=rng.choice(["regular", "loose"]), cell_size=rng.choice([None, 3, 50])
        )

    def query(self, rng):
        probe = self.shape(rng), Transform(rng.uniform(-40, 40), rng.uniform(-40, 40))
        expected = [entity for entity in colliders() if depth([probe], placed_shapes(entity))]
        assert self.physics.overlapping(*probe, sensors=True) == expected

    def switch(self, rng):
        esper.switch_world(rng.choice(sorted(self.machine.games)))

    def clear(self, rng):
        esper.clear_database()
        self.open.clear()
        self.breaks.clear()

    def check(self):
        """With nothing moving, the contacts are the overlaps, and what still rests together."""
        self.waiting.clear()
        step(dt=0)
        things, found = colliders(), {(hit.entity, hit.other) for hit in self.physics.hits}
        assert set(+self.open) == found
        placed = {entity: placed_shapes(entity) for entity in things}
        acting = [(holder, each) for holder, each in joints() if has_ends(each) and not each.broken]
        assert self.physics.joints().entity.tolist() == sorted(holder for holder, _ in acting)
        apart = [{joint.a, joint.b} for _, joint in acting if not joint.collide]
        for a, b in itertools.combinations(things, 2):
            first, second = things[a], things[b]
            maps = isinstance(first, TileMap) + isinstance(second, TileMap)
            moves = esper.has_component(a, Body) or esper.has_component(b, Body)
            meet = first.layer & second.mask and second.layer & first.mask
            meet = meet and (moves or (first.sensor != second.sensor and not maps))
            meet = meet and {a, b} not in apart
            own, others = placed[a], placed[b]
            # A sleeper keeps the contacts of its last step awake, found a step's fall from here.
            bodies = [esper.try_component(each, Body) for each in (a, b)]
            fall = 300 * LONG_STEP**2 * any(body and body.asleep for body in bodies)
            if meet and depth(own, others) > 1e-6 + fall:
                assert (a, b) in found
            elif (a, b) in found:
                # A contact also goes on if a body that is in a solid will rest on it once freed.
                freeing = max(way_out(each, things) for each in (a, b))
                gap = min(solid(*a).distance(solid(*b)) for a in own for b in others)
                assert meet and gap < 0.3 + fall + freeing
        for entity in things:
            others = {a + b - entity for a, b in found if entity in (a, b)}
            assert {hit.other for hit in hits(entity)} == others


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.games = {game.name: game for game in (Game(self), Game(self))}

    @property
    def game(self):
        return self.games[esper.current_world]

    @rule(action=actions)
    def act(self, action):
        self.game.act(*action)

    @rule(seed=st.integers(0, 2**32))
    def spawn(self, seed):
        self.game.act("spawn", seed)

    @rule(moment=st.sampled_from(["handler", "handler", -15, -25, -35, -45, -55]), action=actions)
    def step_and_act_inside(self, moment, action):
        self.game.waiting[moment].append(action)
        step()

    @rule()
    def wait(self):
        """Long enough for some to sleep."""
        self.game.waiting.clear()
        step(6, LONG_STEP)
        assert all(joint.broken or has_ends(joint) for _, joint in joints())

    @rule()
    def check(self):
        self.game.check()

    def teardown(self):
        for name, game in self.games.items():
            esper.switch_world(name)
            game.waiting.clear()
            for entity in alive(Transform):
                esper.delete_entity(entity)
            step()
            assert not +game.open
            esper.event_registry.clear()
            esper.switch_world("default")
            esper.delete_world(name)


@pytest.mark.filterwarnings("ignore:entity .* but no Body")
@pytest.mark.filterwarnings("ignore:entity .* has a motor")
def test_random_play():
    # Shrinking a failure takes many minutes.
    quick = settings(max_examples=80, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=quick)

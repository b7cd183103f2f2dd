"""Snapshots of the whole world."""

import dataclasses
import gc
import io

import esper
import pytest

from ecsphys import (
    Body,
    Character,
    Config,
    Contact,
    Damage,
    Health,
    MotionSystem,
    Physics,
    Projectile,
    RevoluteJoint,
    Shape,
    TileMap,
    Transform,
    load_tiled,
)
from tests.helpers import GRAVITY, Between, block, circle, floor, get, spawn, start, step
from tests.interrupts import at_every_line
from tests.saving.game import PLAYERS, SAMPLES, Coin, Game, Score, build, scripted


class Peer:
    """Plays its own inputs at once, guesses the other's, and rolls back when it was wrong."""

    def __init__(self, player, grid):
        self.player, self.rollbacks = player, 0
        esper.switch_world(f"peer {player}")
        self.game = Game(build(grid))
        self.known, self.used, self.snapshots = [], [], []

    def advance(self, until, heard):
        esper.switch_world(f"peer {self.player}")
        physics, other = self.game.physics, 3 - self.player
        self.known = [scripted(frame, other) for frame in range(heard)]
        wrong = (n for n, (a, b) in enumerate(zip(self.used, self.known, strict=False)) if a != b)
        if (first := next(wrong, None)) is not None:
            physics.restore(self.snapshots[first])
            del self.used[first:], self.snapshots[first:]
            self.rollbacks += 1
        for frame in range(len(self.used), until):
            self.snapshots.append(physics.snapshot())
            self.used.append(self.known[min(frame, heard - 1)] if heard else (0, False))
            inputs = {self.player: scripted(frame, self.player), other: self.used[-1]}
            self.game.tick([inputs[player] for player in PLAYERS])
        return self.game.state()


def play_online():
    peers = {Peer(1, "regular"): 3, Peer(2, "loose"): 8}
    for frame in range(1, 200):
        for peer, delay in peers.items():
            peer.advance(frame, max(frame - delay, 0))
    assert all(peer.rollbacks > 20 for peer in peers)
    return [peer.advance(200, 200) for peer in peers]


def test_two_peers_with_delayed_inputs_shots_and_deletions_end_with_the_same_bits():
    log = Game(build()).play(0, 200)
    assert {"damage", "death", "joint_break"} <= {e[0] for e in log if isinstance(e, tuple)}
    assert get(1, Score).points > 1
    assert play_online() == [log[-1], log[-1]]


def test_from_any_frame_the_replay_has_the_same_events_ids_and_bits():
    game = Game(physics := build())
    snapshots, logs, slept = [], [], False
    for frame in range(150):
        snapshots.append(physics.snapshot())
        logs.append(game.play(frame, frame + 1))
        slept |= len(physics.sleepers()) > 0
    assert slept
    for frame in [*range(140, -1, -1), *range(0, 140, 9)]:  # back, and then forwards again
        physics.restore(snapshots[frame])
        assert [game.play(n, n + 1) for n in range(frame, frame + 10)] == logs[frame : frame + 10]


def test_the_very_components_come_back_even_for_equal_ones():
    physics = start()
    entity = spawn(shape := circle(5), 0, 0, body := Body(3), score := Score(1), Coin())
    lone = esper.create_entity(place := Transform(1, 2), health := Health(5))
    snapshot = physics.snapshot()
    esper.add_component(entity, Score(1))
    esper.add_component(entity, circle(5))
    esper.remove_component(entity, Body)
    esper.add_component(entity, Damage())
    body.vx = place.x = health.points = 9
    step()
    physics.restore(snapshot)
    assert get(entity, Score) is score
    assert get(entity, Shape) is shape
    assert esper.get_component(Body) == [(entity, body)]
    assert not esper.get_component(Damage)
    assert (body.vx, get(lone, Transform).x, health.points) == (3, 1, 5)


def test_a_component_filed_under_another_type_is_filed_back():
    physics, score = start(), Score()
    entity = esper.create_entity(score)
    snapshot = physics.snapshot()
    esper.add_component(entity, esper.remove_component(entity, Score), Coin)
    physics.restore(snapshot)
    assert (esper.get_component(Score), esper.get_component(Coin)) == ([(entity, score)], [])


def test_a_map_gets_its_own_cells_back_even_after_its_init_has_run_again():
    physics = start(gravity=GRAVITY)
    first, second = TileMap([[1, 1]], 16), TileMap([[2, 2]], 16)
    spawn(first, 0, 0), spawn(second, 0, 50)
    snapshot, revision = physics.snapshot(), second.revision
    first[0, 0] = 0
    second.__init__([[0], [0], [0]], 4, friction=9)
    esper.add_component(1, TileMap([[0, 7]], 16))
    step()
    physics.restore(snapshot)
    assert (first, second) == (TileMap([[1, 1]], 16), TileMap([[2, 2]], 16))
    assert (physics.at_point((4, 4)), second.revision) == ([1], revision)


def test_the_settings_that_change_results_are_rolled_back():
    physics = start(gravity=GRAVITY)
    snapshot = physics.snapshot()
    physics.configure(gravity=(5, 5), grid="loose", bounds=(0, 0, 1, 1))
    physics.restore(snapshot)
    assert physics.config == Config(gravity=GRAVITY, grid="loose")


def test_a_subclass_gets_its_own_attributes_back():
    class Hero(Character):
        def __init__(self):
            super().__init__()
            self.keys = []

    physics, ground, hero = start(gravity=GRAVITY), floor(), spawn(circle(4), 0, 4, Body())
    esper.add_component(hero, walker := Hero(), type_alias=Character)
    step()
    snapshot = physics.snapshot()
    walker.keys.append("red")
    walker.jump(500)
    step()
    physics.restore(snapshot)
    assert (walker.keys, walker.floor_entity) == ([], ground)


@pytest.mark.parametrize("by_file", [False, True])
def test_a_character_that_was_just_teleported_stays_free_of_its_platform(by_file):
    physics = start(gravity=GRAVITY)
    block(-50, 50, -9, 0, Body(600, 0, kinematic=True))
    hero = spawn(circle(4), 0, 4, Body(), Character())
    step(3)
    get(hero, Transform).position = 500, 500
    snapshot, file = physics.snapshot(), io.BytesIO()
    physics.save(file)
    physics.load(io.BytesIO(file.getvalue())) if by_file else physics.restore(snapshot)
    step()
    assert get(hero, Transform).x == 500


def test_a_lone_transform_that_has_since_been_joined_gets_its_place_back():
    physics = start()
    hook, ball = esper.create_entity(at := Transform(1, 2)), spawn(circle(1), 0, 0, Body())
    snapshot, before = physics.snapshot(), physics.checksum()
    esper.create_entity(RevoluteJoint(hook, ball, (0, 0)))
    step()
    at.x = 50
    physics.restore(snapshot)
    assert (at.x, physics.checksum()) == (1, before)


def test_settings_are_rolled_back_too():
    physics = start()
    a = spawn(circle(5), 0, 0, Body(), walker := Character(snap=1), damage := Damage(base=1))
    b = spawn(circle(5), 50, 0, Body(), shot := Projectile(a))
    c = spawn(circle(5), 90, 0, Body())
    esper.create_entity(joint := RevoluteJoint(None, c, (0, 0)))
    snapshot = physics.snapshot()
    walker.snap, damage.base, shot.owner = 2, 2, b
    joint.__init__(None, spawn(circle(1), 0, 99, Body()), (0, 0))
    step()
    physics.restore(snapshot)
    step()
    assert (walker.snap, damage.base, shot.owner, joint.b, joint.broken) == (1, 1, a, c, False)


def test_a_body_that_has_since_come_to_rotate_goes_back_to_its_character():
    physics = start()
    entity = spawn(circle(5), 0, 0, body := Body(), Character())
    snapshot = physics.snapshot()
    esper.remove_component(entity, Character)
    body.rotates = True
    step()
    physics.restore(snapshot)
    assert (body.rotates, esper.has_component(entity, Character)) == (False, True)


def test_a_snapshot_keeps_how_far_a_projectile_has_got():
    physics = start()
    targets = [spawn(circle(2), x, 0, Body(), Health(5)) for x in (15, 45, 75, 105)]
    spawn(circle(1), 0, 0, Body(600), Projectile(pierce=2), Damage(base=1))
    flare = spawn(circle(1), 0, 50, Body(), Projectile(lifetime=11.5 / 60))
    step(3)
    snapshot = physics.snapshot()
    step(3)
    physics.restore(snapshot)
    step(9)
    assert [get(each, Health).points for each in targets] == [4, 4, 4, 5]
    assert esper.entity_exists(flare)
    step()
    assert not esper.entity_exists(flare)


def test_it_undoes_a_spawn_that_is_refused_and_a_clearing():
    game = Game(physics := build())
    game.play(0, 30)
    snapshot, expected = physics.snapshot(), game.play(30, 60)
    spawn(circle(1), 0, 0, Body(rotates=True), Character())
    physics.restore(snapshot)
    assert game.play(30, 60) == expected
    esper.clear_database()
    floor()
    physics.restore(snapshot)
    assert game.play(30, 60) == expected


def test_the_epoch_changes_only_if_the_entities_do():
    physics = start()
    spawn(circle(5), 0, 0, Body(9))
    snapshot, epoch = physics.snapshot(), physics.epoch
    step()
    physics.restore(snapshot)
    assert physics.epoch == epoch
    esper.delete_entity(esper.create_entity(), immediate=True)
    physics.restore(snapshot)
    assert physics.epoch != epoch


def test_an_undone_entitys_contact_does_not_read_the_next_with_its_id():
    physics = start(gravity=GRAVITY)
    floor()
    snapshot = physics.snapshot()
    ball = spawn(circle(5), 0, 4, Body())
    step()
    old = get(ball, Contact)
    physics.restore(snapshot)
    assert spawn(circle(5), 0, 4, Body()) == ball
    step()
    assert (len(old), len(get(ball, Contact))) == (0, 1)


def test_a_level_outlasts_a_restore_unless_its_load_is_undone():
    physics = start()
    empty = physics.snapshot()
    level = load_tiled(SAMPLES / "cave.tmx")
    (lift,), loaded = level.find("lift"), physics.snapshot()
    level.unload()
    step()
    physics.restore(loaded)
    assert level.object_of(lift.entity) == lift
    physics.restore(empty)
    others = [esper.create_entity() for _ in level.entities]
    level.unload()
    assert level.object_of(lift.entity) is None
    assert all(map(esper.entity_exists, others))


def test_events_that_were_still_to_be_sent_are_sent_after_a_restore():
    game, taken = Game(physics := start()), []
    floor()
    spawn(circle(5), 0, 4, Body())
    Between(lambda: taken.append(physics.snapshot()), -55)
    step(2)
    first, game.log = game.log, []
    physics.restore(taken[0])
    step()
    assert game.log == first != []


def test_it_restores_its_own_world_while_another_is_current():
    physics = start()
    snapshot = physics.snapshot()
    entity = esper.create_entity(Coin())
    esper.switch_world("menu")
    button = esper.create_entity(Coin())
    physics.restore(snapshot)
    assert esper.entity_exists(button)
    with physics.visit():
        assert esper.create_entity() == entity


def test_another_worlds_snapshot_or_component_is_refused():
    physics, home = start(), esper.current_world
    entity = spawn(circle(5), 0, 0, Body())
    snapshot, body = physics.snapshot(), esper.remove_component(entity, Body)
    esper.switch_world("other")
    other = start()
    spawn(circle(5), 0, 0, body)
    with pytest.raises(ValueError, match="another Physics's components"):
        other.restore(snapshot)
    step()
    esper.switch_world(home)
    with pytest.raises(ValueError, match=f"entity {entity}.*Body"):
        physics.restore(snapshot)
    assert not esper.has_component(entity, Body)


def test_a_snapshot_lets_go_of_what_it_holds():
    @dataclasses.dataclass
    class Noisy:
        def __del__(self):
            gone.append(True)

    physics, gone = start(), []
    entity = esper.create_entity(Noisy())
    physics.restore(snapshot := physics.snapshot())
    esper.delete_entity(entity, immediate=True)
    assert not gone
    del snapshot
    gc.collect()
    assert gone


@pytest.mark.slow
def test_an_interrupted_restore_is_all_or_nothing():
    def scene():
        game = Game(physics := start(gravity=GRAVITY))
        floor()
        ball = spawn(circle(5), 0, 4, Body(9), Score())
        step()
        snapshot = physics.snapshot()
        esper.delete_entity(ball)
        spawn(circle(5), 50, 4, Body())
        step()

        def ending():
            step(2)
            return game.state(), esper.create_entity()

        return lambda: physics.restore(snapshot), ending

    untouched = scene()[1]()
    restored, *others = at_every_line(scene)
    assert set(others) == {restored, untouched}


def test_a_second_physics_takes_over_only_by_stepping(grid):
    installed, ball = start(grid), spawn(circle(1), 0, 0, Body(60, 0))
    step()
    guest = Physics()
    assert (guest.at_point((1, 0)), guest.stats.bodies, guest.hits) == ([ball], 1, [])
    guest.restore(guest.snapshot())
    step()
    assert installed.at_point((2.5, 0)) == guest.bodies().entity.tolist() == [ball]
    esper.switch_world("elsewhere")
    detector = Physics()
    ball = spawn(circle(1), 0, 0, Body(60, 0))
    assert detector.at_point((0, 0)) == [ball]
    esper.add_processor(MotionSystem(Physics()))
    step()
    assert get(ball, Transform).x == 1
    with pytest.raises(RuntimeError, match="newer Physics"):
        detector.at_point((0, 0))

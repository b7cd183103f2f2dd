import random

import esper
import pytest

from demos.duel.arena import FLOOR, STARTS
from demos.duel.bot import Bot
from demos.duel.game import HEADSHOT, INTERVAL, Game
from demos.duel.link import MOST_LAG, Link
from demos.duel.parts import FULL_HEALTH, Buttons, Crate, Shot, spawn_shot
from demos.duel.peer import INPUT_DELAY, MOST_AHEAD
from demos.duel.scene import DuelScene
from demos.scene import WIDTH, Scene
from ecsphys import Body, Disabled, Health, Transform, Vec2

from .test_player import changed, play  # noqa: F401

IDLE = (Buttons.NONE, Buttons.NONE)


class Offline(Scene):
    """The same game in one world, with no link and no snapshots."""

    config = DuelScene.config

    def build(self):
        self.game = Game(self.physics, self.options.seed, self.dt)


@pytest.fixture
def scene(start):
    return start(DuelScene)


@pytest.fixture
def game(start):
    return start(Offline).game


def wait(game, frames, buttons=IDLE):
    for _ in range(frames):
        game.step(buttons)


def part(game, side, kind):
    with game.physics.visit():
        return esper.component_for_entity(game.fighters[side], kind)


def grids(scene):
    return [peer.game.physics.config.grid for peer in scene.peers]


def weaken(game):
    for side in (0, 1):
        part(game, side, Health).points = 10


# The netcode


@pytest.mark.parametrize(("lag", "loss", "seed"), [(6, 10, 0), (12, 50, 1)])
def test_every_confirmed_frame_is_that_of_a_game_with_no_link(start, lag, loss, seed):
    scene, offline = start(DuelScene, seed=seed), start(Offline, seed=seed).game
    scene.link.lag, scene.link.loss = lag, loss
    left, right = scene.peers
    # One hit then ends the first round, so that rollbacks cross a death and a restart.
    for peer in scene.peers:
        peer.tamper(lambda peer=peer: weaken(peer.game))
    weaken(offline)
    played = 0
    while offline.match.round == 1 or offline.match.age < 20:
        scene.play(1)
        assert scene.frame < 1000
        for frame in range(played, scene.confirmed):
            offline.step((left.own[frame], right.own[frame]))
            checksum = offline.physics.checksum()
            assert left.checksums[frame + 1] == right.checksums[frame + 1] == checksum, frame
        played = scene.confirmed
    assert len(set(left.checksums)) == len(left.checksums)
    for peer in scene.peers:
        assert peer.rollbacks > 5 and lag - INPUT_DELAY <= peer.deepest <= MOST_AHEAD
    assert scene.status().endswith("in sync")


def test_a_wrong_guess_shows_until_a_rollback_corrects_it(scene):
    scene.link.loss = 0
    left, right = scene.peers
    scene.buttons = Buttons.RIGHT
    for _ in range(6):
        scene.step()
    assert part(left.game, 0, Transform).x > part(right.game, 0, Transform).x == STARTS[0].x
    for _ in range(6):
        scene.step()
    assert part(left.game, 0, Transform).x == part(right.game, 0, Transform).x
    assert right.rollbacks == 1 and [tick.depth for tick in right.history].count(right.latest) == 1


def test_a_perfect_link_needs_no_rollback(scene):
    scene.link.lag = scene.link.loss = 0
    scene.play(60)
    assert scene.confirmed == 60
    assert [(peer.rollbacks, peer.stalls) for peer in scene.peers] == [(0, 0), (0, 0)]


def test_the_peers_stall_while_the_link_is_dead_and_then_go_on(scene):
    scene.link.loss = 100
    scene.play(40)
    for peer in scene.peers:
        assert peer.frame == peer.confirmed + MOST_AHEAD == 40 - peer.stalls
        assert peer.history[-1].stalled
    scene.link.loss = 0
    scene.play(40)
    left, right = scene.peers
    assert scene.confirmed > 30 and left.checksums[:30] == right.checksums[:30]


def test_both_peers_notice_that_one_is_corrupt(scene):
    scene.play(30)
    left, right = scene.peers
    last_good = right.confirmed
    scene.corrupt()
    scene.play(30)
    assert left.checksums[last_good] == right.checksums[last_good]
    assert all(left.checksums[n] != right.checksums[n] for n in range(last_good + 1, 50))
    assert all(last_good < peer.desync < last_good + 10 for peer in scene.peers)
    assert "out of sync" in scene.status()


def test_the_peers_are_always_on_different_grids(scene):
    before = grids(scene)
    scene.play(15)
    scene.swap_grid()
    scene.play(25)
    assert sorted(before) == ["loose", "regular"] and grids(scene) == before[::-1]
    assert scene.status().endswith("in sync")


def test_the_link_delays_reorders_and_loses():
    link, arrived = Link(random.Random(0)), []
    link.lag, link.loss = 12, 30
    for now in range(1000):
        link.send(1, now)
        arrived += [(sent, now - sent) for sent in link.receive(1)]
        assert link.receive(0) == []
        link.tick()
    assert 640 < len(arrived) < 740 and arrived != sorted(arrived)
    assert {delay for _, delay in arrived} == {12, 13, 14, 15}


# The rules


def test_a_shot_tosses_a_crate(game):
    wait(game, 25, (Buttons.FIRE, Buttons.NONE))
    crates = [parts for _, parts in esper.get_components(Crate, Transform, Health)]
    assert any(abs(at.angle) > 0.1 and health.points < 50 for _, at, health in crates)


def test_shots_win_a_round_and_the_next_starts_afresh(game):
    part(game, 1, Transform).x, part(game, 1, Health).points = STARTS[0].x + 60, 10
    wait(game, 10, (Buttons.FIRE, Buttons.NONE))
    assert (game.match.winner, game.match.wins) == (0, [1, 0])
    wait(game, INTERVAL)
    assert (game.match.round, game.match.winner, game.match.wins) == (2, None, [1, 0])
    assert part(game, 1, Health).points == FULL_HEALTH
    assert part(game, 1, Transform).position == pytest.approx(STARTS[1], abs=1)
    assert not esper.get_component(Disabled) and not esper.get_component(Shot)


@pytest.mark.parametrize(("apart", "left"), [(40, FULL_HEALTH - 20), (70, FULL_HEALTH)])
def test_a_slash_cuts_once_and_only_within_its_reach(game, apart, left):
    part(game, 1, Transform).x = STARTS[0].x + apart
    wait(game, 5)
    wait(game, 40, (Buttons.SLASH, Buttons.NONE))
    assert [part(game, side, Health).points for side in (0, 1)] == [FULL_HEALTH, left]


def test_a_shot_to_the_head_throws_a_fighter_further(game):
    def thrown(height):
        part(game, 1, Transform).position = place = STARTS[1]
        part(game, 1, Body).velocity = 0, 0
        spawn_shot(game.fighters[0], place + Vec2(-25, height), Vec2(600, 0))
        wait(game, 3)
        return part(game, 1, Body).vx

    assert thrown(-6) * HEADSHOT == pytest.approx(thrown(17)) != 0


@pytest.mark.parametrize(("fallers", "wins"), [([0], [0, 1]), ([0, 1], [0, 0])])
def test_a_fall_from_the_roof_loses_the_round(game, fallers, wins):
    for side in fallers:
        part(game, side, Transform).position = 10 + 620 * side, FLOOR
    wait(game, 40)
    assert game.match.ended_at is not None and game.match.wins == wins
    wait(game, INTERVAL)
    assert game.match.round == 2 and not esper.get_component(Disabled)


def test_a_crate_that_falls_is_deleted(game):
    crate, (_, at) = min(esper.get_components(Crate, Transform))
    at.position = 10, FLOOR
    wait(game, 40)
    assert not esper.entity_exists(crate)


# The window


@pytest.fixture
def user(play):  # noqa: F811
    return play("duel")


@pytest.mark.parametrize("keys", [("LEFT", "RIGHT", "UP", "DOWN"), ("A", "D", "W", "S")])
def test_the_keys_move_the_left_fighter(user, keys, monkeypatch):
    monkeypatch.setattr(Bot, "buttons", lambda bot: Buttons.NONE)
    left, right, jump, drop = keys
    at = part(user.scene.peers[0].game, 0, Transform)
    user.press(left, frames=8)
    assert at.x < STARTS[0].x - 10
    user.press(right, frames=16)
    assert at.x > STARTS[0].x
    user.press(jump, frames=35)
    assert at.y == pytest.approx(STARTS[0].y + 100, abs=1)
    user.press(drop, frames=25)
    assert at.y < STARTS[0].y + 70


def test_space_fires(user):
    user.press("SPACE", frames=INPUT_DELAY + 1)
    assert any(shot.heading == 1 for _, shot in esper.get_component(Shot))


def test_the_number_keys_change_the_link_within_its_limits(user):
    link = user.scene.link
    for key, once, limit in (
        ("KEY_2", (9, 10), (MOST_LAG, 10)),
        ("KEY_4", (MOST_LAG, 20), (MOST_LAG, 100)),
        ("KEY_1", (MOST_LAG - 3, 100), (0, 100)),
        ("KEY_3", (0, 90), (0, 0)),
    ):
        user.press(key)
        assert (link.lag, link.loss) == once
        for _ in range(12):
            user.press(key)
        assert (link.lag, link.loss) == limit


def test_x_shows_as_out_of_sync_until_a_reset(user):
    def shown():
        user.look()
        meters = user.player.game.meters
        agree = meters[0].checksum == meters[1].checksum
        return agree, [meter.verdict.partition(" at")[0] for meter in meters]

    user.wait(20)
    assert shown() == (True, ["in sync"] * 2)
    user.press("X", frames=20)
    assert shown() == (False, ["out of sync"] * 2)
    user.press("R", frames=20)
    assert shown() == (True, ["in sync"] * 2)


def test_the_overlay_covers_both_panes(user):
    user.wait(5)
    plain = user.look()
    user.press("O")
    overlaid = user.look()
    for half in (slice(WIDTH // 2), slice(WIDTH // 2, WIDTH)):
        assert changed(plain[half], overlaid[half]) > 500

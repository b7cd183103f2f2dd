import esper
import pytest

from demos.pinball import table
from demos.pinball.controls import STROKE
from demos.pinball.rules import MULTIBALL_POINTS, ROLLOVER_POINTS, TARGET_POINTS
from demos.pinball.scene import PinballScene
from demos.pinball.table import PIVOT, Ball, Flipper, Kicker, Rollover, Target, add_ball
from ecsphys import Body, Shape, Transform, Vec2


@pytest.fixture
def scene(start):
    return start(PinballScene)


def wait(scene, steps):
    for _ in range(steps):
        scene.step()


def balls():
    return {entity: parts for entity, (_, *parts) in esper.get_components(Ball, Transform, Body)}


def throw(place, velocity=(0, 0)):
    """Put the first ball somewhere."""
    at, body = next(iter(balls().values()))
    at.position, body.velocity, body.spin = place, velocity, 0
    return at, body


def drain(scene):
    throw((0, 0), (0, -300))
    wait(scene, 4)


def hit_targets(scene, count=4):
    for _, (_, at) in esper.get_components(Target, Transform)[:count]:
        side = 1 if at.x > 0 else -1
        throw(at.position - (side * 18, 0), (side * 300, 0))
        wait(scene, 3)


def lit(kind):
    return sum(lamp.lit for _, lamp in esper.get_component(kind))


def test_flippers_turn_by_their_spin_and_stop_on_their_ends(scene):
    flippers = [parts for _, parts in esper.get_components(Flipper, Transform, Body)]
    for held, steps in ((True, 8), (False, 2), (True, 8), (False, 8)):
        scene.left.held = scene.right.held = held
        for _ in range(steps):
            before = [at.angle for _, at, _ in flippers]
            scene.step()
            for angle, (_, at, body) in zip(before, flippers, strict=True):
                assert at.angle == pytest.approx(angle + body.spin * scene.dt, abs=1e-12)
                assert abs(at.angle) <= table.FLIPPER_TILT + 1e-12
        for flipper, at, body in flippers if steps == 8 else ():
            end = flipper.up if held else flipper.down
            assert (at.angle, body.spin) == pytest.approx((end, 0), abs=1e-12)


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("along", [25, 40, 60])
@pytest.mark.parametrize("fall", [0, 900])
def test_a_flipper_sends_the_ball_up_the_table(scene, side, along, fall):
    x, y = PIVOT + Vec2(-along, 18).rotated(table.FLIPPER_TILT)
    at, body = throw((side * x, y + fall * scene.dt), (0, -fall))
    (scene.left if side < 0 else scene.right).held = True
    wait(scene, 5)
    assert at.y > 110 and body.vy > 600


def test_a_raised_flipper_cradles_a_ball_that_rolls_down_the_inlane(scene):
    scene.left.held = True
    at, body = throw((-120, 110))
    wait(scene, 30)
    assert abs(body.spin) > 1
    wait(scene, 600)
    assert (at.position - (-PIVOT.x, PIVOT.y)).length < 25 and body.velocity.length < 5


def test_a_longer_pull_launches_harder(start):
    speeds = []
    for steps in (20, 28, 90):
        scene = start(PinballScene)
        ((at, body),) = balls().values()
        scene.plunger.held = True
        wait(scene, steps)
        assert at.y > table.SERVE.y - STROKE - 2
        scene.plunger.held = False
        wait(scene, 4)
        speeds.append(body.vy)
        wait(scene, 60)
        assert at.x < table.SHOOTER_WALL
    assert speeds[0] + 30 < speeds[1] < speeds[2] - 30


def test_the_gate_keeps_a_ball_from_going_back_to_the_plunger(scene):
    at, _ = throw((255, 470), (100, -400))
    wait(scene, 45)
    assert at.x < table.SHOOTER_WALL


@pytest.mark.parametrize(
    ("place", "velocity", "points"), [((0, 340), (0, 300), 100), ((-128, 195), (-300, 0), 10)]
)
def test_bumpers_and_slingshots_kick_glow_and_score(scene, place, velocity, points):
    _, body = throw(place, velocity)
    wait(scene, 3)
    (kicker,) = (kicker for _, kicker in esper.get_component(Kicker) if kicker.glow)
    assert body.velocity.length > 400 and body.velocity.dot(velocity) < 0
    assert scene.rules.score == points
    throw(table.SERVE)
    wait(scene, 30)
    assert kicker.glow == 0


def test_the_top_lanes_raise_the_multiplier_until_the_ball_is_lost(scene):
    for x in (-44, 0, 44, 0):
        throw((x, 560), (0, -900))
        wait(scene, 4)
    assert (scene.rules.multiplier, lit(Rollover)) == (2, 1)
    assert scene.rules.score == (3 + 2) * ROLLOVER_POINTS
    drain(scene)
    assert (scene.rules.multiplier, lit(Rollover)) == (1, 0)


def test_all_the_targets_start_a_multiball_that_costs_one_ball(scene):
    hit_targets(scene, 3)
    assert (lit(Target), scene.rules.balls_in_play) == (3, 1)
    hit_targets(scene)
    assert scene.rules.score == 7 * TARGET_POINTS + MULTIBALL_POINTS
    throw(table.SERVE)
    wait(scene, 80)
    assert len(balls()) == 3
    for left in (2, 1):
        drain(scene)
        assert (len(balls()), scene.rules.ball_number) == (left, 1)
    drain(scene)
    assert (len(balls()), scene.rules.ball_number) == (1, 2)


def test_a_ball_lost_before_the_multiball_is_out_costs_nothing(scene):
    hit_targets(scene)
    drain(scene)
    assert (len(balls()), scene.rules.ball_number) == (0, 1)


def test_fast_balls_do_not_cross(scene):
    left, _ = throw((-45, 290), (1800, 0))
    right = esper.component_for_entity(add_ball(Vec2(45, 290), -1800), Transform)
    wait(scene, 3)
    assert left.x < right.x


def test_a_game_has_three_balls_and_the_next_keeps_the_best_score(scene):
    hit_targets(scene, 1)
    for number in (1, 2, 3):
        assert f"ball {number} of 3" in scene.status()
        drain(scene)
    wait(scene, 10)
    assert "game over" in scene.status() and not balls()
    scene.rules.start_game()
    assert scene.status() == "score 0   ball 1 of 3"
    assert (scene.rules.best, lit(Target), len(balls())) == (TARGET_POINTS, 0, 1)


@pytest.mark.parametrize("seed", [0, 1, 4, 5])
@pytest.mark.slow
def test_in_a_long_autoplay_balls_keep_moving_and_leave_only_by_the_drain(start, seed):
    """A seed must keep its first ball until the multiball has released the other two."""
    scene = start(PinballScene, seed=seed)
    core, places, lingering, drained, most = Shape.circle(4), {}, {}, 0, 0
    (gate,) = (entity for entity, shape in esper.get_component(Shape) if shape.one_way)
    hit_targets(scene)  # so that every seed has a multiball
    for _ in range(5 * 60 * 60):
        scene.play(1)
        before, places = places, {entity: at.position for entity, (at, _) in balls().items()}
        most = max(most, len(places))
        for entity in before.keys() - places.keys():
            assert abs(before[entity].x) < PIVOT.x and before[entity].y < 20
            drained += 1
        for entity, place in places.items():
            assert table.LEFT < place.x < table.RIGHT and -20 < place.y < table.TOP
            # Not the other balls: one that has just rebounded can sink into them for a few steps.
            assert not scene.physics.overlapping(core, Transform(*place), exclude=[*places, gate])
            if entity not in lingering or (place - lingering[entity][0]).length > 60:
                lingering[entity] = place, scene.frame
            assert scene.frame - lingering[entity][1] < 5 * 60
    assert 3 < drained < 30
    assert most == 3 and scene.rules.best > 15_000

"""Bodies that fit their gaps exactly, and that slide over gaps and flush ledges."""

from dataclasses import replace

import pytest
from pytest import approx

from tests.laws.aligned import FORMS, aligned_scene
from tests.laws.scenes import Scene, Thing, playing
from tests.laws.snug import SECONDS, snug_scene
from tests.laws.trials import scene_for, verdict

NAMES = {"#": "FULL", ".": "EMPTY", "/": "SLOPE_BR", "(": "CONCAVE_BL", "]": "HALF_RIGHT"}
SPEEDS = [30, 100, 300, 900]
ROLES = ["plain", "rotating"]


def tiles(*rows, size=16, **material):
    """The first row is the top one, and its top left corner is at the origin."""
    named = tuple(tuple(NAMES[each] for each in row) for row in reversed(rows))
    return Thing(("tiles", named, size), 0, -size * len(rows), **material)


def played(things, steps):
    """The first body's place and velocity at the end, and the fastest hit that it was told of."""
    with playing(Scene(tuple(things))) as game:
        fastest = 0
        for _ in range(steps):
            game.step()
            fastest = max([fastest, *(hit.speed for hit in game.hits_of(game.entities[0]))])
        return tuple(game.poses()[0, :2]), tuple(game.velocities()[0]), fastest


@pytest.mark.parametrize("name", SECONDS)
def test_a_law_holds_in_snug_scenes(name):
    for seed in range(60):
        assert verdict(name, snug_scene(name, seed)) is None, seed


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("role", ROLES)
def test_a_crate_slides_over_a_gap_that_it_can_bridge(role, speed):
    crate = Thing(("box", 40, 16), 40, 8, role=role, vx=speed, friction=0)
    place, velocity, _ = played([tiles("#####.##########"), crate], 7200 // speed)
    assert place == approx((160, 8), abs=0.1) and velocity == approx((speed, 0), abs=0.5)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("form", [("box", 16, 16), ("circle", 8), ("capsule", 8, 24)], ids=str)
@pytest.mark.parametrize("rows", [("#..", "#.#"), ("#..", "...")], ids=["shaft", "wall"])
def test_a_body_falls_freely_past_the_corners_that_it_just_fits_by(rows, form, role, speed):
    place, velocity, _ = played([tiles(*rows * 30), Thing(form, 24, 20, role=role, vy=-speed)], 30)
    assert velocity == approx((0, -speed - 450), abs=0.5) and place[0] == approx(24, abs=0.01)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("role", ROLES)
def test_a_ball_rolls_into_a_tunnel_of_its_own_height(role, speed):
    ball = Thing(("circle", 8), 40, -24, role=role, vx=speed, friction=0)
    place, _, _ = played([tiles("....." + "#" * 11, "." * 16, "#" * 16), ball], 7200 // speed)
    assert place == approx((160, -24), abs=0.5)


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("friction", [0, 0.5])
@pytest.mark.parametrize(("form", "foot"), [(("box", 16, 16), "/"), (("circle", 8), "(")], ids=str)
def test_a_body_rests_where_its_shaft_narrows(form, foot, friction, role):
    body = Thing(form, 24, -8, role=role, friction=friction)
    place, velocity, _ = played([tiles("#.#", "#.#", "#.#", f"#{foot}#", "###"), body], 120)
    assert place == approx((24, -40 if foot == "/" else -48), abs=1)
    assert velocity == approx((0, 0), abs=0.5)


def test_a_ball_that_lands_a_hair_beside_a_corner_is_stopped():
    ball = Thing(("circle", 10), 30 - 8e-7, 30, role="rotating", vy=-300, friction=0)
    _, velocity, _ = played([tiles(".]", size=20), ball], 6)
    assert velocity == approx((0, 0), abs=0.5)


@pytest.mark.parametrize("speed", [10, *SPEEDS[:-1]])
@pytest.mark.parametrize("floor_role", ROLES)
@pytest.mark.parametrize("role", [*ROLES, "character"])
@pytest.mark.parametrize("size", [(12, 24), (48, 8)], ids=str)
def test_a_box_goes_from_a_dynamic_floor_on_to_a_flush_ledge(size, role, floor_role, speed):
    bed, ledge = Thing(("box", 900, 20), 0, -30, friction=1), Thing(("box", 200, 20), 100, -10)
    slab = Thing(("box", 200, 20), -100, -10, role=floor_role, mass=50)
    for x in (-28.03 - speed / 30, -28.9 - speed / 30, -30.61 - speed / 30):
        box = Thing(("box", *size), x, size[1] / 2, role=role, vx=speed, walk=speed, friction=0)
        place, _, fastest = played([box, bed, slab, ledge], 3600 // speed)
        assert place == approx((x + 60, size[1] / 2), abs=0.6) and fastest < 31


@pytest.mark.parametrize("speed", [10, 100, 900])
def test_a_plain_ball_keeps_its_speed_on_to_a_flush_ledge(speed):
    bed, ledge = Thing(("box", 900, 20), 0, -30, friction=1), Thing(("box", 200, 20), 100, -10)
    slab = Thing(("box", 200, 20), -100, -10, role="plain", mass=50)
    ball = Thing(("circle", 8), -28.4, 8, role="plain", vx=speed, friction=0)
    assert played([ball, bed, slab, ledge], 3600 // speed)[1] == approx((speed, 0), abs=0.5)


def test_bounces_in_a_stack_that_fills_its_tunnel_leave_no_stress_to_fling_a_body():
    rows = ["EMPTY"] * 8
    low = ("FULL", *rows[:3], "SHALLOW_THICK_BR", "STEEP_THIN_TL", "FULL", *rows[:2], "FULL")
    middle = ("FULL", "STEEP_THIN_TR", "SLOPE_BR", *rows[:3], "STEEP_THIN_BL", *rows[:2], "FULL")
    high = ("FULL", *rows[:2], "SHALLOW_THICK_BR", "SLOPE_BL", *rows[:2], "CONCAVE_TR", "EMPTY")
    room = ("FULL",) * 10, low, middle, (*high, "FULL"), *[("FULL", *rows, "FULL")] * 5
    things = (
        Thing(("tiles", room, 20), -100, -20),
        Thing(("box", 20, 20), 30, 130, role="plain", mass=300, friction=0, bounce=0.8),
        Thing(("capsule", 5, 20), 70, 130, role="plain", bounce=0.5),
        Thing(("circle", 10), 50, 30, role="plain", mass=10, friction=0),
    )
    assert verdict("NoFreeEnergy", Scene(things, seconds=1)) is None


def test_a_family_follows_an_arc_that_two_of_its_parts_touch_as_its_compound_does():
    scene = scene_for("FamilyIsCompound", 1085516, joints=False, always=["families"])
    assert verdict("FamilyIsCompound", scene) is None


def test_a_bare_segment_stands_on_its_end_over_a_seam():
    needle = Thing(("segment", (0, -10), (0, 10), 0), 32, 20, role="rotating")
    place, velocity, _ = played([tiles("####"), needle], 30)
    assert place == approx((32, 10), abs=0.1) and velocity == approx((0, 0), abs=0.5)


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_seams_dont_exist_for_a_tip_that_meets_them_exactly(first):
    for seed in range(first, first + 50):
        assert verdict("SeamsDontExist", aligned_scene(seed)) is None, seed


@pytest.mark.parametrize("speed", [300, 1000])
@pytest.mark.parametrize("form", FORMS[:3], ids=["diamond", "sharp", "blunt"])
def test_a_tip_that_lands_on_the_join_of_two_tiles_bounces_straight_up(form, speed):
    body = Thing(form, 32, 28, role="plain", vy=-speed, bounce=0.5)
    place, velocity, _ = played([tiles("####"), body], 6)
    assert place[0] == approx(32) and velocity[0] == approx(0) and velocity[1] > 100


@pytest.mark.parametrize("past", [0.1, 0.3, 0.6, 0.97])
def test_two_tips_that_land_just_past_seams_land_together(past):
    scene = aligned_scene(1654)
    body = replace(scene.things[-1], x=16 + past)
    assert verdict("SeamsDontExist", replace(scene, things=(*scene.things[:-1], body))) is None


@pytest.mark.parametrize("seed", [499, 1412, 2822, 2877])
def test_a_body_that_tumbles_over_seams_is_told_of_no_hit_on_one(seed):
    assert verdict("SeamsDontExist", scene_for("SeamsDontExist", seed, bare=True)) is None


@pytest.mark.parametrize("seed", [230, 294, 471, 931, 1312, 1343, 2137])
def test_a_body_on_a_thin_floor_hits_no_side_of_a_thick_one(seed):
    assert verdict("SeamsDontExist", aligned_scene(seed)) is None

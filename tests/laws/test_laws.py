"""A quick set of seeds for each law. `python -m tests.laws` tries many fresh ones."""

from dataclasses import replace

import pytest

from tests.laws.crossing import Watcher, goes_round
from tests.laws.generator import FLOOR
from tests.laws.laws import LAWS
from tests.laws.scenes import Scene, Thing, Tie, playing
from tests.laws.trials import CHAOTIC, report, scene_for, shrunk, verdict

RUN = 25
FIRST_SEEDS = [0, *(pytest.param(first, marks=pytest.mark.slow) for first in (25, 50, 75))]


@pytest.mark.parametrize("first", FIRST_SEEDS)
@pytest.mark.parametrize("name", LAWS)
def test_a_law_holds(name, first):
    seeds = range(first, first + RUN)
    verdicts = [verdict(name, scene_for(name, seed)) for seed in seeds]
    for seed, found in zip(seeds, verdicts, strict=True):
        assert found in (None, CHAOTIC), report(name, seed)
    assert verdicts.count(CHAOTIC) < RUN / 3


def test_a_seed_always_gives_the_same_scene():
    assert all(scene_for(name, 7) == scene_for(name, 7) != scene_for(name, 8) for name in LAWS)


BALL = Thing(("circle", 5), y=40, role="rotating")


@pytest.mark.parametrize(
    ("name", "things", "message"),
    [
        ("NothingCrosses", [replace(BALL, vx=900)], "leaves the room"),
        ("SeamsDontExist", [FLOOR, replace(FLOOR, y=-19), BALL], "the seams move"),
        ("PartingGivesNoSpeed", [replace(BALL, spin=1)], "left with"),
        ("NoFreeEnergy", [FLOOR, replace(BALL, bounce=1.1)], "has risen"),
        ("ElasticKeepsEnergy", [FLOOR, replace(BALL, bounce=0.9)], "of its start"),
        ("NoBootstraps", [FLOOR, replace(BALL, vx=100)], "the momentum changes"),
        ("ThingsComeToRest", [FLOOR, replace(BALL, bounce=1)], "awake"),
    ],
)
def test_a_check_fails_on_a_scene_that_its_law_is_not_for(name, things, message):
    assert message in verdict(name, Scene(tuple(things)))


def test_a_gap_is_seen_between_joints_that_contradict_each_other():
    ties = Tie("weld", None, 0, ((0, 40),)), Tie("slider", None, 0, ((0, 40),), limits=(5, 9))
    assert "has a gap" in verdict("JointsHold", Scene((BALL,), ties=ties))


def test_welded_parts_are_seen_to_differ_from_a_whole_that_a_spring_holds():
    """A spring is tuned by the mass of its own end, which is less for a part."""
    parts = (("box", 20, 20), (10, 0)), (("box", 20, 20), (70, 0))
    things = FLOOR, Thing(("compound", *parts), y=200, role="rotating")
    spring = Tie("hinge", None, 1, ((0, 200),), hertz=3)
    assert "from its place" in verdict("WeldedIsWhole", Scene(things, ties=(spring,)))


def test_the_watcher_sees_two_bodies_swap_sides():
    with playing(Scene((BALL, replace(BALL, x=20)), gravity=0)) as game:
        watcher = Watcher(game)
        game.places[0].x = 9
        assert watcher.crossed_pair() is None
        game.places[0].x = 31
        assert watcher.crossed_pair() == (0, 1)


def test_a_crossing_is_not_taken_for_a_way_round():
    scene = Scene((replace(BALL, x=-10, vx=1200), replace(BALL, x=10, vx=-1200)), 0)
    assert not goes_round(scene, 0, [(10, 40, 0), (-10, 40, 0)])


def test_a_failure_shrinks_to_the_body_that_causes_it():
    others = [replace(BALL, x=40 * n, spin=3, mass=7) for n in range(1, 5)]
    scene = Scene((FLOOR, *others, replace(BALL, bounce=1.5, vx=-20, mass=50)))
    small = shrunk(scene, lambda each: verdict("NoFreeEnergy", each) is not None)
    assert small.things == (FLOOR, replace(BALL, bounce=1.5))


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("NothingCrosses", 1077906, id="a hook is shoved at a mechanism, and held"),
        pytest.param("JointsHold", 1079658, id="terrain has moved one part of a held mechanism"),
        pytest.param("NothingCrosses", 20632, id="a compound is touched through a thin wall"),
        pytest.param("ElasticKeepsEnergy", 20177, id="a plain body clips the corners of tiles"),
        pytest.param("RollbackIsExact", 3437, id="a held mechanism goes back along a curve"),
        pytest.param("JointsHold", 68, id="a mechanism is held where terrain has moved one part"),
        pytest.param("NothingCrosses", 50571, id="a rope's two ends slide past each other"),
        pytest.param("NothingCrosses", 70027, id="a halted body would have ended beyond a wall"),
        pytest.param("NoFreeEnergy", 71242, id="a spinning body is held above its end"),
        pytest.param("ElasticKeepsEnergy", 51987, id="a linkage locks at a dead point"),
        pytest.param("ElasticKeepsEnergy", 71075, id="a corner lifts a body that is past it"),
        pytest.param("NoSideIsFavoured", 70862, id="a box bounces off two pegs at once"),
        pytest.param("ThingsComeToRest", 70222, id="a joint holds a float on the sea bed"),
        pytest.param("PartingGivesNoSpeed", 80936, id="slight overlaps are left in a ring"),
        pytest.param("ThingsComeToRest", 91720, id="a plank is held short of what it runs into"),
        pytest.param("ElasticKeepsEnergy", 91291, id="a plain box skims a pixel map's lumps"),
        pytest.param("WeldedIsWhole", 693914, id="two ends land in one substep, with no bounce"),
        pytest.param("WeldedIsWhole", 690252, id="an end that a hit has lifted comes down again"),
        pytest.param("WeldedIsWhole", 694368, id="a second end lands as a step ends"),
        pytest.param("ThingsComeToRest", 670475, id="a plank's corner lies on a tiny facet"),
        pytest.param("SeamsDontExist", 717376, id="a rod's loaded end is swept off a tile map"),
        pytest.param("SeamsDontExist", 90538, id="a compound lands across two flush shapes"),
        pytest.param("SeamsDontExist", 80230, id="a capsule's far end lands just past a seam"),
        pytest.param("TheScaleDoesntMatter", 80854, id="a box slides on one that falls as fast"),
        pytest.param("ThingsComeToRest", 101345, id="a bouncy box is wedged in a notch"),
        pytest.param("ThingsComeToRest", 100899, id="a joint holds a float down on the sea bed"),
        pytest.param("JointsHold", 101037, id="a brake drags a slider towards its limit"),
        pytest.param("JointsHold", 100476, id="a mechanism is held at a substep with a gap"),
        pytest.param("NoFreeEnergy", 81268, id="a short pendulum whirls"),
        pytest.param(
            "NoFreeEnergy", 100733, id="a light body is pushed into one that it is leaving"
        ),
        pytest.param("PartingGivesNoSpeed", 130916, id="a thin pair is parted towards a third"),
        pytest.param("NoSideIsFavoured", 130772, id="a pair's ids come in the other order"),
        pytest.param("NoSideIsFavoured", 130248, id="a bounce is cancelled under two heavy rods"),
        pytest.param("NoSideIsFavoured", 202655, id="a slow ball arrives at two pegs"),
        pytest.param("NoSideIsFavoured", 203607, id="two capsules land on a light box"),
        pytest.param("SeamsDontExist", 120678, id="a plank lands almost flat across a seam"),
        pytest.param("SeamsDontExist", 201490, id="a rod's loaded end slides on to a new entity"),
        pytest.param("NoFreeEnergy", 214285, id="a falling plain box brushes a rotating body"),
        pytest.param("ElasticKeepsEnergy", 210332, id="a fast light body rattles in a wedge"),
        pytest.param("RollbackIsExact", 1442, id="a joint's anchor is a negative zero"),
        pytest.param("NothingCrosses", 505162, id="a body overtakes the character that it has hit"),
        pytest.param("NothingCrosses", 508849, id="a halted body ends near one beyond a wall"),
        pytest.param("NoSideIsFavoured", 504574, id="a plank settles on two sliding boxes"),
        pytest.param("NoSideIsFavoured", 504776, id="a ball is wedged between two pegs"),
        pytest.param("NoFreeEnergy", 304567, id="a rod rattles in a heavy body's notch"),
        pytest.param("TheScaleDoesntMatter", 508748, id="a heap is a hundredth as large"),
        pytest.param("NothingCrosses", 512597, id="a character lands gently by a thin wall"),
        pytest.param("NothingCrosses", 517482, id="a tip pokes through a wall, near a box"),
        pytest.param("NothingCrosses", 535816, id="a tip pokes through a wall, at a character"),
        pytest.param("NothingCrosses", 502113, id="a mechanism that whirls is held again"),
        pytest.param("NothingCrosses", 506528, id="so is one that a gear turns"),
        pytest.param("NoSideIsFavoured", 531506, id="a bounce is cut down among unlike masses"),
        pytest.param("NoSideIsFavoured", 545194, id="two hinged rods hit each other"),
        pytest.param("NoSideIsFavoured", 546770, id="two balls on rods hit each other"),
        pytest.param("ThingsComeToRest", 511116, id="a float bears a plank in its notch"),
        pytest.param("ThingsComeToRest", 544485, id="a float leans lightly on a heavy body"),
        pytest.param("ElasticKeepsEnergy", 559653, id="a mechanism is stuck in mid-air"),
        pytest.param("ElasticKeepsEnergy", 600274, id="such a one is held twice in a step"),
        pytest.param("ThingsComeToRest", 514089, id="a ball is wedged in a crater"),
        pytest.param("ThingsComeToRest", 538835, id="a body lies across a pixel map's seam"),
        pytest.param("WeldedIsWhole", 697991, id="a round end pivots after it lands"),
        pytest.param("WeldedIsWhole", 695106, id="two balls rock from one to the other"),
        pytest.param("WeldedIsWhole", 818860, id="two corners bounce a moment apart"),
        pytest.param("WeldedIsWhole", 865352, id="a pair spins fast after a bounce"),
        pytest.param("WeldedIsWhole", 865695, id="gravity brings a hit into a substep"),
        pytest.param("TheRateDoesntMatter", 550413, id="a swing drives its pusher back"),
        pytest.param("TheRateDoesntMatter", 862359, id="a short step leaves a pusher behind"),
        pytest.param("TheRateDoesntMatter", 553051, id="a step has an odd count of substeps"),
        pytest.param("TheRateDoesntMatter", 889982, id="a box whirls round a ball"),
        pytest.param("NoSideIsFavoured", 862648, id="a bouncy ball is pinched on two pegs"),
        pytest.param("NothingCrosses", 893486, id="a body whirls round another"),
        pytest.param("NothingCrosses", 897556, id="a hinged rod rebounds from a character"),
        pytest.param("NoFreeEnergy", 891931, id="a pendulum bounces late in a substep"),
        pytest.param("NoFreeEnergy", 897626, id="another pendulum does"),
        pytest.param("WeldedIsWhole", 894532, id="a body spins off the floor, and hardly rises"),
        pytest.param("TheRateDoesntMatter", 890987, id="a pendulum goes half round in a step"),
        pytest.param("NoFreeEnergy", 895860, id="a mechanism rattles on a floor"),
    ],
)
def test_a_law_holds_in_a_rare_scene(name, seed):
    assert verdict(name, replace(scene_for(name, seed), families="")) is None


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("ThingsComeToRest", 900065, id="a hook keeps slipping off a pixel's corner"),
        pytest.param("ThingsComeToRest", 902885, id="a body trembles on a tile's corner"),
        pytest.param("FamilyIsCompound", 913397, id="a held part is hit across a notch"),
        pytest.param("FamilyIsCompound", 815263, id="a body rebounds from one piece to the next"),
        pytest.param("NoFreeEnergy", 914668, id="friction jams a falling hook beside a box"),
        pytest.param("ElasticKeepsEnergy", 916225, id="light bodies hit a heavy one that rests"),
    ],
)
def test_a_law_holds_in_a_rare_scene_without_its_joints(name, seed):
    assert verdict(name, scene_for(name, seed, joints=False)) is None


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("FamilyIsCompound", 50519, id="one part hits hard, and another overlaps"),
        pytest.param("FamilyIsCompound", 91673, id="a later part hits a character hard"),
        pytest.param("ThingsComeToRest", 508196, id="a ball rattles under a resting body"),
        pytest.param("FamilyIsCompound", 671638, id="a body is held on both sides of a notch"),
        pytest.param("FamilyIsCompound", 509897, id="a body leans on both sides of a notch"),
        pytest.param("FamilyIsCompound", 400165, id="a character begins inside what it pushes"),
        pytest.param("NothingCrosses", 531963, id="two tips meet at a thin wall"),
        pytest.param("NothingCrosses", 539779, id="a hit drives a resting plank at a thin wall"),
        pytest.param("NoSideIsFavoured", 532558, id="a rod bounces in a notch, over a floor"),
        pytest.param("ElasticKeepsEnergy", 110669, id="a shoved box is flung at a bystander"),
        pytest.param("FamilyIsCompound", 517536, id="one part rests beside what another bears"),
        pytest.param("FamilyIsCompound", 546331, id="a second part is hit late"),
        pytest.param("FamilyIsCompound", 696834, id="a family slides from part to part"),
        pytest.param("FamilyIsCompound", 816618, id="a character begins inside two parts"),
        pytest.param("FamilyIsCompound", 817959, id="a family is held by another part"),
        pytest.param("FamilyIsCompound", 851216, id="two families are one circle each"),
    ],
)
def test_a_law_holds_in_a_rare_scene_of_families(name, seed):
    assert verdict(name, scene_for(name, seed)) is None


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("ThingsComeToRest", 60, id="a light capsule is wedged beside a heavy box"),
        pytest.param("NothingCrosses", 32579, id="two characters meet at a thin wall"),
        pytest.param("SeamsDontExist", 42807, id="a corner skims the end of a segment"),
        pytest.param("PartingGivesNoSpeed", 40019, id="a capsule stands on its end in a plank"),
        pytest.param("PartingGivesNoSpeed", 20641, id="a light plank lies between heavy balls"),
        pytest.param("TheScaleDoesntMatter", 43397, id="a tile map is a hundred times as large"),
        pytest.param("ThingsComeToRest", 40302, id="a plank is held in a rod again and again"),
        pytest.param("ThingsComeToRest", 40339, id="a compound rocks on two flush boxes"),
        pytest.param("ThingsComeToRest", 41696, id="a compound's notch sits on a capsule"),
        pytest.param("ThingsComeToRest", 43322, id="a heavy ball lies in a light compound's notch"),
    ],
)
def test_a_law_holds_in_a_rare_scene_with_no_joints(name, seed):
    assert verdict(name, replace(scene_for(name, seed), ties=(), families="")) is None


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("NothingCrosses", 561679, id="a tip pokes through a wall, at a resting box"),
        pytest.param("NothingCrosses", 562570, id="a jam's speeds die away until they underflow"),
        pytest.param("NoSideIsFavoured", 537561, id="a heavy box locks a wedge"),
        pytest.param("NoSideIsFavoured", 538094, id="a hook bounces beside a box that it is in"),
        pytest.param("NoSideIsFavoured", 562090, id="two boxes grip the plank that they hit"),
        pytest.param("NoSideIsFavoured", 577857, id="a hit leaves great loads in a sliding stack"),
        pytest.param("TheScaleDoesntMatter", 534365, id="a body bounces in a corner, at another"),
        pytest.param("ElasticKeepsEnergy", 553194, id="a plain box rises along a wall"),
        pytest.param("ElasticKeepsEnergy", 567446, id="a capsule falls into a narrow wedge"),
        pytest.param("NoSideIsFavoured", 560459, id="a plank presses a ball on to two pegs"),
        pytest.param("NoSideIsFavoured", 617672, id="heavy hooks slide slowly on to light bodies"),
        pytest.param("NoSideIsFavoured", 626677, id="a plank rides on two boxes as they bounce"),
        pytest.param("TheScaleDoesntMatter", 613270, id="a body slides down a wall on to a slope"),
        pytest.param("NoFreeEnergy", 560481, id="a plain rod is knocked down a curve"),
        pytest.param("NoFreeEnergy", 566258, id="a heavy rod is held as it begins to fall"),
        pytest.param("NoFreeEnergy", 634455, id="a wedge rises between two plain bodies"),
        pytest.param("TheScaleDoesntMatter", 633890, id="a fall lasts just long enough to bounce"),
        pytest.param(
            "ElasticKeepsEnergy", 630069, id="a body in flight is held by two that rattle"
        ),
        pytest.param("ThingsComeToRest", 636152, id="a light plank is wedged under a heavy one"),
        pytest.param("NoSideIsFavoured", 641308, id="a ball rises gently against two pegs"),
        pytest.param("NothingCrosses", 657132, id="a rod spins at a thin wall, by a character"),
        pytest.param("SeamsDontExist", 659013, id="a body that lands has a spare point at a seam"),
        pytest.param("NothingCrosses", 664078, id="a character runs up a slope under another"),
        pytest.param("ElasticKeepsEnergy", 662136, id="a wall stops a body as its flight peaks"),
        pytest.param("NoFreeEnergy", 672491, id="a hook slides from a floor on to a tight curve"),
        pytest.param("NoFreeEnergy", 681882, id="a heavy body leans on a ball in a hollow"),
        pytest.param("ThingsComeToRest", 534329, id="a light body is parted across a notch"),
        pytest.param("ThingsComeToRest", 561568, id="a corner lies in a hook's corner"),
        pytest.param("NothingCrosses", 680001, id="a hook spins at a thin wall, by a ball"),
        pytest.param("NothingCrosses", 696886, id="a wall stops a heavy body short of a light one"),
        pytest.param("NothingCrosses", 696770, id="a character runs at one that falls by a wall"),
        pytest.param("SeamsDontExist", 667803, id="a compound rolls on to a face over a seam"),
        pytest.param("NoSideIsFavoured", 682838, id="two balls spin against each other"),
        pytest.param("NoSideIsFavoured", 715245, id="a ball is squeezed up between two wedges"),
        pytest.param("TheScaleDoesntMatter", 534206, id="a box falls along a wall on to an arc"),
        pytest.param("NoFreeEnergy", 683880, id="a hook rattles on a heavy tip"),
        pytest.param("NoFreeEnergy", 695083, id="a body rattles in a heavy notch"),
        pytest.param("ElasticKeepsEnergy", 683853, id="a heavy ball hops and rests for minutes"),
        pytest.param("ThingsComeToRest", 664520, id="a body trembles on a corner"),
        pytest.param("PartingGivesNoSpeed", 723484, id="a light capsule lies between heavy balls"),
        pytest.param("NoSideIsFavoured", 738278, id="a hook's load passes to its next manifolds"),
        pytest.param(
            "SeamsDontExist", 748739, id="a hook just misses one piece, and hits the next"
        ),
        pytest.param("NoSideIsFavoured", 753524, id="a ball is pushed back between two pegs"),
        pytest.param("NoSideIsFavoured", 796362, id="two boxes slide fast off a ball"),
        pytest.param("TheScaleDoesntMatter", 1056478, id="a corner lies at the foot of a slope"),
        pytest.param("ElasticKeepsEnergy", 1105440, id="a halted body would have reached an arc"),
        pytest.param("SeamsDontExist", 1100318, id="a compound skids on to a slope by a seam"),
        pytest.param("QueuesAreAlike", 1234433, id="a heavy walker meets a crate that is pushed"),
        pytest.param("QueuesAreAlike", 1234937, id="a strong walker squeezes a row at a wall"),
        pytest.param("QueuesAreAlike", 1237478, id="a walker is stopped ahead of its follower"),
        pytest.param("QueuesAreAlike", 1237991, id="a walker is stopped ahead of a crate"),
        pytest.param("NoFreeEnergy", 1138553, id="a plain rod slides up an arc to a tumbler"),
        pytest.param("NoFreeEnergy", 1038149, id="a ball rolls up a tight curve and back"),
        pytest.param("NoFreeEnergy", 1144956, id="a light hook is pinched in flight"),
        pytest.param("ThingsComeToRest", 1143168, id="a compound is wedged in a slot"),
        pytest.param("TheRateDoesntMatter", 995539, id="a low hop ends in a long step"),
        pytest.param("NoSideIsFavoured", 1156078, id="two balls roll slowly against a third"),
        pytest.param("ElasticKeepsEnergy", 1168277, id="light bodies toss a heavy one"),
        pytest.param("ElasticKeepsEnergy", 1179565, id="a heavy body slides slowly into a wall"),
        pytest.param("SeamsDontExist", 1280814, id="a plank begins a sweep in a thin slope"),
        pytest.param("SeamsDontExist", 1284316, id="a hook begins a sweep in the next piece"),
        pytest.param(
            "TheScaleDoesntMatter", 1280137, id="a pushed body is at rest but for rounding"
        ),
        pytest.param("QueuesAreAlike", 1287705, id="a faster row ahead is stopped by a wall"),
        pytest.param("NothingFlingsAHero", 1282327, id="a hero stamps on a light lever"),
        pytest.param("NothingFlingsAHero", 1289682, id="such a lever whirls up beside a wall"),
        pytest.param("ThingsComeToRest", 569715, id="a capsule is wedged under a heavy body"),
        pytest.param(
            "ElasticKeepsEnergy",
            1010253,
            id="a light body whirls between two heavy ones",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_law_holds_in_a_rare_bare_scene(name, seed):
    assert verdict(name, scene_for(name, seed, bare=True)) is None


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("TheScaleDoesntMatter", 936353, id="two masses differ only by rounding"),
        pytest.param("NoFreeEnergy", 935425, id="a light body clips a lip under a heavy one"),
        pytest.param("ThingsComeToRest", 939731, id="a ball rolls on a thin rod"),
        pytest.param("TheScaleDoesntMatter", 945056, id="a crater half covers a pixel"),
        pytest.param("NoFreeEnergy", 944526, id="a light box is squeezed into a crater's notch"),
        pytest.param("ThingsComeToRest", 943759, id="a light capsule is wedged in a crater"),
        pytest.param("NoSideIsFavoured", 965519, id="two balls leave a third that they lean on"),
        pytest.param("ThingsComeToRest", 986510, id="a ball floats up into a hook's notch"),
        pytest.param("ThingsComeToRest", 986998, id="a plank topples for 39 s in thick water"),
        pytest.param("RollbackIsExact", 932443, id="a family is enabled after a load"),
        pytest.param("RollbackIsExact", 937170, id="a family is enabled after a restore"),
        pytest.param(
            "ElasticKeepsEnergy",
            986219,
            id="an elastic box leans on a ball near a wall",
            marks=pytest.mark.slow,
        ),
        pytest.param("ThingsComeToRest", 989625, id="a wedged box trembles on a corner"),
        pytest.param("ThingsComeToRest", 1240228, id="a float trembles under a sinker"),
        pytest.param("FamilyIsCompound", 1243078, id="a part is in a character"),
        pytest.param("ElasticKeepsEnergy", 1243981, id="a heavy body slides on to a slope"),
        pytest.param("TheScaleDoesntMatter", 1274625, id="a tip lands exactly on a seam"),
        pytest.param("RollbackIsExact", 1304329, id="a character has no shape for a while"),
        pytest.param("FamilyIsCompound", 1309731, id="a family is squirted at a far wall"),
        pytest.param("NoFreeEnergy", 1306255, id="a bouncy body is halted just above the ground"),
    ],
)
def test_a_law_holds_in_a_rare_scene_of_families_and_pixels(name, seed):
    scene = scene_for(name, seed, joints=False, always=("families", "pixels"))
    assert verdict(name, scene) is None


@pytest.mark.parametrize("seed", [1201694, 1207359])
def test_a_character_that_leans_on_a_thin_wall_pushes_nothing_beyond_it(seed):
    scene = scene_for("NothingCrosses", seed, joints=False, always=("families",))
    assert verdict("NothingCrosses", scene) is None


def test_two_heaps_that_gravity_brings_near_each_other_sleep_at_once():
    """They touch only while one of them sleeps, so they could take turns to wake each other."""
    things = (
        Thing(
            form=(
                "compound",
                (("segment", (-80, 0), (80, 0), 0), (0, 0)),
                (("segment", (80, 0), (80, 160), 0), (0, 0)),
                (("segment", (80, 160), (-80, 160), 0), (0, 0)),
                (("segment", (-80, 160), (-80, 0), 0), (0, 0)),
            ),
            rolling=0.1,
        ),
        Thing(
            form=("polygon", ((5.67, 3.08), (-5.52, 3.34), (-2.97, -5.72))),
            x=-34.32,
            y=28.3,
            angle=0.18,
            role="rotating",
            vx=19.71,
            vy=247.79,
            spin=-16.0,
            mass=1.08,
            bounce=0.6,
            rolling=0.1,
        ),
        Thing(
            form=("polygon", ((9.17, 9.48), (-11.82, 5.85), (3.06, -12.83))),
            x=-50.77,
            y=66.84,
            role="rotating",
            vx=-258.04,
            vy=110.45,
            friction=0.3,
            rolling=0.1,
        ),
        Thing(
            form=("polygon", ((14.62, 6.61), (-2.73, 15.81), (-15.87, -2.31), (8.57, -13.56))),
            x=23.73,
            y=66.42,
            angle=-1.32,
            role="rotating",
            vx=-183.56,
            vy=54.4,
            mass=87.44,
            bounce=0.3,
            rolling=0.1,
        ),
    )
    assert verdict("ThingsComeToRest", Scene(things, seconds=5)) is None


def test_a_push_that_begins_late_in_a_step_is_alike_at_any_rate():
    """Later on, this crate may or may not swing over the top of its rod."""
    scene = replace(scene_for("TheRateDoesntMatter", 671759), families="", seconds=0.2)
    assert verdict("TheRateDoesntMatter", scene) is None


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("NothingCrosses", 1207389, id="a halted body's end pose is through a wall"),
        pytest.param("PartingGivesNoSpeed", 1203342, id="a capsule rocks between heavy balls"),
        pytest.param("ElasticKeepsEnergy", 1208138, id="a box flies at a wall in a hook"),
        pytest.param("QueuesAreAlike", 1242286, id="a walker is pushed at a family"),
        pytest.param("NoBootstraps", 1240099, id="a walker is in touch with a boat of parts"),
        pytest.param("ElasticKeepsEnergy", 1204057, id="a puck keeps lifting a heavy body"),
    ],
)
def test_a_law_holds_in_a_rare_scene_of_families_without_its_joints(name, seed):
    assert verdict(name, scene_for(name, seed, joints=False, always=("families",))) is None

import itertools
import math
import subprocess
import sys

import esper
import pytest
import shapely

import ecsphys
from ecsphys import Body, Transform

pytest.importorskip("arcade", exc_type=ImportError)

import arcade
from arcade.clock import GLOBAL_FIXED_CLOCK
from arcade.hitbox import HitBox, algo_detailed

from ecsphys.arcade import SpriteLink, SpriteSyncSystem, shape_from_sprite, transform_from_sprite

SLOPE = ":resources:images/tiles/grassHill_left.png"


@pytest.fixture
def sync():
    ecsphys.install()
    return SpriteSyncSystem.install()


@pytest.fixture
def sprites():
    return arcade.SpriteList(lazy=True)


@pytest.fixture
def sprite(sprites):
    sprites.append(arcade.SpriteSolidColor(10, 20))
    return sprites[0]


def test_a_sprite_is_where_its_entity_is_after_the_same_step(sync, sprite):
    esper.create_entity(Transform(5, 7), Body(100, 0, spin=5 * math.pi), SpriteLink(sprite))
    esper.process(0.1)
    assert (*sprite.position, sprite.angle) == pytest.approx((15, 7, -90))


@pytest.mark.parametrize(("rotate", "pose"), [(True, (-4, 0, -90)), (False, (0, 4, 0))])
def test_the_offset_turns_with_the_sprite(sync, sprite, rotate, pose):
    link = SpriteLink(sprite, offset=(0, 4), rotate=rotate)
    esper.create_entity(Transform(0, 0, math.pi / 2), link)
    esper.process(0.1)
    assert (*sprite.position, sprite.angle) == pytest.approx(pose)


def test_a_basic_sprite_follows_too(sync):
    sprite = arcade.BasicSprite(arcade.load_texture(SLOPE))
    esper.create_entity(Transform(3, 4, 1), SpriteLink(sprite))
    esper.process(0.1)
    assert transform_from_sprite(sprite) == Transform(3, 4)


def test_interpolation(sync, sprite):
    place, link = Transform(), SpriteLink(sprite)
    esper.create_entity(place, Body(100, 0), link)
    esper.process(0.1)
    sync.interpolate(0)
    assert sprite.center_x == pytest.approx(10), "a new sprite has no earlier place"
    esper.process(0.1)
    for fraction, x in ((0.25, 12.5), (0, 10), (7, 20)):
        sync.interpolate(fraction)
        assert sprite.center_x == pytest.approx(x)
    place.x = 500
    link.snap()
    esper.process(0.1)
    sync.interpolate(0.5)
    assert sprite.center_x == pytest.approx(510)


def test_interpolation_turns_the_short_way(sync, sprite):
    place = Transform(angle=math.radians(170))
    esper.create_entity(place, SpriteLink(sprite))
    esper.process(0.1)
    place.angle = math.radians(-170)
    esper.process(0.1)
    sync.interpolate(0.5)
    assert sprite.angle % 360 == pytest.approx(180)


def test_arcades_fixed_updates_give_even_motion_at_any_frame_rate(
    window, sync, sprite, monkeypatch
):
    class Game(arcade.View):
        def on_fixed_update(self, delta_time):
            esper.process(delta_time)

    esper.create_entity(Transform(), Body(144, 0), SpriteLink(sprite))
    window.show_view(Game())
    monkeypatch.setattr(window, "_enable_event_queue", False)  # as pyglet's own loop does
    xs, began = [], GLOBAL_FIXED_CLOCK.ticks
    for _ in range(40):
        window._dispatch_updates(1 / 144)
        sync.interpolate()
        xs.append(sprite.center_x)
    assert GLOBAL_FIXED_CLOCK.ticks - began < 20
    assert [b - a for a, b in itertools.pairwise(xs[8:])] == pytest.approx([1] * 31)


def test_a_paused_sprite_stands_still_and_goes_on_smoothly(window, sync, sprite, monkeypatch):
    class Game(arcade.View):
        paused = False

        def on_fixed_update(self, delta_time):
            if not self.paused:
                esper.process(delta_time)

    place, game, xs = Transform(), Game(), []
    esper.create_entity(place, Body(144, 0), SpriteLink(sprite))
    window.show_view(game)
    monkeypatch.setattr(window, "_enable_event_queue", False)
    for frame in range(60):
        game.paused = 20 <= frame < 40
        window._dispatch_updates(1 / 144)
        sync.interpolate()
        xs.append(sprite.center_x)
        if 24 <= frame < 40:
            assert sprite.center_x == place.x
    assert all(0 <= b - a < 1.001 for a, b in itertools.pairwise(xs[8:]))
    assert xs[-1] > xs[39] + 15


def test_a_body_that_the_game_moves_is_interpolated_too(sync, sprite):
    place = Transform()
    esper.create_entity(place, Body(kinematic=True), SpriteLink(sprite))
    esper.process(0.1)
    place.x = 10
    esper.process(0.1)
    sync.interpolate(0.5)
    assert sprite.center_x == 5


ENDINGS = {
    "deleted": esper.delete_entity,
    "deleted at once": lambda entity: esper.delete_entity(entity, immediate=True),
    "unlinked": lambda entity: esper.remove_component(entity, SpriteLink) and None,
    "relinked": lambda entity: esper.add_component(entity, SpriteLink(arcade.Sprite())),
    "cleared": lambda entity: esper.clear_database(),
    "cleared and its id reused": lambda entity: (
        esper.clear_database() or esper.create_entity(Transform(), SpriteLink(arcade.Sprite()))
    ),
}


@pytest.mark.parametrize("steps", [0, 1])
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("remove", [True, False])
def test_a_sprite_goes_with_its_link(sync, sprites, sprite, ending, steps, remove):
    entity = esper.create_entity(Transform(), SpriteLink(sprite, remove=remove))
    for _ in range(steps):
        esper.process(0.1)
    assert sprite in sprites
    ENDINGS[ending](entity)
    esper.process(0.1)
    assert (sprite in sprites) != remove


def test_a_sprite_goes_in_the_step_that_deletes_its_entity(sync, sprites, sprite):
    class Reaper(esper.Processor):
        def process(self, dt):
            esper.delete_entity(entity)

    entity = esper.create_entity(Transform(), SpriteLink(sprite))
    esper.process(0.1)
    esper.add_processor(Reaper())
    esper.process(0.1)
    assert sprite not in sprites


def test_a_sprite_stays_if_it_is_linked_anew(sync, sprites, sprite):
    esper.create_entity(Transform(), SpriteLink(sprite))
    esper.process(0.1)
    esper.clear_database()
    esper.create_entity(Transform(9, 9), SpriteLink(sprite))
    esper.process(0.1)
    assert sprite in sprites and sprite.position == (9, 9)


def test_a_link_kept_for_later_keeps_its_sprite(sync, sprites, sprite):
    link = SpriteLink(sprite)
    esper.process(0.1)
    assert link.sprite in sprites


def test_switching_worlds_in_a_step_removes_nothing(sync, sprites, sprite):
    class Door(esper.Processor):
        def process(self, dt):
            esper.switch_world("shop")

    esper.create_entity(Transform(), SpriteLink(sprite))
    esper.process(0.1)
    esper.add_processor(Door(), -90)
    esper.process(0.1)
    assert sprite in sprites


def test_installing_twice_keeps_one_system(sync):
    assert SpriteSyncSystem.install(-200) is sync and sync.priority == -200


@pytest.mark.parametrize("scale", [(1, 1), (0.5, 2), (-1, 1), (0.5, -0.5)])
@pytest.mark.parametrize("flipped", [False, True])
def test_a_sprites_shape_lies_on_its_hit_box(scale, flipped):
    texture = arcade.load_texture(SLOPE)
    sprite = arcade.Sprite(texture.flip_left_right() if flipped else texture, 1, 40, -30, angle=25)
    sprite.scale = scale
    (outline,), place = shape_from_sprite(sprite).outlines, transform_from_sprite(sprite)
    ours = shapely.Polygon(
        [place.position + point.rotated(place.angle) for point in outline.points]
    )
    assert (
        ours.symmetric_difference(shapely.Polygon(sprite.hit_box.get_adjusted_points())).area < 1e-6
    )
    assert ours.area == pytest.approx(abs(scale[0] * scale[1]) * 128**2 / 2, rel=0.05)


def solid_of(shape):
    return shapely.union_all([shapely.Polygon(piece.points) for piece in shape.pieces])


@pytest.mark.parametrize("scale", [(1, 1), (-0.3, 0.7)])
def test_detailed_hit_boxes_are_filled_even_if_they_cross_themselves(scale):
    folder, kinds = arcade.resources.ASSET_PATH / "images/animated_characters", set()
    for path in sorted(folder.glob("*/*_idle.png")):
        sprite = arcade.Sprite(arcade.load_texture(path, hit_box_algorithm=algo_detailed), scale)
        shape = shape_from_sprite(sprite, friction=0.25)
        wanted = shapely.make_valid(shapely.Polygon(sprite.hit_box.get_adjusted_points()))
        assert (solid_of(shape) ^ wanted.buffer(0)).area < 1e-6
        assert shape.friction == 0.25
        kinds.add(shape.kind)
    assert kinds == {"polygon", "compound"}


def test_a_twisted_hit_box_keeps_its_offset(sprite):
    sprite.hit_box = HitBox([(0, 0), (10, 10), (10, 0), (0, 10)])
    solid = solid_of(shape_from_sprite(sprite, offset=(100, 0)))
    assert (solid.area, *solid.bounds) == pytest.approx((50, 100, 0, 110, 10))


def test_a_rectangle_becomes_a_box_with_its_options(sprite):
    sprite.hit_box = HitBox([(0, 0), (4, 0), (4, 6), (0, 6)])
    sprite.scale = (-2, 1)
    shape = shape_from_sprite(sprite, offset=(0, 10), bounce=0.5)
    assert shape == ecsphys.Shape.box(8, 6, offset=(-4, 13), bounce=0.5)
    sprite.hit_box = HitBox([(0, 0), (4, 0), (0, 6)])
    assert shape_from_sprite(sprite).kind == "polygon"


def test_bad_input(sync, sprite):
    with pytest.raises(TypeError, match=r"sprite must be a BasicSprite, not 'hero\.png'"):
        SpriteLink("hero.png")
    with pytest.raises(TypeError, match="did you mean 'friction'"):
        shape_from_sprite(sprite, fricton=0)
    with pytest.raises(ValueError, match="fraction must be a finite number"):
        sync.interpolate(math.nan)
    sprite.hit_box = HitBox([])
    with pytest.raises(ValueError, match=r"hit box \[\] is no use.*set sprite\.hit_box"):
        shape_from_sprite(sprite)


def test_without_arcade_the_error_says_what_to_install():
    code = "import sys; sys.modules['arcade'] = None; "
    code += "import ecsphys; print('ok'); import ecsphys.arcade"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "ok\n"
    assert 'pip install "arcade>=3.3,<4"' in result.stderr.splitlines()[-1]


def test_a_restore_brings_a_deleted_entitys_sprite_back():
    physics, sprites = ecsphys.install(), arcade.SpriteList(lazy=True)
    SpriteSyncSystem.install()
    sprites.append(sprite := arcade.SpriteSolidColor(4, 4))
    entity = esper.create_entity(Transform(), SpriteLink(sprite))
    esper.process()
    snapshot = physics.snapshot()
    esper.delete_entity(entity)
    esper.process()
    assert list(sprites) == []
    physics.restore(snapshot)
    esper.process()
    assert list(sprites) == [sprite]

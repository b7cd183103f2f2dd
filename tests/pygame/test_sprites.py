import math

import esper
import numpy as np
import pytest

import ecsphys
from ecsphys import Body, Config, Shape, Transform

pygame = pytest.importorskip("pygame")

from ecsphys.pygame import (  # noqa: E402
    Camera,
    ShapeRenderer,
    SpriteLink,
    SpriteSyncSystem,
    shape_from_mask,
)


@pytest.fixture
def camera(physics):
    return Camera(physics, pygame.Surface((240, 200)))


@pytest.fixture
def sync(camera):
    return SpriteSyncSystem.install(camera=camera)


@pytest.fixture
def sprite():
    """An F, which no turn or flip leaves the same."""
    sprite = pygame.sprite.Sprite(pygame.sprite.Group())
    sprite.image = pygame.Surface((40, 60), pygame.SRCALPHA)
    for bar in ((0, 0, 12, 60), (0, 0, 40, 12), (0, 24, 28, 12)):
        sprite.image.fill("white", bar)
    sprite.rect = sprite.image.get_rect()
    return sprite


def lit(camera, draw):
    camera.surface.fill("black")
    draw(camera.surface)
    return pygame.surfarray.array_red(camera.surface) > 50


@pytest.mark.parametrize(("angle", "zoom"), [(0, 1), (math.pi / 2, 1), (0.6, 2), (-2, 1.5)])
def test_a_sprite_lies_on_its_shape(physics, camera, sync, sprite, angle, zoom):
    shape = shape_from_mask(sprite.image, offset=(10, 5))
    esper.create_entity(Transform(700, 300, angle), shape, SpriteLink(sprite, offset=(10, 5)))
    esper.process(1 / 60)
    camera.zoom = zoom
    camera.look_at((700, 300))
    sync.interpolate()
    ours = lit(camera, lambda _: ShapeRenderer(physics).draw(camera))
    theirs = lit(camera, sprite.groups()[0].draw)
    assert theirs.sum() == pytest.approx(1248 * zoom**2, rel=0.03)
    assert (ours ^ theirs).sum() <= (0.12 * theirs.sum() if zoom != 1 else 0)


def test_interpolation_agrees_with_the_renderer_even_after_a_teleport(physics, sync, sprite):
    sprite.rect = sprite.image.get_frect()
    place = Transform()
    esper.create_entity(place, Body(60, 0), SpriteLink(sprite))
    esper.process(1 / 60)
    place.x = 100
    esper.process(1 / 60)
    assert sprite.rect.centerx == 101
    sync.interpolate(0.25)
    assert sprite.rect.centerx == physics.bodies(fraction=0.25).position[0, 0] == 100.25


def test_the_games_own_image_is_what_turns(sync, sprite):
    own, place = sprite.image, Transform(angle=0.5)
    entity = esper.create_entity(place, SpriteLink(sprite))
    esper.process(1 / 60)
    esper.add_component(entity, SpriteLink(sprite))
    place.angle = 0
    esper.process(1 / 60)
    assert sprite.image is own and sprite.rect.size == (40, 60)
    sprite.image, place.angle = pygame.Surface((10, 30)), math.pi / 2
    esper.process(1 / 60)
    assert sprite.image.size == sprite.rect.size == (30, 10)
    place.angle = 0.7
    esper.process(1 / 60)
    assert sprite.image.get_at((0, 0)).a == 0, "an opaque image gets clear corners"


@pytest.mark.parametrize("steps", [0, 1])
@pytest.mark.parametrize("remove", [True, False])
def test_a_sprite_goes_with_its_link(sync, sprite, steps, remove):
    entity = esper.create_entity(Transform(), SpriteLink(sprite, remove=remove))
    for _ in range(steps):
        esper.process(1 / 60)
    assert sprite.alive()
    esper.delete_entity(entity)
    esper.process(1 / 60)
    assert sprite.alive() != remove


@pytest.mark.parametrize(("y_down", "y"), [(True, 30), (False, 170)])
def test_with_no_camera_sprites_are_placed_on_the_display(sprite, y_down, y):
    ecsphys.install(Config(y_down=y_down))
    esper.create_entity(Transform(50, 30), SpriteLink(sprite))
    if not y_down:
        with pytest.raises(RuntimeError, match="set_mode"):
            SpriteSyncSystem.install()
        pygame.display.set_mode((240, 200))
    SpriteSyncSystem.install()
    assert sprite.rect.center == (50, y)


def mask_of(solid):
    mask = pygame.Mask(solid.shape)
    for place in np.argwhere(solid).tolist():
        mask.set_at(place)
    return mask


def covered(physics, shape, size):
    esper.create_entity(Transform(size[0] / 2, size[1] / 2), shape)
    found = [
        [bool(physics.at_point((x + 0.5, y + 0.5))) for y in range(size[1])] for x in range(size[0])
    ]
    return np.array(found)[:, :: 1 if physics.config.y_down else -1]


@pytest.mark.parametrize("seed", range(8))
def test_with_no_tolerance_a_shape_is_its_mask_with_holes_and_islands(physics, seed):
    solid = np.random.default_rng(seed).random((14, 11)) < 0.3 + seed / 15
    shape = shape_from_mask(mask_of(solid), tolerance=0)
    assert np.array_equal(covered(physics, shape, solid.shape), solid)
    assert shape.area == pytest.approx(solid.sum())


def test_a_ring_and_a_hair_keep_their_form_with_few_corners(physics):
    far = np.hypot(*np.ogrid[-30:30, -30:30])
    solid = (far < 24) & (far > 12)
    solid[5:55, 1] = True
    shape = shape_from_mask(mask_of(solid))
    wrong = covered(physics, shape, solid.shape) ^ solid
    assert not wrong[(abs(far - 24) > 1.5) & (abs(far - 12) > 1.5)].any()
    assert len(shape.pieces) < 40


def test_a_rectangle_becomes_a_box_with_its_options():
    solid = np.zeros((10, 10), bool)
    solid[2:8, :4] = True
    for y_down, y in ((True, -3), (False, 3)):
        shape = shape_from_mask(mask_of(solid), y_down=y_down, bounce=0.5, mask=6)
        assert shape == Shape.box(6, 4, offset=(0, y), bounce=0.5, mask=6)


def test_bad_input(sync, sprite):
    with pytest.raises(TypeError, match=r"sprite must be a Sprite, not 'hero\.png'"):
        SpriteLink("hero.png")
    with pytest.raises(TypeError, match=r"sprite\.rect must be .* not None; set sprite\.rect"):
        SpriteLink(pygame.sprite.Sprite())
    with pytest.raises(TypeError, match=r"camera must be a Camera, not \(0, 0\)"):
        sync.camera = (0, 0)
    with pytest.raises(TypeError, match=r"pass sprite\.image"):
        shape_from_mask(sprite)
    with pytest.raises(ValueError, match="4 by 5 mask has no pixel set"):
        shape_from_mask(pygame.Mask((4, 5)))
    with pytest.raises(ValueError, match=r"tolerance.*-1"):
        shape_from_mask(sprite.image, tolerance=-1)
    with pytest.raises(TypeError, match="did you mean 'friction'"):
        shape_from_mask(sprite.image, fricton=0)
    with pytest.raises(ValueError, match="clear the mask of specks"):
        shape_from_mask(mask_of(np.random.default_rng(0).random((100, 100)) < 0.1))


def test_a_restore_brings_a_deleted_entitys_sprite_back(physics, sync, sprite):
    (group,) = sprite.groups()
    entity = esper.create_entity(Transform(), SpriteLink(sprite))
    esper.process()
    snapshot = physics.snapshot()
    esper.delete_entity(entity)
    esper.process()
    assert sprite not in group
    physics.restore(snapshot)
    esper.process()
    assert sprite in group

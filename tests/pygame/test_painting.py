"""The kernel that paints marks, held to a formula for each pixel. Also what zooming costs."""

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Shape, Transform
from ecsphys.drawing.marks import boxes, capsules
from tests.helpers import start

pygame = pytest.importorskip("pygame")

from ecsphys.pygame import Camera, ShapeRenderer, SpriteLink, SpriteSyncSystem  # noqa: E402
from ecsphys.pygame.canvas import paint  # noqa: E402

CENTRES = np.arange(64)[:, None] + 1j * np.arange(48) + (0.5 + 0.5j)


def painted(marks, surface=None):
    paint(surface := surface or pygame.Surface((64, 48), depth=32), marks)
    return pygame.surfarray.array3d(surface).astype(float)


@pytest.mark.parametrize("seed", range(60))
def test_a_capsule_covers_each_pixel_by_its_distance(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(-20, 80, (2, 2)).round(seed % 3) @ (1, 1j)
    b = (a, complex(b.real, a.imag), complex(a.real, b.imag), b, b)[seed % 5]
    radius, stroke = rng.choice([0, 0.3, 4, 25]), rng.choice([0, 0, 1.5, 6])
    share = np.clip(((CENTRES - a) / (b - a)).real, 0, 1) if a != b else 0
    outside = abs(CENTRES - a - share * (b - a)) - radius
    cover = np.clip(stroke / 2 + 0.5 - abs(outside) if stroke else 0.5 - outside, 0, 1)
    marks = capsules(np.array([a]), np.array([b]), 0xFF0000FF, radius=radius, stroke=stroke)
    assert abs(painted(marks)[..., 0] - 255 * cover).max() < 1.5


def test_quads_that_share_edges_cover_each_pixel_once():
    rng = np.random.default_rng(0)
    grid = (
        np.arange(-1, 9)[:, None] * 10
        + 10j * np.arange(-1, 7)
        + rng.uniform(0, 4, (10, 8, 2)) @ (1, 1j)
    )
    marks = boxes(np.zeros(63, complex), np.zeros(63, complex))
    corners = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    marks["points"], marks["color"] = np.stack(corners, axis=-1).reshape(-1, 4), 0x800000FF
    assert np.unique(painted(marks)[..., 0]).tolist() == [128]


@pytest.mark.parametrize(
    ("flags", "depth"), [(0, 32), (pygame.SRCALPHA, 32), (0, 24), (0, 16)], ids=str
)
def test_any_surface_is_painted_within_its_clip(flags, depth):
    whole = pygame.Surface((80, 60), flags, depth)
    (part := whole.subsurface(8, 6, 64, 48)).set_clip(10, 10, 20, 5)
    painted(capsules(np.array([0j]), np.array([0j]), 0x8000FFFF, radius=1e9), part)
    lit = np.argwhere(pygame.surfarray.array3d(whole).any(axis=2))
    assert (*lit.min(axis=0), *lit.max(axis=0)) == (18, 16, 37, 20)
    expected = (255, 255, 0, 128) if flags else (128, 128, 0, 255)
    assert tuple(whole.get_at((20, 18))) == approx(expected, abs=8)


def test_marks_that_are_no_numbers_are_skipped():
    places = np.array([np.nan, np.inf, 1e300])
    assert not painted(capsules(places + 0j, places + 0j, 0xFFFFFFFF, radius=9)).any()


@pytest.mark.parametrize("angle", [0, 0.5, 2, -1])
def test_a_sprite_at_a_great_zoom_costs_only_what_is_in_view(angle):
    physics, surface = start(), pygame.Surface((320, 240), depth=32)
    camera, group = Camera(physics, surface, zoom=300), pygame.sprite.Group()
    for number in range(10):
        sprite = pygame.sprite.Sprite(group)
        sprite.image = pygame.Surface((20, 20), pygame.SRCALPHA)
        sprite.rect = sprite.image.fill("red")
        place = Transform(40 * number, 0, angle)
        esper.create_entity(place, Shape.box(20, 20), SpriteLink(sprite))
    camera.look_at(place.to_world((10, 10)))
    SpriteSyncSystem.install(camera=camera).interpolate()
    assert sum(each.image.width * each.image.height for each in group) < 1_000_000
    group.draw(surface)
    by_sprite = pygame.surfarray.array3d(surface).any(axis=2)
    surface.fill(0)
    ShapeRenderer(physics).draw(camera)
    assert by_sprite.mean() == approx(0.25, abs=0.1)
    assert (by_sprite != pygame.surfarray.array3d(surface).any(axis=2)).mean() < 0.1


def test_a_camera_fits_the_world():
    physics, surface = start(), pygame.Surface((200, 100), depth=32)
    esper.create_entity(Transform(5000, -70), Shape.box(400, 20))
    (camera := Camera(physics, surface)).fit()
    assert camera.to_screen((4800, -70)) == approx((10, 50)) and camera.zoom == approx(0.45)

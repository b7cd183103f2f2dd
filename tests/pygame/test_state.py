"""pygame's objects in snapshots and saves."""

import io
import pickle
import threading

import esper
import pytest

from ecsphys.saving import container
from tests.helpers import get, start
from tests.saving import sample, zoo
from tests.saving.files import saved
from tests.saving.zoo import Bag

pygame = pytest.importorskip("pygame")


def test_what_is_not_data_stays_by_reference_and_so_do_the_types_left_out():
    physics, sprite, purse = start(), pygame.sprite.Sprite(), zoo.Purse(1)
    sprite.hue, lock, rect = 1, threading.Lock(), pygame.Rect(1, 2, 3, 4)
    entity = esper.create_entity(bag := Bag([sprite, lock, purse, rect]), purse)
    snapshot = physics.snapshot(without=[zoo.Purse])
    checksum = physics.checksum(without=[zoo.Purse])
    sprite.hue = purse.gold = 2
    esper.remove_component(entity, zoo.Purse)
    assert physics.checksum(without=[zoo.Purse]) == checksum
    bag.items, rect.x = None, 9
    physics.restore(snapshot)
    assert (bag.items, rect.x) == ([sprite, lock, purse, rect], 1)
    assert (sprite.hue, get(entity, zoo.Purse).gold) == (2, 2)


def test_a_c_type_is_saved_only_if_it_is_listed():
    physics, listed = start(), [pygame.Rect, pygame.Vector2, pygame.Color]
    values = [pygame.Rect(1, 2, 3, 4), pygame.Vector2(5, 6), pygame.Color(7, 8, 9)]
    entity = esper.create_entity(Bag(values))
    with pytest.raises(TypeError, match=r"entity 1's Bag\.items\[...\] .*types=\[Color\]"):
        saved(physics)
    data = saved(physics, types=listed)
    with pytest.raises(ValueError, match=r"types=\[Color\]"):
        physics.load(io.BytesIO(data))
    physics.load(io.BytesIO(data), types=listed)
    assert get(entity, Bag).items == values


def test_a_rect_in_format_1_opens_if_it_is_listed():
    pickled = pickle.dumps({1: {Bag: Bag(pygame.Rect(1, 2, 3, 4))}}, 5)
    fields = container.read(sample.path_of(1, "_values")).fields
    data = container.packed(container.Contents(1, fields, pickled))
    start().load(io.BytesIO(data), types=[pygame.Rect])
    assert get(1, Bag).items == pygame.Rect(1, 2, 3, 4)

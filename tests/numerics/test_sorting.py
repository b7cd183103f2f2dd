"""The radix sort, against Python's."""

import itertools

import pytest

from tests.compiler import miniature


@pytest.mark.slow
def test_sorting_is_stable_for_every_count_and_spread(tmp_path):
    source = """
import importlib
import ecsphys.kernels.base.sorting
importlib.reload(ecsphys.kernels.base.sorting)  # so that its kernels are built too
from ecsphys.kernels.base.keys import KeyList
from ecsphys.kernels.base.sorting import add_key, sort_keys
@entry
def sorted_at(keys: KeyList, count: int, spread: int, place: int) -> int:
    for index in range(count):
        add_key(keys, (index * index * 7919 & spread) - 5, index)
    sort_keys(keys)
    return keys.items[place].index
"""
    miniature.write(tmp_path, source)
    cases = list(itertools.product((1, 24, 25, 26, 27, 28, 131), (0, 7, 1023, (1 << 40) - 1)))
    call = "sorted_at(at(keys := sample.KeyList()), count, spread, place)"
    orders = f"[[{call} for place in range(count)] for count, spread in {cases}]"
    assert miniature.build(tmp_path, orders)[1] == [
        sorted(range(count), key=lambda index, spread=spread: index * index * 7919 & spread)
        for count, spread in cases
    ]

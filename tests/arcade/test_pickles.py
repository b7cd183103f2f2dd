import pickle
from pathlib import Path

import pytest

from . import gl  # noqa: F401

pytest.importorskip("arcade", exc_type=ImportError)

from ecsphys.arcade import Tint


def test_a_tint_saved_by_the_first_release_loads():
    saved = (Path(__file__).parent / "tint.pickle").read_bytes()
    assert b"ecsphys.arcade.colors" in saved
    assert pickle.loads(saved) == [Tint(1, 2, 3), Tint(250, 128, 0, 40)]

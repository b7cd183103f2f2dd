"""The loaders find a file where arcade does."""

import subprocess
import sys

import pytest

from ecsphys import LevelError, load_ldtk, load_tiled
from tests.levels.maps import SAMPLES, write_map

from . import gl  # noqa: F401

pytest.importorskip("arcade", exc_type=ImportError)

from arcade import resources


@pytest.fixture(autouse=True)
def own_handles(monkeypatch):
    copy = {handle: list(folders) for handle, folders in resources.handles.items()}
    monkeypatch.setattr(resources, "handles", copy)


@pytest.mark.parametrize("handle", ["resources", "stages"])
def test_the_last_folder_that_has_the_file_wins(tmp_path, handle):
    for name in ("base", "mod", "empty"):
        (tmp_path / name).mkdir()
        resources.add_resource_handle(handle, tmp_path / name)
    write_map(tmp_path / "base")
    wanted = write_map(tmp_path / "mod")
    for name in (f":{handle}:map.tmj", f" :{handle}:/map.tmj "):
        assert load_tiled(name).path == wanted
        assert wanted.samefile(resources.resolve(name))
    with pytest.raises(LevelError, match=r"gone\.tmj: no such file"):
        load_tiled(f":{handle}:gone.tmj")


def test_ldtk_takes_handles_too():
    with pytest.raises(LevelError, match=r"no resource handle 'stages'.*add_resource_handle"):
        load_ldtk(":stages:castle.ldtk", layer=None)
    resources.add_resource_handle("stages", SAMPLES.resolve())
    assert load_ldtk(":stages:castle.ldtk", layer=None).name == "Hall"


def test_arcades_own_handles_work_without_importing_it():
    code = """if True:
        import sys, ecsphys
        for handle in ("resources", "assets"):
            print(ecsphys.load_tiled(f":{handle}:tiled_maps/map.json").name)
        print("arcade" in sys.modules)
    """
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.split() == ["map", "map", "False"]

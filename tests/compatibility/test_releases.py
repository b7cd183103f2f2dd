"""Code and config files written for a release still work."""

import json
import tomllib
from pathlib import Path

import pytest

from ecsphys import Config

from .breaks import breaks
from .surface import MODULES, describe_command, describe_module, plain

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.json"))
assert RELEASES, "with none, pytest would skip these tests"

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)


def stored(release, part):
    return json.loads(release.read_text("utf-8"))[part]


@pytest.mark.parametrize("module", MODULES)
def test_public_names_still_hold(release, module):
    if module in ("ecsphys.arcade", "ecsphys.pygame"):
        pytest.importorskip(module.removeprefix("ecsphys."))
    released = json.loads(release.read_text("utf-8")).get(module, {})  # it may be newer
    assert breaks(released, describe_module(module)) == []


def test_the_demo_command_still_takes_its_arguments(release):
    assert breaks(stored(release, "ecsphys-demo"), describe_command()) == []


def test_a_config_file_with_every_key_still_means_the_same(release):
    path = release.with_suffix(".toml")
    settings = tomllib.loads(path.read_text("utf-8"))["ecsphys"]
    keys = stored(release, "ecsphys")["Config"]["constructor"]["parameters"]
    assert settings.keys() == {key["name"] for key in keys}
    assert all(settings[key["name"]] != key["default"] for key in keys)
    config = Config.from_toml(path)
    assert {key: plain(getattr(config, key)) for key in settings} == settings

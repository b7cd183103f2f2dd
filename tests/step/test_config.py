"""`Config`, from code and from files as people save them."""

import contextlib
import dataclasses
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecsphys import Body, Config
from tests.helpers import circle, spawn, start, step, velocity

CLEAN = 'grid = "loose"\ncell_size = 32\ngravity = [0, -900]\n'


@pytest.fixture
def read(tmp_path):
    def from_bytes(content, **options):
        (tmp_path / "game.toml").write_bytes(content)
        return Config.from_toml(tmp_path / "game.toml", **options)

    return from_bytes


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("loose", " Loose").encode(),
        ("# caf\xe9\n" + CLEAN).encode(),
        f'title = "x"\n[window]\nwidth = 3\n[ecsphys]\n{CLEAN}'.encode(),
        f"{CLEAN}[window]\nwidth = 3\n".encode(),
    ],
)
def test_files_as_people_save_them(read, content):
    assert read(content) == Config(grid="loose", cell_size=32, gravity=(0, -900))


def test_a_file_can_override_a_base(read):
    assert read(b"dt = 0.5", base=Config("loose", dt=1)) == Config("loose", dt=0.5)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"gravty = [0, 1]", "did you mean 'gravity'"),
        (b'grid = "lose"', "did you mean 'loose'"),
        (b"[ecsphy]\ndt = 1", r"unknown table 'ecsphy'; did you mean 'ecsphys'\?$"),
        (b"dt = 1\n[ecsphys]", "outside the"),
        (b"dt = -1", "dt must be 0 or more"),
        (b"dt = nan", "dt must be a finite"),
        (b"gravity = 9.8", "two numbers"),
        (b"dt = ", "not valid TOML: .*(line 1|end of document)"),
        ("\ndt =\xa01".encode(), r"line 2, column 5\); correct it near 'dt =\\xa01'"),
        (b"dt = 1\rsleep = true", r"near 'dt = 1\\rsleep = true'"),
        (CLEAN.encode("utf-16"), r"not UTF-8 \(byte 0xf[ef] on line 1\); save it as UTF-8"),
        (b"dt = 1\n# caf\xe9\n", r"not UTF-8 \(byte 0xe9 on line 2\); save it as UTF-8"),
        (b"\xef\xbb\xbf\n#\xe9\n", r"not UTF-8 \(byte 0xe9 on line 2\)"),
        (b"x = " + b"[" * 5000, "nested too deeply"),
        (b"#" * 2_000_000, "too large"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_themselves_and_their_fault(read, content, words):
    with pytest.raises(ValueError, match=rf"game\.toml: .*({words})"):
        read(content)


KEYS = st.sampled_from(
    [field.name for field in dataclasses.fields(Config)] + ["ecsphys", "cls", "self", "a.b"]
)
ATOMS = st.sampled_from(
    [
        "1",
        "0",
        "-1",
        "1e400",
        "9" * 400,
        "nan",
        "true",
        '"loose"',
        '"ab"',
        "2026-01-01",
        "{}",
        "{x = 1, y = 2}",
    ]
)
VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
)
FILES = st.lists(st.builds("{} = {}".format, KEYS, VALUES) | KEYS.map("[{}]".format), max_size=4)


@settings(max_examples=600)
@given(content=FILES.map(lambda lines: "\n".join(lines).encode()) | st.binary())
def test_any_file_is_read_or_refused(read, content):
    with contextlib.suppress(ValueError):
        config = read(content)
        assert dataclasses.replace(config) == config


def test_a_pickle_holds_every_setting_as_plain_data():
    state = Config().__getstate__()
    assert list(state) == [field.name for field in dataclasses.fields(Config)]
    assert type(state["gravity"]) is tuple


def test_a_pickle_without_the_newer_settings_opens():
    old = (
        b"ccopy_reg\n_reconstructor\n(cecsphys\nConfig\nc__builtin__\nobject\nNtR(dVgrid\nVloose\nsVcell_size\n"
        b"NsVgravity\n(F0.0\nF-900.0\ntsVdt\nF0.016666666666666666\nsVmax_dt\nF0.1\nsViterations\nI8\n"
        b"sVmax_pairs\nI1000000\nsb."
    )
    assert pickle.loads(old) == Config("loose", gravity=(0, -900))


def test_a_running_world_can_be_reconfigured():
    physics = start()
    ball = spawn(circle(1), 0, 0, Body())
    physics.configure(gravity=[60, 0], grid="loose")
    with pytest.raises(TypeError, match="did you mean 'cell_size'"):
        physics.configure(gravity=(0, 0), cellsize=3)
    with pytest.raises(dataclasses.FrozenInstanceError):
        physics.config.dt = 1
    step()
    assert velocity(ball) == (1, 0)


def test_a_stored_file_still_means_the_same():
    stored = Config.from_toml(Path(__file__).with_name("config_0.1.0.toml"))
    assert stored == Config("loose", 48, (10, -900), 0.02, 0.25, 12, 5000, 3, True, True)

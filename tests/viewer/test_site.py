"""What a site holds. `.ci/check_site.py` plays real ones in Chromium."""

import zipfile
from pathlib import Path

import pytest

from ecsphys.web import Camera, site
from ecsphys.web.__main__ import main
from tests.helpers import start

GIVEN = ["--wheel", "ecsphys-wasm32.whl", "--pyodide", "runtime"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A game's folder, with stand-ins for the runtime and for pip."""

    def pip(what, *command):
        (target := Path(command[command.index("--target") + 1], "numpy", "tests")).mkdir(
            parents=True
        )
        (target / "spare.py").touch()
        (target.parent / "__init__.py").touch()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(site, "_run", pip)
    names = "game.py", "secret.txt", "levels/one.tmx", "levels/.env", GIVEN[1]
    for name in (*names, *(f"runtime/{each}" for each in site._RUNTIME)):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("pass")


def archived():
    with zipfile.ZipFile("site/game.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def test_only_what_is_named_is_published():
    for _ in range(2):
        assert main(["game.py", "site", "--add", "levels", *GIVEN]) == 0
        assert archived().keys() == {"game.py", "levels/one.tmx", "numpy/__init__.py"}


def test_a_site_doesnt_swallow_itself():
    for _ in range(2):
        assert main(["game.py", "site", "--add", ".", *GIVEN]) == 0
    assert [name for name in archived() if name.startswith("site")] == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
def test_a_script_is_read_as_python_reads_it(encoding):
    declared = "# coding: latin-1\r\n" * (encoding == "latin-1")
    Path("game.py").write_bytes(f"{declared}name = 'é'\r\n".encode(encoding))
    assert main(["game.py", "site", *GIVEN]) == 0
    assert archived()["game.py"].decode().endswith("name = 'é'\n")


def test_a_users_text_stays_text():
    Path("<!--@LINKS@.py").write_text("pass")
    options = {"title": "</title><script>@SIZES@", "links": {"<i>": '"><img>'}}
    site.write_site("<!--@LINKS@.py", "site", **options, wheel=GIVEN[1], pyodide=GIVEN[3])
    page = Path("site/index.html").read_text(encoding="utf-8")
    assert "&lt;/title&gt;&lt;script&gt;@SIZES@" in page and "@LINKS@.py" in page
    assert [each for each in ("<script>", "<i>", "<img>", "<!--") if each in page] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.py", "site", *GIVEN], "missing.py"),
        (["wide.py", "site", *GIVEN], "save it as UTF-8"),
        (["game.py", ".", *GIVEN], "holds the script"),
        (["game.py", "blog", *GIVEN], "index.html of its own"),
        (["game.py", "site", "--add", "..", *GIVEN], "within"),
        (["game.py", "site", *GIVEN, "--wheel", "game.py"], "wasm32.whl"),
        (["game.py", "site", *GIVEN, "--pyodide", "levels"], "has no pyodide.asm.wasm"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(arguments, words, capsys):
    Path("wide.py").write_text("pass", encoding="utf-16")
    Path("blog").mkdir()
    Path("blog/index.html").write_text("mine")
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line and not Path("site").exists()
    assert Path("blog/index.html").read_text() == "mine"


def test_a_camera_needs_a_canvas():
    with pytest.raises(TypeError, match="HTML canvas"):
        Camera(start(), None)

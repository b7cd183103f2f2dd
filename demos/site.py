"""Writes the site on which the demos run in a browser."""

import tempfile
from pathlib import Path

from ecsphys.web import write_site

from .catalog import DEMOS

_SCRIPT = """\
import js
from ecsphys_demos.player import play_in_browser

player = play_in_browser(js.location.search)
"""


def write_demos(folder: Path, wheel: Path | None, pyodide: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (script := Path(scratch, "play.py")).write_text(_SCRIPT, encoding="utf-8")
        links = {name: f"?{name}" for name in DEMOS}
        write_site(script, folder, title="ecsphys demos", links=links, wheel=wheel, pyodide=pyodide)

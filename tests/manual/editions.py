"""The manual as it is now, and the examples of each released manual, which must keep working.

At a release, `python -m tests.manual.editions` stores that version's examples. Never edit them.
"""

import re
from pathlib import Path

import ecsphys

ROOT = Path(__file__).parents[2]
DOCS, RELEASED = ROOT / "docs", Path(__file__).with_name("released")
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
EDITIONS = [DOCS, *sorted(RELEASED.iterdir())]

EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```output\n(.*?)^```\n)?", re.M | re.S)


def read(page):
    return page.read_text(encoding="utf-8")


def sources(page):
    """The code of each example on a page."""
    return [example[1] for example in EXAMPLE.finditer(read(page))]


if __name__ == "__main__":
    (folder := RELEASED / ecsphys.__version__).mkdir()
    for page in PAGES:
        if examples := [example[0] for example in EXAMPLE.finditer(read(page))]:
            (folder / page.name).write_text("\n".join(examples), encoding="utf-8")

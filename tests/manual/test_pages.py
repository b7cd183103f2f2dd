"""Holds the manual to the code: its names, defaults, limits, links and pictures."""

import dataclasses
import enum
import inspect
import math
import re
import runpy

import pytest

import ecsphys
from ecsphys import Body, Config, Health, LimitError, Shape, Tile, TileMap, Transform
from ecsphys.components.base import STATE_VERSION
from ecsphys.kernels.base import limits
from ecsphys.kernels.base.tolerances import SLOW_SHARE
from ecsphys.saving import container, decoding

from .editions import DOCS, PAGES, read

FENCE = re.compile(r"^```.*?^```", re.M | re.S)
HEADING = re.compile(r"^#+ (.+)$", re.M)


def prose(page):
    return FENCE.sub("", read(page))


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def rows(text):
    lines = (line for line in text.splitlines() if line.startswith("| "))
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def sections(page):
    """The text under each heading. A heading that lists several names counts for each."""
    _, *parts = HEADING.split(prose(page))
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return {name: body for heading, body in pairs for name in heading.split(", ")}


# The reference


def members(kind):
    """The public attributes that ecsphys gives a class, by name."""
    found = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("ecsphys"):
            found |= dict.fromkeys(inspect.get_annotations(base)) | dict(vars(base))
    if issubclass(kind, enum.Enum):
        found |= kind.__members__
    return {name: value for name, value in found.items() if not name.startswith("_")}


def parameters(function):
    """The names that a caller can use."""
    listed = inspect.signature(function).parameters.values()
    return {each.name for each in listed if each.kind != each.VAR_KEYWORD} - {"self", "cls"}


@pytest.mark.parametrize("name", ecsphys.__all__)
def test_reference_has_every_name_with_its_attributes_and_arguments(name):
    reference, thing = sections(DOCS / "reference.md"), getattr(ecsphys, name)
    if name in spans(reference["Levels"]):
        text = prose(DOCS / "levels.md")
    else:
        assert name in reference, f"docs/reference.md has no heading for {name}"
        text = reference[name]
    wanted = {name} if name not in reference else set()
    if inspect.isfunction(thing):
        wanted.update(parameters(thing))
    elif inspect.isclass(thing):
        for member in members(thing):
            wanted.add(member)
            if inspect.isroutine(method := getattr(thing, member, None)):
                wanted.update(parameters(method))
    assert wanted - set(re.findall(r"\w+", " ".join(spans(text)))) == set()


@pytest.mark.parametrize(
    "name", ["Body", "Character", "Config", "Damage", "Projectile", "Transform", "install"]
)
def test_reference_gives_the_real_defaults(name):
    section = sections(DOCS / "reference.md")[name]
    call = next(span for span in spans(section) if span.startswith(f"{name}("))
    shown = eval(f"lambda {call[len(name) + 1 : -1]}: 0", vars(math) | {"ALL": ecsphys.ALL})

    def outline(function):
        listed = inspect.signature(function).parameters.values()
        return [(each.name, each.kind, each.default) for each in listed if each.name != "self"]

    thing = getattr(ecsphys, name)
    assert outline(shown) == outline(thing.__init__ if dataclasses.is_dataclass(thing) else thing)


def test_limits_table_agrees_with_the_code():
    _, *table = rows(sections(DOCS / "reference.md")["LimitError"])
    stated = {what.split(",")[0]: float(value.replace(",", "")) for what, value, _ in table}
    makers = {
        "Coordinate": Transform,
        "Speed along each axis": Body,
        "Largest size of a shape or a map": lambda width: Shape.box(width, 1),
        "Bounce": lambda bounce: Shape.circle(1, bounce=bounce),
        "Mass": Health,
        "Spin of a body that rotates": lambda spin: Body(rotates=True, spin=spin),
    }
    for what, make in makers.items():
        limit = stated.pop(what)
        make(limit)
        with pytest.raises(LimitError):
            make(limit * 1.001)
    assert stated == {
        "Smallest size of a shape or a cell": limits.MIN_SIZE,
        "Bytes in a save": container.MAX_BYTES,
        "Values in a save": container.MAX_VALUES,
        "Nesting of a saved key": decoding.MAX_NESTING,
        "Saved keys of one dict or set with the same hash": decoding.MOST_COLLISIONS,
        "Points in a polygon": limits.MAX_VERTICES,
        "Convex pieces in a compound": limits.MAX_PIECES,
        "Parents above a child": limits.MAX_NESTING,
        "Cells in a tile map": limits.MAX_MAP_CELLS,
        "Cells of one map under one shape": limits.MAX_CELLS_UNDER,
        "Solid tiles and pieces that one shape touches": limits.MAX_PIECES_MET,
        "Candidate pairs that a step keeps": Config().max_pairs,
        "Candidate pairs that a step looks at": limits.LOOKED_AT_PAIRS * Config().max_pairs,
    }


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("fast-bodies.md", f"budget of {limits.MAX_SLIDES} iterations"),
        ("fast-bodies.md", f"{SLOW_SHARE / 2:.0%} of its own thickness"),
        ("rollback.md", f"format version, which is {STATE_VERSION},"),
    ],
)
def test_figures_in_the_text_agree_with_the_code(page, words):
    assert words in " ".join(read(DOCS / page).split())


def test_legend_table_agrees_with_the_code():
    _, *table = rows(sections(DOCS / "tiles.md")["Maps from text"])
    stated = {" ": Tile.EMPTY}
    for characters, names in table:
        stated.update(zip(spans(characters), (Tile[name] for name in spans(names)), strict=True))
    assert stated == TileMap.LEGEND


# Links and pictures


def anchors(page):
    headings = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken, ", ".join(broken)


def test_picture_script_draws_pictures_that_the_pages_show(tmp_path):
    runpy.run_path(str(DOCS / "pictures.py"))["main"]([str(tmp_path)])
    drawn = {picture.name for picture in tmp_path.iterdir()}
    shown = {name for page in PAGES for name in re.findall(r"img/([\w.-]+)\)", read(page))}
    assert drawn
    assert drawn <= shown

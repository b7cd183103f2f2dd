"""Imports point one way."""

import graphlib

import pytest

from tests.architecture.sources import KERNEL_FOLDERS, ROOT, TREES, imports_of, within

LAYERS = [
    "viewer",
    "arcade",
    "pygame",
    "web",
    "drawing",
    "showing",
    "levels",
    "fixed_step",
    "systems",
    "physics",
    "saving",
    "step",
    "store",
    "components",
    "config",
    "results",
    "rounding",
    "runs",
    "painting",
    "packing",
    "checks",
    "errors",
    "vector",
    "compiler",
    "files",
    "native",
    *(f"kernels.{folder}" for folder in KERNEL_FOLDERS),
]


def rank(name):
    return next((n for n, layer in enumerate(LAYERS) if within(name, f"ecsphys.{layer}")), None)


def test_every_module_is_in_a_layer():
    unplaced = {name for name in TREES if within(name, "ecsphys") and rank(name) is None}
    assert unplaced == {"ecsphys", "ecsphys.kernels"}


def test_imports_point_down_the_layers():
    upward = [
        (name, imported)
        for name in TREES
        for imported in imports_of(name)
        if None not in (rank(name), rank(imported)) and rank(imported) < rank(name)
    ]
    assert upward == []


def test_there_is_no_import_cycle():
    graph = {name: set(imports_of(name)) & TREES.keys() for name in TREES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(TREES)


@pytest.mark.parametrize(
    ("library", "users"),
    [
        ("numba", ["ecsphys.compiler"]),
        ("llvmlite", ["ecsphys.compiler"]),
        ("arcade", ["ecsphys.arcade", "demos"]),
        ("pygame", ["ecsphys.pygame"]),
    ],
)
def test_a_library_is_imported_only_where_it_belongs(library, users):
    importers = {name for name in TREES if any(within(each, library) for each in imports_of(name))}
    assert importers
    assert {name for name in importers if not any(within(name, user) for user in users)} == set()


@pytest.mark.parametrize("package", [*(f"ecsphys.{layer}" for layer in LAYERS[:5]), "demos"])
def test_drawing_and_demos_stay_off_the_insides(package):
    insides = ("ecsphys.kernels", "ecsphys.store", "ecsphys.step")
    imported = {each for name in TREES if within(name, package) for each in imports_of(name)}
    assert {each for each in imported if any(within(each, inside) for inside in insides)} == set()


def test_the_architecture_page_names_every_folder():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    folders = {path.parent.name for path in (ROOT / "ecsphys").rglob("__init__.py")}
    assert {folder for folder in folders if f"{folder}/`" not in page} == set()

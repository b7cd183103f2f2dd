"""The project's source files, parsed."""

import ast
from pathlib import Path

ROOT = Path(__file__).parents[2]
KERNEL_FOLDERS = [
    "entries",
    "sleep",
    "dynamics",
    "rigid",
    "continuous",
    "contacts",
    "search",
    "broad",
    "geometry",
    "state",
    "base",
]
"""Imports point down this list."""


def _name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


PATHS = {_name(path): path for top in ("ecsphys", "demos") for path in (ROOT / top).rglob("*.py")}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in sorted(PATHS.items())}


def within(name, package):
    return name == package or name.startswith(f"{package}.")


def imports_of(name):
    """Every module that one imports, in a function or for type checking too."""
    package = name.split(".") if PATHS[name].name == "__init__.py" else name.split(".")[:-1]
    for node in ast.walk(TREES[name]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            source = ".".join([*base, *filter(None, [node.module])])
            for alias in node.names:
                yield module if (module := f"{source}.{alias.name}") in TREES else source

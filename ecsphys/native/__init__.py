"""The compiled kernels: a function for each entry, which takes a struct as its address.

They are loaded when the first is used, so that the compiler can import ecsphys before they exist.
"""

import importlib.util
import os
from _thread import allocate_lock
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import sources

_loading = allocate_lock()


def _expose(module: ModuleType) -> None:
    globals().update({name: value for name, value in vars(module).items() if name[0] != "_"})


def adopt(path: Path) -> None:
    """Use the module in a file."""
    spec = importlib.util.spec_from_file_location("ecsphys._native", path)
    assert spec is not None
    _expose(importlib.util.module_from_spec(spec))


def _load() -> None:
    if sources.IS_FREE_THREADED:
        raise ImportError(sources.NEEDS_THE_GIL)
    checked = os.environ.get(sources.CHECKED_VARIABLE, "0") not in ("", "0")
    if sources.IS_CHECKOUT:
        from .checkout import current_module

        adopt(current_module(checked))
        return
    if checked:
        raise ImportError(
            f"{sources.CHECKED_VARIABLE} is set, but only a checkout of ecsphys can build the "
            "bounds-checked kernels; unset it"
        )
    try:
        # A plain import, which PyInstaller and its kind can follow.
        import ecsphys._native as module
    except ImportError as error:
        raise ImportError(
            f"ecsphys can't load its kernels ({error}). Install the wheel for this platform "
            "again, with `pip install --force-reinstall`; in a bundle, include ecsphys._native"
        ) from None
    _expose(module)


if TYPE_CHECKING:
    from ..kernels.entries import *  # noqa: F403

    def free(address: int) -> None:
        """Give back the memory of a table."""

    def allow_wide(allowed: bool) -> bool:
        """Use the AVX2 kernels where the processor has it, as by default, or never."""

    # The rest of the glue, which `compiler/glue` describes.
    class Attribute(property): ...

    class Bundle:
        def as_dict(self) -> dict[type, Any]: ...

    class Members:
        def __init__(self, notes: object) -> None: ...
        def __iter__(self) -> Iterator[int]: ...
        def add_quietly(self, entity: int) -> None: ...

    class Process: ...

    def place_stages(places: tuple[Any, ...]) -> None: ...
    def place_notes(places: tuple[Any, ...]) -> None: ...
    def note_entity(notes: object, entity: int) -> None: ...
    def place_bundles(places: tuple[Any, ...]) -> None: ...
    def bundle_entity(
        home: dict[int, Any], contacts: Members, cells: Members, source: object, entity: int
    ) -> bool: ...
    def place_rows(places: tuple[Any, ...]) -> None: ...
    def unbind_entities(
        books: tuple[Any, ...], entities: list[int], unbind: Callable[[int], None]
    ) -> int: ...
    def take_entities(
        books: tuple[Any, ...],
        intake: tuple[Any, ...],
        entities: list[int],
        take: Callable[[int], None],
    ) -> int: ...
    def aim_attribute(attribute: Attribute, aim: tuple[Any, ...]) -> None: ...
    def place_views(places: tuple[Any, ...]) -> None: ...
    def place_contacts(places: tuple[Any, ...]) -> None: ...
    def picked_hits(address: int, viewer: int, began: int) -> list[Any]: ...

else:

    def __getattr__(name: str) -> Any:
        # `from . import checkout` and inspection ask for names too, and must not load anything.
        if not name.startswith("_") and name != "checkout":
            with _loading:
                if "free" not in globals():
                    _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

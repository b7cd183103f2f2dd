"""The compiled kernels: a function for each entry, which takes a struct as its address.

They are loaded when the first is used, so that the compiler can import ecsphys before they exist.
"""

import importlib.util
import os
from pathlib import Path
from threading import Lock
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import checkout, sources

_loading = Lock()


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
        path = checkout.current_module(checked)
        try:
            adopt(path)
        except ImportError as error:  # as when another platform has built in the same folder
            raise ImportError(
                f"ecsphys can't load its kernels ({error}). Delete {path}, and they are built again"
            ) from None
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

    def set_field(attribute: Attribute, field: tuple[Any, ...]) -> None: ...
    def set_view_layout(layout: tuple[Any, ...]) -> None: ...
    def set_hit_layout(layout: tuple[Any, ...]) -> None: ...
    def picked_hits(address: int, viewer: int, began: int) -> list[Any]: ...

else:

    def __getattr__(name: str) -> Any:
        if not name.startswith("_"):  # inspection asks for such names, and must not load anything
            with _loading:
                if "free" not in globals():
                    _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

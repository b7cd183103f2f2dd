"""The bitcode of every kernel. It is kept between builds, so that an edit costs only its own."""

import dis
import hashlib
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args, get_origin

from llvmlite import binding

from ..kernels import entries  # noqa: F401 (it imports, and so records, every kernel)
from ..kernels.base.decorators import KERNELS, Kernel
from ..kernels.base.memory import Struct, Vec
from .cache import read_cache, write_cache

_HERE = Path(__file__).parent
_KERNELS_FOR_A_PROCESS = 16  # fewer don't repay starting Numba again


def _globals_of(kernel: Kernel) -> dict[str, Any]:
    function = kernel.function
    steps = dis.get_instructions(function)
    names = sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})
    return {name: function.__globals__.get(name) for name in names}


def _described(value: Any, names: tuple[str, ...] = ()) -> Any:
    """All that a caller's IR takes from a value, in a form whose repr is the same on each run.

    `names` are those in the caller's code, and so all the attributes that it can ask for.
    """
    if isinstance(value, Kernel):
        return value.name, _described(value.function.__annotations__)
    if isinstance(value, dict):
        return [(name, _described(each, names)) for name, each in value.items()]
    if isinstance(value, tuple):
        return _described(type(value)), [_described(each) for each in value]
    if isinstance(value, Vec):
        return value.x, value.y
    if isinstance(value, FunctionType):
        return value.__name__
    if isinstance(value, ModuleType):
        used = {name: vars(value)[name] for name in names if name in vars(value)}
        # Each step into a module uses up its names, so modules that import each other end.
        return value.__name__, _described(used, tuple(n for n in names if n not in used))
    if get_origin(value) is tuple:
        return _described(get_args(value))
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names, value.co_varnames
    if hasattr(value, "_fields"):
        return value.__name__, _described(value.__annotations__), _described(value._field_defaults)
    return value


def _keys(checked: bool) -> dict[str, str]:
    """A name for each kernel's bitcode, which changes with all that goes into it."""
    folders = _HERE, _HERE.parent / "kernels" / "base"
    sources = [source for folder in folders for source in sorted(folder.rglob("[!.]*.py"))]
    structs = sorted(Struct.__subclasses__(), key=lambda kind: kind.__name__)
    shared = (
        checked,
        sys.implementation.cache_tag,
        [metadata.version(tool) for tool in ("numba", "llvmlite")],
        [source.read_bytes() for source in sources],
        [(kind.__name__, kind.__annotations__) for kind in structs],
    )
    common, keys = hashlib.sha256(repr(shared).encode()), {}
    for name, kernel in KERNELS.items():
        code = kernel.function.__code__
        own = kernel, kernel.inlined, code, _globals_of(kernel)
        digest = common.copy()
        digest.update(repr([_described(part, code.co_names) for part in own]).encode())
        keys[name] = digest.hexdigest()[:32]
    return keys


def _compile(name: str, checked: bool) -> bytes:
    from .frontend import lower_kernel  # importing Numba takes a second

    kernel = KERNELS[name]
    callees = [each for each in _globals_of(kernel).values() if isinstance(each, Kernel)]
    text = re.sub(r"(?m)^target .*", "", lower_kernel(kernel, callees, checked))
    module = binding.parse_assembly(text)
    # These two shrink Numba's IR severalfold, and bake in nothing of the machine.
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    binding.initialize_native_target()
    machine = binding.Target.from_default_triple().create_target_machine()
    passes.run(
        module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options())
    )
    return bytes(module.as_bitcode())


def _compile_all(names: list[str], checked: bool) -> list[bytes]:
    workers = min(os.cpu_count() or 1, len(names) // _KERNELS_FOR_A_PROCESS)
    if workers > 1:
        with ProcessPoolExecutor(workers) as pool:
            return list(pool.map(_compile, names, [checked] * len(names)))
    return [_compile(name, checked) for name in names]


def kernel_bitcode(cache: Path, checked: bool) -> list[bytes]:
    """The bitcode of every kernel, in order of name. Only what the cache lacks is compiled."""
    keys, path = _keys(checked), cache / ("checked.zip" if checked else "plain.zip")
    found = read_cache(path)
    if missing := [name for name, key in keys.items() if key not in found]:
        made = zip(missing, _compile_all(missing, checked), strict=True)
        found |= {keys[name]: bitcode for name, bitcode in made}
        write_cache(path, {key: found[key] for key in keys.values()})
    return [found[keys[name]] for name in sorted(keys)]

"""Numba's front end: from one kernel to LLVM IR that suits any target.

It uses Numba's internals, which is why the build pins Numba.
"""

import functools
import os
import re
from types import FunctionType
from typing import Any

from ..kernels.base.decorators import Kernel
from .errors import BuildError

# A user's settings for their own Numba code must not reach the kernels.
for _name in [name for name in os.environ if name.startswith("NUMBA_")]:
    del os.environ[_name]

import numba  # noqa: E402
from numba.core import codegen, compiler, errors, imputils, registry  # noqa: E402

from . import calling  # noqa: E402
from .lowering import BUILTINS, declare, numba_type, tables  # noqa: E402


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Keeps the IR that Numba would have optimised for this machine."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.modules: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: Any) -> None:
        # Numba offers its runtime to every function. No kernel calls it.
        if library.name != "nrt":
            raise BuildError(f"it calls {library.name}, which Numba compiles for this machine")

    def finalize(self) -> None:
        pass


@functools.cache
def _declared(kernel: Kernel) -> Any:
    """Let other kernels call this one by name, and give its signature."""
    kinds = {name: numba_type(kind) for name, kind in kernel.function.__annotations__.items()}
    if not kernel.inlined and re.search(
        r"ecsphys\.(Lanes|VecLanes|Mask|Floats|Ints|Octets)\b", str(list(kinds.values()))
    ):
        raise BuildError(f"the kernel {kernel.name} takes or gives lanes, so it must be @inline")
    signature = kinds.pop("return")(*kinds.values())

    def call(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        return calling.call(builder, kernel, sig, values)

    declare(kernel, signature)
    imputils.lower_builtin(kernel, numba.types.VarArg(numba.types.Any))(call)
    return signature


def lower_kernel(kernel: Kernel, callees: list[Kernel], checked: bool) -> str:
    """A kernel's IR, in which it has its own full name and its callees are only declared."""
    for callee in callees:
        if callee.entry:
            raise BuildError(f"the kernel {kernel.name} calls {callee.name}, which is an entry")
        _declared(callee)
    signature, target = _declared(kernel), registry.cpu_target
    tables.check_bounds = checked
    function = FunctionType(kernel.function.__code__, kernel.function.__globals__ | BUILTINS)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "numpy"
    library = _Library(target.target_context.codegen(), kernel.name)
    try:
        result = compiler.compile_extra(
            target.typing_context,
            target.target_context,
            function,
            signature.args,
            signature.return_type,
            flags,
            {},
            library,
        )
    except (errors.NumbaError, BuildError) as error:
        raise BuildError(f"the kernel {kernel.name} doesn't compile: {error}") from None
    (module,) = library.modules
    body = module.get_global(result.fndesc.llvm_func_name)
    if not kernel.entry:
        calling.define(body, kernel, signature)
    text = str(module).replace(body.name, kernel.name + ".body" * (not kernel.entry))
    # These are one exact instruction everywhere, so they need no C library.
    return re.sub(r'@"(sqrt|floor|ceil)"', r'@"llvm.\1.f64"', text)

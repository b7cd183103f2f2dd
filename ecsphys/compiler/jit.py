"""Compiles the recorded kernels with Numba, or loads them from the cache.

Numba copies each callee into its caller and optimises it again there, which makes a deep call
graph slow to compile. Only `@inline` helpers are treated so. The others are called by name.
"""

import dis
import sys
import threading
import time
from typing import Any

import numba
from llvmlite import binding
from numba.core import cgutils, imputils, registry, types
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock

from ..kernels import entries  # noqa: F401 (it declares every kernel)
from ..kernels.base.decorators import KERNELS, Entry, Kernel
from . import cache
from .lowering import declare, numba_type


class Compiled:
    """The machine code of one kernel."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.name, self.by_name = kernel, kernel.name, not kernel.inlined
        kinds = {name: numba_type(kind) for name, kind in kernel.function.__annotations__.items()}
        self.signature = kinds.pop("return")(*kinds.values())
        self.result: Any = None
        declare(kernel, self.signature)
        imputils.lower_builtin(kernel, types.VarArg(types.Any))(self._emit_call)

    def compile(self) -> None:
        """Compile this function, after those that it calls."""
        if self.result is not None:
            return
        function = self.kernel.function
        for step in dis.get_instructions(function):
            callee = function.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
            if isinstance(callee, Kernel):
                FUNCTIONS[callee.name].compile()
        started = time.perf_counter()
        dispatcher = numba.njit(
            self.signature,
            _nrt=False,
            error_model="numpy",
            forceinline=not self.by_name,
            no_cfunc_wrapper=True,
            no_cpython_wrapper=not isinstance(self.kernel, Entry),
        )(function)
        self.adopt(dispatcher.overloads[self.signature.args])
        COMPILE_SECONDS[self.name] = time.perf_counter() - started

    def adopt(self, result: Any) -> None:
        """Take compiled code as this function's own, and let later kernels link to it."""
        self.result = result
        if self.by_name:
            address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
            binding.add_symbol(self.name, address)
        if isinstance(self.kernel, Entry):
            self.kernel.run = result.entry_point

    def _emit_call(self, context: Any, builder: Any, sig: Any, values: Any) -> Any:
        if not self.by_name:
            context.add_linking_libs([self.result.library])
            return context.call_internal(builder, self.result.fndesc, sig, values)
        convention = context.call_conv
        kind = convention.get_function_type(sig.return_type, sig.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, self.name)
        status, value = convention.call_function(builder, callee, sig.return_type, sig.args, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value


FUNCTIONS = {name: Compiled(kernel) for name, kernel in KERNELS.items()}
COMPILE_SECONDS: dict[str, float] = {}
"""What each function took to compile in this process, callees first. Empty after a cache hit."""

_loading = threading.Lock()
_loaded = False


def load_kernels() -> None:
    """Make every entry ready to run: from the cache if it is sound, else by compiling."""
    global _loaded
    if _loaded:
        return
    with _loading, global_compiler_lock:
        if _loaded:
            return
        if numba.config.DISABLE_JIT:
            raise RuntimeError("ecsphys needs Numba's compiler: unset NUMBA_DISABLE_JIT")
        stored = cache.read()
        if stored is None:
            _compile_all()
            done = (FUNCTIONS[name] for name in COMPILE_SECONDS)
            cache.write([(each.name, each.result._reduce()) for each in done if each.by_name])
        else:
            context = registry.cpu_target.target_context
            for name, parts in stored:
                FUNCTIONS[name].adopt(CompileResult._rebuild(context, *parts))
        _loaded = True


def _compile_all() -> None:
    terminal = sys.stderr if sys.stderr is not None and sys.stderr.isatty() else None
    for number, function in enumerate(FUNCTIONS.values()):
        if terminal:
            share = number / len(FUNCTIONS)
            print(
                f"\recsphys: compiling, this once: {share:.0%}", end="", file=terminal, flush=True
            )
        function.compile()
    if terminal:
        print("\recsphys: compiling, this once: done", file=terminal)

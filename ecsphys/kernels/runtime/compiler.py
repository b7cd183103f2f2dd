"""The decorators that turn annotated Python into machine code, and the call that loads it.

A function's annotations are its one signature, so nothing can compile in the middle of play.

Numba copies each callee into its caller and optimises it again there, which makes a deep call
graph slow to compile. Only `@inline` helpers are treated so. A `@kernel` is compiled once and
called by name, and an `@entry` is a kernel that Python may call too.
"""

import sys
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

import numba
from llvmlite import binding
from numba.core import cgutils, imputils, registry, types
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock

from . import cache
from .lowering import declare, numba_type

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")


class Compiled:
    """One function of the kernels."""

    def __init__(self, function: Callable[..., Any], *, by_name: bool) -> None:
        self.function, self.by_name = function, by_name
        self.name = f"{function.__module__}.{function.__name__}"
        self.__doc__ = function.__doc__
        kinds = {name: numba_type(kind) for name, kind in function.__annotations__.items()}
        self.signature = kinds.pop("return")(*kinds.values())
        self.result: Any = None
        FUNCTIONS[self.name] = self
        declare(self, self.signature)
        imputils.lower_builtin(self, types.VarArg(types.Any))(self._emit_call)

    def compile(self) -> None:
        """Compile this function, after those that it calls."""
        if self.result is not None:
            return
        for name in self.function.__code__.co_names:
            callee = self.function.__globals__.get(name)
            if isinstance(callee, Compiled) and callee is not self:
                callee.compile()
        started = time.perf_counter()
        dispatcher = numba.njit(
            self.signature,
            _nrt=False,
            error_model="numpy",
            forceinline=not self.by_name,
            no_cfunc_wrapper=True,
            no_cpython_wrapper=not isinstance(self, Entry),
        )(self.function)
        self.adopt(dispatcher.overloads[self.signature.args])
        COMPILE_SECONDS[self.name] = time.perf_counter() - started

    def adopt(self, result: Any) -> None:
        """Take compiled code as this function's own, and let later kernels link to it."""
        self.result = result
        if self.by_name:
            address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
            binding.add_symbol(self.name, address)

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


class Entry(Compiled, Generic[R]):
    """A kernel that Python runs with `.run(...)`, passing each struct as its address."""

    run: Callable[..., R]

    def adopt(self, result: Any) -> None:
        super().adopt(result)
        self.run = result.entry_point


FUNCTIONS: dict[str, Compiled] = {}
COMPILE_SECONDS: dict[str, float] = {}
"""What each function took to compile in this process, callees first. Empty after a cache hit."""

_loading = threading.Lock()
_loaded = False


def inline(function: F) -> F:
    """A small helper, copied into each caller."""
    return cast(F, Compiled(function, by_name=False))


def kernel(function: F) -> F:
    """A function that only other kernels call."""
    return cast(F, Compiled(function, by_name=True))


def entry(function: Callable[..., R]) -> Entry[R]:
    """A kernel for Python to call."""
    return Entry(function, by_name=True)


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

"""How kernels call each other: one gives its result in registers, beside whether it has failed.

Numba passes two more pointers to each call, for the result and the error, and that makes the module
larger and slower. So only an entry keeps its convention. A kernel that fails leaves its message in
`ecsphys_error`, which module.c reads.
"""

from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils, registry, types

from ..kernels.base.decorators import Kernel

_CONTEXT = registry.cpu_target.target_context
_CONVENTION = _CONTEXT.call_conv
_FAILED = ir.IntType(32)(1)


def pass_on_failure(builder: Any, failed: Any) -> None:
    with cgutils.if_unlikely(builder, failed):
        builder.ret(_FAILED)


def _fail(self: Any, builder: Any, error: type, exc_args: Any = None, *_: Any, **__: Any) -> None:
    text = f"{error.__name__}: {exc_args[0] if exc_args else 'in a kernel'}"
    message, module = _CONTEXT.insert_const_string(builder.module, text), builder.module
    if not (slot := module.globals.get("ecsphys_error")):
        slot = ir.GlobalVariable(module, message.type, "ecsphys_error")
        slot.storage_class = "hidden"
    builder.store(message, slot)
    builder.ret(_FAILED)


callconv.CPUCallConv.return_user_exc = _fail


def _function(module: Any, kernel: Kernel, signature: Any) -> Any:
    result, _, *taken = _CONVENTION.get_function_type(signature.return_type, signature.args).args
    values = [] if signature.return_type == types.none else [result.pointee]
    given = ir.LiteralStructType([ir.IntType(1), *values])
    return cgutils.get_or_insert_function(module, ir.FunctionType(given, taken), kernel.name)


def call(builder: Any, kernel: Kernel, signature: Any, values: Any) -> Any:
    arguments = _CONTEXT.get_arg_packer(signature.args).as_arguments(builder, values)
    given = builder.call(_function(builder.module, kernel, signature), arguments)
    pass_on_failure(builder, builder.extract_value(given, 0))
    if signature.return_type == types.none:
        return _CONTEXT.get_dummy_value()
    value = builder.extract_value(given, 1)
    return _CONTEXT.get_returned_value(builder, signature.return_type, value)


def define(body: Any, kernel: Kernel, signature: Any) -> None:
    """Give the function that Numba has made a caller with the kernel's name, and copy it in."""
    function = _function(body.module, kernel, signature)
    body.linkage = "private"
    body.attributes.add("alwaysinline")
    if kernel.inlined:
        function.attributes.add("alwaysinline")
    builder = ir.IRBuilder(function.append_basic_block())
    result, error = (builder.alloca(each.type.pointee) for each in body.args[:2])
    status = builder.call(body, [result, error, *function.args])
    failed = builder.icmp_signed("==", status, _FAILED)
    given = builder.insert_value(function.function_type.return_type(ir.Undefined), failed, 0)
    if signature.return_type != types.none:
        given = builder.insert_value(given, builder.load(result), 1)
    builder.ret(given)

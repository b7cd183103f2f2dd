"""Optimises all the kernels as one program, and emits its object file for a target."""

import re

from llvmlite import binding

from ..kernels.base.decorators import KERNELS
from .errors import BuildError
from .targets import Target
from .wide import both_widths

_EXACT = re.compile(
    r"ecsphys_grow$|"
    r"llvm\.(sqrt|fabs|floor|ceil|copysign|cttz|ctpop|prefetch|memmove|memset|memcpy)\."
)
"""What kernels may call outside themselves: only what gives the same bits on every platform."""

_EXPORTED = ("ecsphys_entries", "ecsphys_stamp")


def _check_exact(module: binding.ModuleRef) -> None:
    outside = [each.name for each in module.functions if each.is_declaration]
    inexact = [name for name in outside if not _EXACT.match(name)]
    inexact += re.findall(r"= (frem) ", str(module))[:1]
    if inexact:
        raise BuildError(
            f"a kernel uses {', '.join(inexact)}, which would come from the platform's own "
            "library; use kernels/base/elementary.py, and `%` only on integers"
        )


def _parts(module: binding.ModuleRef, target: Target) -> list[binding.ModuleRef]:
    """What one kernel's module becomes on a target."""
    for function in module.functions:
        kernel = None if function.is_declaration else KERNELS.get(function.name)
        if kernel and kernel.wide and target.triple.startswith("x86_64"):
            return both_widths(module, kernel.name)
    return [module]


def _attributes_for(name: str) -> list[str]:
    """Only the AVX2 copies, which are the hottest code, are worth their size.

    A kernel that takes only a struct does much in a call. Left whole, it shows in a profile.
    """
    if (kernel := KERNELS.get(name)) is None:
        # These are the copies for a processor with no AVX2, and the entries' wrappers.
        return ["optsize"] * (name.endswith(".narrow") or name.startswith("call."))
    if kernel.inlined or kernel.wide:
        return []
    kinds = [kind for each, kind in kernel.function.__annotations__.items() if each != "return"]
    is_stage = len(kinds) == 1 and kinds[0] not in (int, float)
    return ["noinline"] * is_stage + ["optsize"]


def _with_unwind_tables(module: binding.ModuleRef) -> binding.ModuleRef:
    """The x64 ABI of Windows requires unwind data for every function that calls another."""
    return binding.parse_assembly(re.sub(r"(?m)^(define .*) \{$", r"\1 uwtable {", str(module)))


def emit_object(bitcode: list[bytes], table: str, target: Target, *, quick: bool = False) -> bytes:
    """`table` is the IR of the entries' table. Nothing is contracted to a fused multiply-add.

    A `quick` build is optimised less, and gives the same bits.
    """
    level = 1 if quick else 3
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple(target.triple).create_target_machine(
        cpu=target.cpu, features=target.features, opt=level, reloc="pic", codemodel="small"
    )
    module = binding.parse_assembly(table)
    for each in bitcode:
        for part in _parts(binding.parse_bitcode(each), target):
            module.link_in(part)
    if target.system == "win32":
        module = _with_unwind_tables(module)
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    _check_exact(module)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in _EXPORTED:
            value.linkage = "internal"
    for function in module.functions:
        for attribute in (
            () if function.is_declaration else ("nounwind", *_attributes_for(function.name))
        ):
            function.add_function_attribute(attribute)
    module.verify()
    tuning = binding.create_pipeline_tuning_options(level)
    # Most loops run two or three times, so unrolling them only adds mispredictions.
    tuning.loop_unrolling = tuning.loop_vectorization = False
    tuning.slp_vectorization = True
    builder = binding.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))

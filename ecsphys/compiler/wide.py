"""Gives each `@wide` kernel a second copy, for the x86-64 processors that have AVX2."""

import re

from llvmlite import binding

# Not FMA, which would change the bits. glue/processor.c asks the processor for each of these.
_WIDE = '"target-features"="+avx2,+bmi,+bmi2,+popcnt" "tune-cpu"="x86-64-v3"'


def _copy(text: str, name: str, suffix: str, attributes: str) -> str:
    head = rf'(?m)^(define .*@)"?{re.escape(name)}"?(\(.*) \{{$'
    copy, count = re.subn(head, rf'\1"{name}.{suffix}"\2 noinline {attributes} {{', text)
    assert count == 1, name
    return copy


def both_widths(module: binding.ModuleRef, name: str) -> list[binding.ModuleRef]:
    """The two copies, and a function with the kernel's name that calls the chosen one."""
    function = module.get_function(name)
    given, arguments = next(function.global_value_type.elements), function.arguments
    passed = ", ".join(f"{each.type} %a{number}" for number, each in enumerate(arguments))
    chooser = f"""
@ecsphys_wide = external hidden global i8
declare {given} @"{name}.narrow"({passed})
declare {given} @"{name}.wide"({passed})
define {given} @"{name}"({passed}) alwaysinline {{
  %chosen = load i8, ptr @ecsphys_wide
  %is_wide = trunc i8 %chosen to i1
  br i1 %is_wide, label %wide, label %narrow
wide:
  %first = call {given} @"{name}.wide"({passed})
  ret {given} %first
narrow:
  %second = call {given} @"{name}.narrow"({passed})
  ret {given} %second
}}"""
    copies = _copy(str(module), name, "narrow", ""), _copy(str(module), name, "wide", _WIDE)
    return [binding.parse_assembly(text) for text in (*copies, chooser)]

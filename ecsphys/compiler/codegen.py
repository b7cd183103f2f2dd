"""Optimises all the kernels as one program, and emits its object file for a target."""

from llvmlite import binding

from .targets import Target

_EXPORTED = ("ecsphys_entries", "ecsphys_stamp")


def emit_object(bitcode: list[bytes], table: str, target: Target) -> bytes:
    """`table` is the IR of the entries' table. Nothing is contracted to a fused multiply-add."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple(target.triple).create_target_machine(
        cpu=target.cpu, features=target.features, opt=3, reloc="pic", codemodel="small"
    )
    module = binding.parse_assembly(table)
    for each in bitcode:
        module.link_in(binding.parse_bitcode(each))
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in _EXPORTED:
            value.linkage = "internal"
    module.verify()
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(3))
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))

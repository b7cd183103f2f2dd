"""What kernels are written in: vectors, structs, tables, tolerances and the decorators."""

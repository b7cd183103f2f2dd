"""The structs: one file for each owner of state, which names the one folder that may write it."""

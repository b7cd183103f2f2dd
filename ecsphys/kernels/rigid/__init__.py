"""The solver for bodies that rotate, and for all that touch them: soft contacts in substeps."""

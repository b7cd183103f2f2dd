"""The engine's figures as one line, for the window and for the terminal."""

from ecsphys import Physics


def readout(physics: Physics, step_seconds: float) -> str:
    """The latest step's counts, with a time that the caller has averaged over many steps."""
    stats = physics.stats
    return "   ".join(
        (
            f"{physics.config.grid} grid",
            f"bodies {stats.bodies:,}",
            f"pairs {stats.pairs:,}",
            f"contacts {stats.contacts:,}",
            f"grid entries {stats.grid_entries:,}",
            f"step {step_seconds * 1000:.2f} ms",
        )
    )

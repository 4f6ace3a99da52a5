"""How much a submission may use. `assignment.toml` can change each of these under `[limits]`."""

import msgspec


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    cpu_seconds: float = 2
    """For one call, or from one input to the next."""
    total_cpu_seconds: float = 60
    memory_mb: int = 256
    output_kb: int = 512
    """For one run."""
    disk_mb: int = 32
    threads: int = 128
    processes: int = 32
    """At one time, where a program may start others."""

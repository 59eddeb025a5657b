"""What a benchmark ran on."""

import os
import platform
import sys
from pathlib import Path
from typing import Any

import numpy as np

from bitlex.kernel import hamming

_ARM_PARTS = {
    "0xd03": "Cortex-A53",
    "0xd05": "Cortex-A55",
    "0xd08": "Cortex-A72",
    "0xd09": "Cortex-A73",
    "0xd0b": "Cortex-A76",
    "0xd0d": "Cortex-A77",
    "0xd41": "Cortex-A78",
    "0xd46": "Cortex-A510",
    "0xd47": "Cortex-A710",
}


def describe() -> dict[str, Any]:
    return {
        "cpu": cpu_name(_read("/proc/cpuinfo")) or platform.processor() or None,
        "machine": platform.machine(),
        "cores": os.cpu_count(),
        "threads": 1,  # bitlex answers on the caller's thread
        "governor": _read("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor").strip() or None,
        "kernel": hamming.active(),
        "python": platform.python_version(),
        "numpy": np.__version__,
    }


def cpu_name(cpuinfo: str) -> str:
    """x86 names itself. ARM gives a part number for each core, and a phone has several kinds."""
    parts = [_ARM_PARTS.get(part, f"ARM part {part}") for part in _values(cpuinfo, "CPU part")]
    return " + ".join(dict.fromkeys(parts or _values(cpuinfo, "model name")))


def peak_memory() -> int | None:
    """Returns the most bytes that this process has had in memory."""
    return _memory("VmHWM")


def resident_memory() -> int | None:
    """Returns the bytes that this process has in memory. macOS tells only its peak."""
    return _memory("VmRSS")


def _memory(key: str) -> int | None:
    if kilobytes := _values(_read("/proc/self/status"), key):
        return 1024 * int(kilobytes[0].split()[0])
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return None


def _values(text: str, key: str) -> list[str]:
    fields = (line.partition(":") for line in text.splitlines())
    return [value.strip() for name, _, value in fields if name.strip() == key]


def _read(path: str) -> str:
    try:
        return Path(path).read_text("utf-8", "replace")
    except OSError:  # another system, or Android's sandbox
        return ""

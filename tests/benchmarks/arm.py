"""llvm-mca's estimate of cycles per 256-bit code: the NEON kernel's loop beside a naive one.

Exits with status 1 if the kernel misses its target on any core.
"""

import re
import subprocess
import sys

from tests.benchmarks.markdown import heading, row
from tests.needs import ROOT

TARGET = 0.6
ITERATIONS = 200
CORES = ["cortex-a53", "cortex-a55", "cortex-a76"]
COMPILERS = {
    "clang 19, Android": ["clang-19", "--target=aarch64-linux-android24", "-nostdlibinc"],
    "gcc, Linux": ["aarch64-linux-gnu-gcc"],
}


def scan_loop(compiler, source, codes):
    """The shortest loop of the compiled `scan` that counts the bits of so many 256-bit codes."""
    command = [*compiler, "-O3", "-ffreestanding", "-fPIC", "-S", "-o", "-", source]
    assembly = re.sub(r"\s*//.*", "", subprocess.check_output(command, text=True))
    lines = assembly[assembly.index("\nscan:") : assembly.index(".size\tscan")].splitlines()
    labels, loops = {}, []
    for at, line in enumerate(lines):
        if line.endswith(":"):
            labels[line[:-1]] = at
        elif line.strip() and line.split()[-1] in labels:  # a jump backwards
            loops.append(lines[labels[line.split()[-1]] : at + 1])
    # Each `cnt` takes 128 bits.
    return min((loop for loop in loops if "".join(loop).count("\tcnt\t") == 2 * codes), key=len)


def cycles(loop, core):
    command = ["llvm-mca-19", "-mtriple=aarch64", f"-mcpu={core}", f"-iterations={ITERATIONS}"]
    report = subprocess.check_output(command, input="\n".join(loop), text=True)
    return int(re.search(r"Total Cycles:\s+(\d+)", report)[1]) / ITERATIONS


def main():
    heading("Compiler", "Core", "Naive loop", "bitlex", "Ratio")
    worst = 0
    for name, compiler in COMPILERS.items():
        naive_loop = scan_loop(compiler, ROOT / "tests/arm/naive.c", 1)
        kernel_loop = scan_loop(compiler, ROOT / "device/bitlex/kernel/hamming_neon.c", 16)
        for core in CORES:
            naive, kernel = cycles(naive_loop, core), cycles(kernel_loop, core) / 16
            worst = max(worst, kernel / naive)
            row(name, core, f"{naive:.1f}", f"{kernel:.1f}", f"{kernel / naive:.2f}")
    if worst > TARGET:
        sys.exit(f"expected ratios of at most {TARGET}, found {worst:.2f}")


if __name__ == "__main__":
    main()

"""llvm-mca's estimates on ARM: the Hamming kernel beside a naive loop, and the matrix kernels.

Exits with status 1 if the Hamming kernel misses its target on any core.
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
    "clang": ["clang-19", "--target=aarch64-linux-android24", "-nostdlibinc"],
    "gcc": ["aarch64-linux-gnu-gcc"],
}


def loops_of(compiler, source, function):
    """Compiles a function, and returns the lines of each of its loops."""
    command = [*compiler, "-O3", "-ffreestanding", "-fPIC", "-S", "-o", "-", source]
    assembly = re.sub(r"\s*//.*", "", subprocess.check_output(command, text=True))
    start, end = assembly.index(f"\n{function}:"), assembly.index(f".size\t{function}")
    lines, labels, loops = assembly[start:end].splitlines(), {}, []
    for at, line in enumerate(lines):
        if line.endswith(":"):
            labels[line[:-1]] = at
        elif line.strip() and line.split()[-1] in labels:  # a jump backwards
            loops.append(lines[labels[line.split()[-1]] : at + 1])
    return loops


def scan_loop(compiler, source, codes):
    """Finds the shortest loop of `scan` that counts the bits of so many 256-bit codes."""
    loops = loops_of(compiler, source, "scan")
    # Each `cnt` takes 128 bits.
    return min((loop for loop in loops if "".join(loop).count("\tcnt\t") == 2 * codes), key=len)


def products(loop):
    """Counts a loop's products of a 16-bit input and a weight. `sdot` takes 16 half-inputs."""
    return 4 * "".join(loop).count("\tsmlal") + 8 * "".join(loop).count("\tsdot")


def tile_loop(compiler, kernel):
    """Finds the inner loop of a matrix kernel's largest tile."""
    loops = loops_of(compiler, ROOT / f"device/bitlex/kernel/dense_{kernel}.c", "multiply")
    inner = (loop for loop in loops if not any(line.endswith(":") for line in loop[1:]))
    return max(inner, key=products)


def cycles(loop, core):
    command = ["llvm-mca-19", "-mtriple=aarch64", f"-mcpu={core}", f"-iterations={ITERATIONS}"]
    report = subprocess.check_output(command, input="\n".join(loop), text=True)
    return int(re.search(r"Total Cycles:\s+(\d+)", report)[1]) / ITERATIONS


def main():
    heading("Compiler", "Core", "Naive loop", "bitlex", "Ratio", "`neon`", "`dotprod`")
    worst = 0
    for name, compiler in COMPILERS.items():
        naive_loop = scan_loop(compiler, ROOT / "tests/arm/naive.c", 1)
        kernel_loop = scan_loop(compiler, ROOT / "device/bitlex/kernel/hamming_neon.c", 16)
        tiles = [tile_loop(compiler, kernel) for kernel in ("neon", "dotprod")]
        for core in CORES:
            naive, kernel = cycles(naive_loop, core), cycles(kernel_loop, core) / 16
            worst = max(worst, kernel / naive)
            has_dotprod = core != "cortex-a53"
            rates = [f"{products(t) / cycles(t, core):.1f}" for t in tiles[: 1 + has_dotprod]]
            hamming = f"{naive:.1f}", f"{kernel:.1f}", f"{kernel / naive:.2f}"
            row(name, core, *hamming, *[*rates, ""][:2])
    if worst > TARGET:
        sys.exit(f"expected ratios of at most {TARGET}, found {worst:.2f}")


if __name__ == "__main__":
    main()

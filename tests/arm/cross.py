"""The kernels as other CPUs and compilers build them. Slow, so only `.ci/arm` names this file."""

import subprocess

import pytest

from tests.arm.cases import AVX512, DENSE_DRIVER, DRIVER, KERNEL, check_driver, kernels_of
from tests.needs import program

STRICT = ["-O3", "-Wall", "-Wextra", "-Werror"]
A53, A7 = ["qemu-aarch64", "-cpu", "cortex-a53"], ["qemu-arm", "-cpu", "cortex-a7"]
CLANG_ARMV7 = ["clang-19", "--target=armv7a-linux-gnueabihf", "-fuse-ld=lld"]
# clang's aarch64 build is the Android library, which runs the device tests.
BUILDS = {
    "aarch64-gcc": (["aarch64-linux-gnu-gcc"], A53, ["neon", "plain"]),
    "armv7-clang": ([*CLANG_ARMV7, "-mfpu=neon"], A7, ["neon", "plain"]),
    "armv7-gcc": (["arm-linux-gnueabihf-gcc", "-mfpu=neon"], A7, ["neon", "plain"]),
    "armv7-gcc-no-neon": (["arm-linux-gnueabihf-gcc"], A7, ["plain"]),
}


def run(name, *arguments):
    return subprocess.check_output([program(name), *arguments], text=True)


@pytest.mark.parametrize("build", BUILDS)
def test_arm_kernels_agree_with_the_reference(build, tmp_path):
    compiler, emulator, kernels = BUILDS[build]
    run(*compiler, *STRICT, "-static", *DRIVER, "-o", tmp_path / "driver")
    command = [program(emulator[0]), *emulator[1:], tmp_path / "driver"]
    assert kernels_of(command) == kernels
    check_driver(command, kernels[0])
    run(*compiler, *STRICT, "-static", *DENSE_DRIVER, "-o", tmp_path / "driver")
    assert kernels_of(command) == kernels  # this driver checks each as it names it


@pytest.mark.parametrize(
    "compiler",
    [["aarch64-linux-gnu-gcc"], ["clang-19", "--target=aarch64-linux-gnu", "-fuse-ld=lld"]],
    ids=["gcc", "clang"],
)
def test_the_dot_product_is_exact_and_offered_only_where_the_cpu_has_it(compiler, tmp_path):
    run(*compiler, *STRICT, "-static", *DENSE_DRIVER, "-o", tmp_path / "driver")
    for cpu, kernels in {"cortex-a53": [], "cortex-a76": ["dotprod"]}.items():
        command = [program("qemu-aarch64"), "-cpu", cpu, tmp_path / "driver"]
        assert kernels_of(command) == [*kernels, "neon", "plain"]


def test_an_x86_cpu_is_offered_only_the_kernels_it_can_run(tmp_path):
    driver = tmp_path / "driver"
    run("clang-19", *STRICT, *DRIVER, *AVX512, "-o", driver)
    run("clang-19", *STRICT, *DENSE_DRIVER, *AVX512, "-o", tmp_path / "dense")
    for cpu, kernels in {
        "qemu64": ["plain"],
        "SandyBridge": ["plain"],
        "Haswell,-xsave": ["plain"],  # AVX2, but nothing saves its registers
        "Haswell": ["avx2", "plain"],
    }.items():
        command = [program("qemu-x86_64"), "-cpu", cpu, driver]
        assert kernels_of(command) == kernels
        assert kernels_of([*command[:-1], tmp_path / "dense"]) == kernels
        check_driver(command, kernels[0])


@pytest.mark.parametrize("target", ["arm64-apple-macos11", "x86_64-pc-windows-msvc"])
def test_the_library_compiles_for_other_systems(target, tmp_path):
    # For the second target clang speaks Microsoft's dialect, and hides that it knows GNU C.
    for source in KERNEL.glob("*.c"):
        flags = [f"--target={target}", *STRICT, "-ffreestanding", "-nostdlibinc", "-c"]
        run("clang-19", *flags, source, "-o", tmp_path / "object")

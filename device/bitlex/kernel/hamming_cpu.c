/* Which Hamming kernels this CPU runs. */
#include "hamming.h"

#ifdef HAMMING_X86
#include <cpuid.h>

/* The register sets that the operating system saves between threads. An instruction is usable
   only if the CPU has it and its registers are saved. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

static size_t vector_kernels(const Kernel **kernels) {
    unsigned a, b, c, d, saved, needed = bit_OSXSAVE | bit_AVX | bit_POPCNT;
    size_t count = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & needed) != needed) return 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & SAVES_YMM) != SAVES_YMM) return 0;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2)) return 0;
    unsigned wide = bit_AVX512F | bit_AVX512BW;
    if ((saved & SAVES_ZMM) == SAVES_ZMM && (b & wide) == wide && c & bit_AVX512VPOPCNTDQ)
        kernels[count++] = &hamming_avx512;
    kernels[count++] = &hamming_avx2;
    return count;
}
#elif defined(HAMMING_NEON)
/* Every aarch64 CPU has NEON, and an armv7 build with -mfpu=neon already depends on it. */
static size_t vector_kernels(const Kernel **kernels) {
    kernels[0] = &hamming_neon;
    return 1;
}
#else
static size_t vector_kernels(const Kernel **kernels) {
    (void)kernels;
    return 0;
}
#endif

/* Writes up to three kernels, fastest first, and returns how many. */
EXPORT size_t hamming_kernels(const Kernel **kernels) {
    size_t count = vector_kernels(kernels);
    kernels[count] = &hamming_plain;
    return count + 1;
}

EXPORT const char *hamming_kernel_name(const Kernel *kernel) { return kernel->name; }

#ifdef _WIN32
/* setuptools tells the linker to export this. The library is opened by ctypes, never imported. */
EXPORT void *PyInit__native(void) { return NULL; }
#endif

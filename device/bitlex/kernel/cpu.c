/* Which kernels this CPU runs. Each kind of kernel asks for the instructions that it needs. */
#include "dense.h"
#include "hamming.h"

#ifdef VECTOR_X86
#include <cpuid.h>

enum { AVX2 = 1, AVX512 = 2, VPOPCNTDQ = 4, VNNI = 8 };

/* The register sets that the operating system saves between threads. An instruction is usable
   only if the CPU has it and its registers are saved. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

static unsigned x86_features(void) {
    unsigned a, b, c, d, saved, needed = bit_OSXSAVE | bit_AVX | bit_POPCNT;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & needed) != needed) return 0;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & SAVES_YMM) != SAVES_YMM) return 0;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2)) return 0;
    unsigned wide = bit_AVX512F | bit_AVX512BW;
    if ((saved & SAVES_ZMM) != SAVES_ZMM || (b & wide) != wide) return AVX2;
    return AVX2 | AVX512 | (c & bit_AVX512VPOPCNTDQ ? VPOPCNTDQ : 0) |
           (c & bit_AVX512VNNI ? VNNI : 0);
}
#endif

/* Writes up to three kernels, fastest first, and returns how many. */
EXPORT size_t hamming_kernels(const Kernel **kernels) {
    size_t count = 0;
#if defined(VECTOR_X86)
    unsigned features = x86_features();
    if (features & VPOPCNTDQ) kernels[count++] = &hamming_avx512;
    if (features & AVX2) kernels[count++] = &hamming_avx2;
#elif defined(VECTOR_NEON)
    /* Every aarch64 CPU has NEON, and an armv7 build with -mfpu=neon already depends on it. */
    kernels[count++] = &hamming_neon;
#endif
    kernels[count] = &hamming_plain;
    return count + 1;
}

/* Likewise, up to four. `hwcap` is Linux's AT_HWCAP, or 0: on ARM only the system can say what the
   CPU has, and this library cannot ask it. */
EXPORT size_t dense_kernels(const Dense **kernels, size_t hwcap) {
    size_t count = 0;
    (void)hwcap;
#if defined(VECTOR_X86)
    unsigned features = x86_features();
    if (features & VNNI) kernels[count++] = &dense_vnni;
    if (features & AVX512) kernels[count++] = &dense_avx512;
    if (features & AVX2) kernels[count++] = &dense_avx2;
#elif defined(VECTOR_NEON)
#if defined(DENSE_DOTPROD) && defined(__ARM_FEATURE_DOTPROD)
    kernels[count++] = &dense_dotprod;
#elif defined(DENSE_DOTPROD)
    if (hwcap & 1 << 20) kernels[count++] = &dense_dotprod; /* HWCAP_ASIMDDP */
#endif
    kernels[count++] = &dense_neon;
#endif
    kernels[count] = &dense_plain;
    return count + 1;
}

EXPORT const char *hamming_kernel_name(const Kernel *kernel) { return kernel->name; }

EXPORT const char *dense_kernel_name(const Dense *dense) { return dense->name; }

#ifdef _WIN32
/* setuptools tells the linker to export this. The library is opened by ctypes, never imported. */
EXPORT void *PyInit__native(void) { return NULL; }
#endif

/* Shared by the kernels. They are freestanding: no libc, no Python.h, no allocation. */
#ifndef BITLEX_KERNEL_H
#define BITLEX_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

/* The vector kernels use GNU C. MinGW is left out because it misaligns spilled AVX registers. */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
#define VECTOR_X86
#elif defined(__GNUC__) && defined(__ARM_NEON)
#define VECTOR_NEON
#endif

#ifdef __GNUC__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16") /* lets a small array live in registers */
#elif defined(_MSC_VER)
#define ALWAYS_INLINE static __forceinline
#define UNROLLED
#else
#define ALWAYS_INLINE static inline
#define UNROLLED
#endif

/* Compiles a function, and all that it calls, once more for CPUs with AVX2. */
#if defined(__GNUC__) && defined(__x86_64__)
#define WIDE __attribute__((target("avx2"), flatten))
#else
#define WIDE
#endif

/* MSVC knows the C99 keyword only under /std:c11, which setuptools does not pass. */
#if defined(_MSC_VER) && !defined(__STDC_VERSION__)
#define restrict __restrict
#endif

#endif

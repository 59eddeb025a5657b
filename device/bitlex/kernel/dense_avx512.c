/* The matrix product on AVX-512. dense_vnni.c compiles it once more, with VNNI defined. */
#include "dense.h"

#ifdef VECTOR_X86
#ifndef TARGET /* the tests supply the instructions in software, for CPUs without them */
#include <immintrin.h>
#ifdef VNNI
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni")))
#else
#define TARGET __attribute__((target("avx512f,avx512bw")))
#endif
#endif

enum { ROWS = 4, LANES = 32 };
typedef __m512i Inputs, Weights;
typedef int32_t Sums __attribute__((vector_size(64))); /* GCC would copy an __m512i each step */

ALWAYS_INLINE TARGET Inputs load_inputs(const int16_t *inputs) {
    return _mm512_loadu_si512(inputs);
}

ALWAYS_INLINE TARGET Weights load_weights(const int8_t *weights) {
    return _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)weights));
}

ALWAYS_INLINE TARGET Sums multiply_add(Sums sums, Inputs x, Weights w) {
#ifdef VNNI
    return (Sums)_mm512_dpwssd_epi32((__m512i)sums, x, w);
#else
    return sums + (Sums)_mm512_madd_epi16(x, w);
#endif
}

ALWAYS_INLINE TARGET __m512i add_pairs(__m512i a, __m512i b) {
    return _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
}

ALWAYS_INLINE TARGET void store_sums(int32_t *out, const Sums s[TILE]) {
    __m512i a = add_pairs((__m512i)s[0], (__m512i)s[1]);
    __m512i b = add_pairs((__m512i)s[2], (__m512i)s[3]);
    __m512i all = _mm512_add_epi32(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
    __m256i half = _mm256_add_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64(all, 1));
    __m128i total = _mm_add_epi32(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    _mm_storeu_si128((__m128i *)out, total);
}

#include "dense_tile.h"

#ifdef VNNI
const Dense dense_vnni = {"vnni", 1, multiply};
#else
const Dense dense_avx512 = {"avx512", 1, multiply};
#endif
#endif

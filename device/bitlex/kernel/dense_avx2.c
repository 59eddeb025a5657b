/* The matrix product on AVX2. */
#include "dense.h"

#ifdef VECTOR_X86
#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
enum { ROWS = 3, LANES = 16 };
typedef __m256i Inputs, Weights;
typedef int32_t Sums __attribute__((vector_size(32))); /* GCC would copy an __m256i each step */

ALWAYS_INLINE TARGET Inputs load_inputs(const int16_t *inputs) {
    return _mm256_loadu_si256((const __m256i *)inputs);
}

ALWAYS_INLINE TARGET Weights load_weights(const int8_t *weights) {
    return _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)weights));
}

ALWAYS_INLINE TARGET Sums multiply_add(Sums sums, Inputs x, Weights w) {
    return sums + (Sums)_mm256_madd_epi16(x, w);
}

ALWAYS_INLINE TARGET void store_sums(int32_t *out, const Sums s[TILE]) {
    __m256i all = _mm256_hadd_epi32(_mm256_hadd_epi32((__m256i)s[0], (__m256i)s[1]),
                                    _mm256_hadd_epi32((__m256i)s[2], (__m256i)s[3]));
    __m128i total = _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
    _mm_storeu_si128((__m128i *)out, total);
}

#include "dense_tile.h"

const Dense dense_avx2 = {"avx2", 1, multiply};
#endif

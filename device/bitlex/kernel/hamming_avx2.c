/* The Hamming kernel for AVX2, which counts bits by looking up each half of a byte. */
#include "hamming.h"

#ifdef HAMMING_X86
#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))

typedef uint64_t Plane __attribute__((vector_size(32), may_alias));
typedef __m256i Eight; /* int32 */

ALWAYS_INLINE TARGET __m256i load(const uint8_t *bytes) {
    return _mm256_loadu_si256((const __m256i *)bytes);
}

/* The ones in each 64-bit word. The instruction that sums eight bytes takes their differences
   from eight others, so looking up 4 + ones and 4 - ones saves adding the two halves first. */
ALWAYS_INLINE TARGET __m256i word_ones(__m256i x) {
    __m256i plus = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(4, 5, 5, 6, 5, 6, 6, 7, 5, 6, 6, 7, 6, 7, 7, 8));
    __m256i minus = _mm256_sub_epi8(_mm256_set1_epi8(8), plus), half = _mm256_set1_epi8(15);
    return _mm256_sad_epu8(_mm256_shuffle_epi8(plus, x & half),
                           _mm256_shuffle_epi8(minus, _mm256_srli_epi16(x, 4) & half));
}

/* One code's distance, in four parts. */
ALWAYS_INLINE TARGET __m256i parts(const uint8_t *code, size_t width, const uint8_t *query) {
    __m256i sums = _mm256_setzero_si256();
    size_t at = 0;
    for (; at + 32 <= width; at += 32) sums += word_ones(load(code + at) ^ load(query + at));
    if (at < width)
        sums += word_ones((load(code + at) ^ load(query + at)) & load(leading_bytes(width - at)));
    return sums;
}

/* int32 [a0+a1 b0+b1 c0+c1 d0+d1 | a2+a3 b2+b3 c2+c3 d2+d3] */
ALWAYS_INLINE TARGET __m256i pair_sums(__m256i a, __m256i b, __m256i c, __m256i d) {
    __m256i packed = _mm256_packus_epi32(_mm256_packus_epi32(a, b), _mm256_packus_epi32(c, d));
    return _mm256_madd_epi16(packed, _mm256_set1_epi16(1));
}

ALWAYS_INLINE TARGET __m256i four(const uint8_t *codes, size_t width, const uint8_t *query) {
    return pair_sums(parts(codes, width, query), parts(codes + width, width, query),
                     parts(codes + 2 * width, width, query), parts(codes + 3 * width, width, query));
}

ALWAYS_INLINE TARGET Eight eight(const uint8_t *codes, size_t width, const uint8_t *query) {
    if (width == 8) {
        __m256i q = _mm256_set1_epi64x((int64_t)load_word(query));
        __m256i sums = _mm256_packus_epi32(word_ones(load(codes) ^ q), word_ones(load(codes + 32) ^ q));
        return _mm256_permute4x64_epi64(sums, _MM_SHUFFLE(3, 1, 2, 0));
    }
    if (width == 16) {
        __m256i q = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)query));
        __m256i sums = pair_sums(word_ones(load(codes) ^ q), word_ones(load(codes + 32) ^ q),
                                 word_ones(load(codes + 64) ^ q), word_ones(load(codes + 96) ^ q));
        return _mm256_permutevar8x32_epi32(sums, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    }
    __m256i a = four(codes, width, query), b = four(codes + 4 * width, width, query);
    return _mm256_add_epi32(_mm256_blend_epi32(a, b, 0xf0), _mm256_permute2x128_si256(a, b, 0x21));
}

ALWAYS_INLINE TARGET void store_eight(Eight sums, int32_t *distances) {
    _mm256_storeu_si256((__m256i *)distances, sums);
}

ALWAYS_INLINE TARGET int any_below(Eight a, Eight b, uint32_t limit) {
    __m256i below = _mm256_cmpgt_epi32(_mm256_set1_epi32((int32_t)limit), _mm256_min_epi32(a, b));
    return _mm256_movemask_epi8(below) != 0;
}

#include "hamming_scan.h"
#include "hamming_slice.h"

const Kernel hamming_avx2 = {"avx2", measure, scan, LANES, 10, slice, mark};
#endif

/* The Hamming kernel for AVX-512 with VPOPCNTDQ, which counts the bits of eight words at once. */
#include "hamming.h"

#ifdef VECTOR_X86
#ifndef TARGET /* the tests supply the instructions in software, for CPUs without them */
#include <immintrin.h>
#define TARGET __attribute__((target("avx512f,avx512vpopcntdq")))
#endif

typedef uint64_t Plane __attribute__((vector_size(64), may_alias));

ALWAYS_INLINE TARGET __m512i load(const uint8_t *bytes) { return _mm512_loadu_si512(bytes); }

ALWAYS_INLINE TARGET __m512i differing(const uint8_t *bytes, __m512i query) {
    return _mm512_popcnt_epi64(load(bytes) ^ query);
}

/* [a0+a1 a2+a3 a4+a5 a6+a7 b0+b1 b2+b3 b4+b5 b6+b7] */
ALWAYS_INLINE TARGET __m512i fold(__m512i a, __m512i b) {
    return _mm512_permutex2var_epi64(a, _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0), b) +
           _mm512_permutex2var_epi64(a, _mm512_set_epi64(15, 13, 11, 9, 7, 5, 3, 1), b);
}

/* The distances of eight codes, as int64. */
ALWAYS_INLINE TARGET __m512i eight(const uint8_t *codes, size_t width, const uint8_t *query) {
    if (width == 8 || width == 16 || width == 32) {
        /* Several codes fit in a vector, so the query is repeated to fill one. */
        __m512i word = _mm512_set_epi64(7, 6, 5, 4, 3, 2, 1, 0) & _mm512_set1_epi64(width / 8 - 1);
        __m512i q = _mm512_permutexvar_epi64(word, load(query));
        if (width == 8) return differing(codes, q);
        __m512i first = fold(differing(codes, q), differing(codes + 64, q));
        if (width == 16) return first;
        return fold(first, fold(differing(codes + 128, q), differing(codes + 192, q)));
    }
    __m512i parts[8];
    UNROLLED for (size_t i = 0; i < 8; i++) parts[i] = _mm512_setzero_si512();
    for (size_t at = 0; at < width; at += 64) {
        __m512i q = load(query + at), mask = load(leading_bytes(width - at));
        UNROLLED for (size_t i = 0; i < 8; i++)
            parts[i] += _mm512_popcnt_epi64((load(codes + i * width + at) ^ q) & mask);
    }
    return fold(fold(fold(parts[0], parts[1]), fold(parts[2], parts[3])),
                fold(fold(parts[4], parts[5]), fold(parts[6], parts[7])));
}

ALWAYS_INLINE TARGET void measure_eight(const uint8_t *codes, size_t width, const uint8_t *query,
                                        int32_t *distances) {
    __m512i sums = eight(codes, width, query);
    __m512i low_halves = _mm512_set_epi32(0, 0, 0, 0, 0, 0, 0, 0, 14, 12, 10, 8, 6, 4, 2, 0);
    __m256i narrow = _mm512_castsi512_si256(_mm512_permutexvar_epi32(low_halves, sums));
    _mm256_storeu_si256((__m256i *)distances, narrow);
}

ALWAYS_INLINE TARGET int any_nearer(const uint8_t *codes, size_t width, const uint8_t *query,
                                    uint32_t limit) {
    __m512i a = eight(codes, width, query), b = eight(codes + 8 * width, width, query);
    return _mm512_cmpgt_epi64_mask(_mm512_set1_epi64(limit), _mm512_min_epi64(a, b)) != 0;
}

#include "hamming_scan.h"
#include "hamming_slice.h"

const Kernel hamming_avx512 = {"avx512", measure, scan, LANES, 16, slice, mark};
#endif

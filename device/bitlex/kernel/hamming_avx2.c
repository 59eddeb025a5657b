/* The Hamming kernel for AVX2, which counts bits by looking up each half of a byte. */
#include "hamming.h"

#ifdef VECTOR_X86
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,popcnt")))

typedef uint64_t Plane __attribute__((vector_size(32), may_alias));

ALWAYS_INLINE TARGET __m256i load(const uint8_t *bytes) {
    return _mm256_loadu_si256((const __m256i *)bytes);
}

/* The ones in each 64-bit word. The instruction that sums eight bytes takes their differences
   from eight others, so looking up 4 + ones and 4 - ones makes it add the two halves too. */
ALWAYS_INLINE TARGET __m256i ones(__m256i x) {
    __m256i plus = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(4, 5, 5, 6, 5, 6, 6, 7, 5, 6, 6, 7, 6, 7, 7, 8));
    __m256i minus = _mm256_sub_epi8(_mm256_set1_epi8(8), plus), half = _mm256_set1_epi8(15);
    return _mm256_sad_epu8(_mm256_shuffle_epi8(plus, x & half),
                           _mm256_shuffle_epi8(minus, _mm256_srli_epi16(x, 4) & half));
}

/* int16 [a0 a1 b0 b1 c0 c1 d0 d1 | a2 a3 b2 b3 c2 c3 d2 d3] from int64 a, b, c and d */
ALWAYS_INLINE TARGET __m256i pack(__m256i a, __m256i b, __m256i c, __m256i d) {
    return _mm256_packus_epi32(_mm256_packus_epi32(a, b), _mm256_packus_epi32(c, d));
}

/* The differing bits in each word of 128 bytes, packed. */
ALWAYS_INLINE TARGET __m256i differing(const uint8_t *bytes, __m256i query) {
    return pack(ones(load(bytes) ^ query), ones(load(bytes + 32) ^ query),
                ones(load(bytes + 64) ^ query), ones(load(bytes + 96) ^ query));
}

ALWAYS_INLINE TARGET __m256i add_pairs(__m256i packed) {
    return _mm256_madd_epi16(packed, _mm256_set1_epi16(1));
}

/* [a.low + a.high | b.low + b.high] */
ALWAYS_INLINE TARGET __m256i add_halves(__m256i a, __m256i b) {
    return _mm256_add_epi32(_mm256_blend_epi32(a, b, 0xf0), _mm256_permute2x128_si256(a, b, 0x21));
}

/* The distances of eight codes, as int32. */
ALWAYS_INLINE TARGET __m256i eight(const uint8_t *codes, size_t width, const uint8_t *query) {
    if (width == 8) {
        __m256i q = _mm256_set1_epi64x((int64_t)load_word(query));
        __m256i sums = _mm256_packus_epi32(ones(load(codes) ^ q), ones(load(codes + 32) ^ q));
        return _mm256_permute4x64_epi64(sums, _MM_SHUFFLE(3, 1, 2, 0));
    }
    if (width == 16) {
        __m256i q = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)query));
        __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        return _mm256_permutevar8x32_epi32(add_pairs(differing(codes, q)), order);
    }
    __m256i parts[8];
    UNROLLED for (size_t i = 0; i < 8; i++) parts[i] = _mm256_setzero_si256();
    for (size_t at = 0; at < width; at += 32) {
        __m256i q = load(query + at), mask = load(leading_bytes(width - at));
        UNROLLED for (size_t i = 0; i < 8; i++)
            parts[i] += ones((load(codes + i * width + at) ^ q) & mask);
    }
    return add_halves(add_pairs(pack(parts[0], parts[1], parts[2], parts[3])),
                      add_pairs(pack(parts[4], parts[5], parts[6], parts[7])));
}

ALWAYS_INLINE TARGET void measure_eight(const uint8_t *codes, size_t width, const uint8_t *query,
                                        int32_t *distances) {
    _mm256_storeu_si256((__m256i *)distances, eight(codes, width, query));
}

/* As `add_pairs` for two vectors of numbers below 256, into one of int16. */
ALWAYS_INLINE TARGET __m256i add_small_pairs(__m256i a, __m256i b) {
    return _mm256_maddubs_epi16(_mm256_packus_epi16(a, b), _mm256_set1_epi8(1));
}

ALWAYS_INLINE TARGET uint64_t scalar_distance(const uint8_t *code, const uint8_t *query) {
    uint64_t sum = 0;
    UNROLLED for (size_t at = 0; at < 32; at += 8) {
        sum += (uint64_t)_mm_popcnt_u64(load_word(code + at) ^ load_word(query + at));
        __asm__("" : "+r"(sum)); /* or clang would move this to the vector units */
    }
    return sum;
}

/* At 256 bits the vector units are slower than the cache, so the integer units take a quarter of
   the codes. The two kinds of work overlap best when they alternate. */
ALWAYS_INLINE TARGET int any_nearer_256(const uint8_t *codes, const uint8_t *query,
                                        uint32_t limit) {
    __m256i q = load(query), packed[3];
    UNROLLED for (size_t i = 0; i < 3; i++, codes += 160) {
        if (scalar_distance(codes, query) < limit) return 1;
        packed[i] = differing(codes + 32, q);
        __asm__ volatile("" : "+x"(packed[i])); /* keeps that order */
    }
    if (scalar_distance(codes, query) < limit) return 1;
    __m256i sums = add_halves(add_small_pairs(packed[0], packed[1]),
                              add_small_pairs(packed[2], packed[2]));
    return _mm256_movemask_epi8(_mm256_cmpgt_epi16(_mm256_set1_epi16((int16_t)limit), sums)) != 0;
}

ALWAYS_INLINE TARGET int any_nearer(const uint8_t *codes, size_t width, const uint8_t *query,
                                    uint32_t limit) {
    if (width == 32) return any_nearer_256(codes, query, limit);
    __m256i a = eight(codes, width, query), b = eight(codes + 8 * width, width, query);
    __m256i below = _mm256_cmpgt_epi32(_mm256_set1_epi32((int32_t)limit), _mm256_min_epi32(a, b));
    return _mm256_movemask_epi8(below) != 0;
}

#include "hamming_scan.h"
#include "hamming_slice.h"

const Kernel hamming_avx2 = {"avx2", measure, scan, LANES, 8, slice, mark};
#endif

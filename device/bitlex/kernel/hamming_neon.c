/* The Hamming kernel for NEON, on aarch64 and armv7.

   Summing one code's bytes and moving the sum to an integer register are slow, above all on the
   in-order cores. So neighbouring codes are folded together pair by pair, and one test serves
   sixteen of them. */
#include "hamming.h"

#ifdef VECTOR_NEON
#include <arm_neon.h>

#define TARGET

typedef uint64_t Plane __attribute__((vector_size(16), may_alias));

/* [a0+a1 a2+a3 ... b0+b1 b2+b3 ...] */
ALWAYS_INLINE uint8x16_t fold(uint8x16_t a, uint8x16_t b) {
#ifdef __aarch64__
    return vpaddq_u8(a, b);
#else
    return vcombine_u8(vpadd_u8(vget_low_u8(a), vget_high_u8(a)),
                       vpadd_u8(vget_low_u8(b), vget_high_u8(b)));
#endif
}

ALWAYS_INLINE uint16x8_t fold_wide(uint16x8_t a, uint16x8_t b) {
#ifdef __aarch64__
    return vpaddq_u16(a, b);
#else
    return vcombine_u16(vpadd_u16(vget_low_u16(a), vget_high_u16(a)),
                        vpadd_u16(vget_low_u16(b), vget_high_u16(b)));
#endif
}

ALWAYS_INLINE uint8x16_t differing(const uint8_t *bytes, uint8x16_t query) {
    return vcntq_u8(veorq_u8(vld1q_u8(bytes), query));
}

/* The distance of a code of 16, 32 or 64 bytes, in sixteen parts of at most 32. */
ALWAYS_INLINE uint8x16_t parts(const uint8_t *code, size_t width, const uint8_t *query) {
    uint8x16_t sums = differing(code, vld1q_u8(query));
    for (size_t at = 16; at < width; at += 16)
        sums = vaddq_u8(sums, differing(code + at, vld1q_u8(query + at)));
    return sums;
}

ALWAYS_INLINE uint8x16_t four(const uint8_t *codes, size_t width, const uint8_t *query) {
    uint8x16_t a = parts(codes, width, query), b = parts(codes + width, width, query);
    uint8x16_t c = parts(codes + 2 * width, width, query);
    return fold(fold(a, b), fold(c, parts(codes + 3 * width, width, query)));
}

ALWAYS_INLINE uint16x8_t eight_of_any(const uint8_t *codes, size_t width, const uint8_t *query) {
    uint16x8_t sums[8];
    UNROLLED for (size_t i = 0; i < 8; i++) sums[i] = vdupq_n_u16(0);
    for (size_t at = 0; at < width; at += 16) {
        uint8x16_t q = vld1q_u8(query + at), mask = vld1q_u8(leading_bytes(width - at));
        UNROLLED for (size_t i = 0; i < 8; i++)
            sums[i] = vpadalq_u8(sums[i], vandq_u8(differing(codes + i * width + at, q), mask));
    }
    return fold_wide(fold_wide(fold_wide(sums[0], sums[1]), fold_wide(sums[2], sums[3])),
                     fold_wide(fold_wide(sums[4], sums[5]), fold_wide(sums[6], sums[7])));
}

/* The distances of eight codes. */
ALWAYS_INLINE uint16x8_t eight(const uint8_t *codes, size_t width, const uint8_t *query) {
    const uint8_t *rest = codes + 4 * width;
    if (width == 8) {
        uint8x16_t q = vcombine_u8(vld1_u8(query), vld1_u8(query));
        return vpaddlq_u8(fold(fold(differing(codes, q), differing(codes + 16, q)),
                               fold(differing(rest, q), differing(rest + 16, q))));
    }
    if (width == 16 || width == 32)
        return vpaddlq_u8(fold(four(codes, width, query), four(rest, width, query)));
    if (width == 64) /* one more fold of bytes could reach 256 */
        return fold_wide(vpaddlq_u8(four(codes, 64, query)), vpaddlq_u8(four(rest, 64, query)));
    return eight_of_any(codes, width, query);
}

ALWAYS_INLINE void measure_eight(const uint8_t *codes, size_t width, const uint8_t *query,
                                 int32_t *distances) {
    uint16x8_t sums = eight(codes, width, query);
    vst1q_s32(distances, vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(sums))));
    vst1q_s32(distances + 4, vreinterpretq_s32_u32(vmovl_u16(vget_high_u16(sums))));
}

ALWAYS_INLINE int any_nearer(const uint8_t *codes, size_t width, const uint8_t *query,
                             uint32_t limit) {
    uint16x8_t a = eight(codes, width, query), b = eight(codes + 8 * width, width, query);
    uint8x8_t below = vmovn_u16(vcltq_u16(vminq_u16(a, b), vdupq_n_u16((uint16_t)limit)));
    return vget_lane_u64(vreinterpret_u64_u8(below), 0) != 0;
}

#include "hamming_scan.h"
#include "hamming_slice.h"

const Kernel hamming_neon = {"neon", measure, scan, LANES, 16, slice, mark};
#endif

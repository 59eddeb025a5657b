/* The Hamming kernel for NEON, on aarch64 and armv7.

   Summing one code's bytes and moving the sum to an integer register are slow, above all on the
   in-order cores. So neighbouring codes are folded together pair by pair, and one test serves
   sixteen of them. */
#include "hamming.h"

#ifdef HAMMING_NEON
#include <arm_neon.h>

#define TARGET

typedef uint64_t Plane __attribute__((vector_size(16), may_alias));
typedef uint16x8_t Eight;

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
    return fold(fold(parts(codes, width, query), parts(codes + width, width, query)),
                fold(parts(codes + 2 * width, width, query), parts(codes + 3 * width, width, query)));
}

/* The distance of a code of any width, in eight parts. */
ALWAYS_INLINE uint16x8_t wide_parts(const uint8_t *code, size_t width, const uint8_t *query) {
    uint16x8_t sums = vdupq_n_u16(0);
    size_t at = 0;
    for (; at + 16 <= width; at += 16)
        sums = vpadalq_u8(sums, differing(code + at, vld1q_u8(query + at)));
    if (at == width) return sums;
    uint8x16_t last = differing(code + at, vld1q_u8(query + at));
    return vpadalq_u8(sums, vandq_u8(last, vld1q_u8(leading_bytes(width - at))));
}

ALWAYS_INLINE uint16x8_t wide_four(const uint8_t *codes, size_t width, const uint8_t *query) {
    uint16x8_t a = wide_parts(codes, width, query), b = wide_parts(codes + width, width, query);
    uint16x8_t c = wide_parts(codes + 2 * width, width, query);
    return fold_wide(fold_wide(a, b), fold_wide(c, wide_parts(codes + 3 * width, width, query)));
}

ALWAYS_INLINE Eight eight(const uint8_t *codes, size_t width, const uint8_t *query) {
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
    return fold_wide(wide_four(codes, width, query), wide_four(rest, width, query));
}

ALWAYS_INLINE void store_eight(Eight sums, int32_t *distances) {
    vst1q_s32(distances, vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(sums))));
    vst1q_s32(distances + 4, vreinterpretq_s32_u32(vmovl_u16(vget_high_u16(sums))));
}

ALWAYS_INLINE int any_below(Eight a, Eight b, uint32_t limit) {
    uint8x8_t below = vmovn_u16(vcltq_u16(vminq_u16(a, b), vdupq_n_u16((uint16_t)limit)));
    return vget_lane_u64(vreinterpret_u64_u8(below), 0) != 0;
}

#include "hamming_scan.h"
#include "hamming_slice.h"

const Kernel hamming_neon = {"neon", measure, scan, LANES, 16, slice, mark};
#endif

/* The matrix product on NEON. */
#include "dense.h"

#ifdef VECTOR_NEON
#include <arm_neon.h>

#define TARGET
enum { ROWS = sizeof(void *) == 8 ? 4 : 2, LANES = 8 }; /* armv7 has half the registers */
typedef int16x8_t Inputs, Weights;
typedef int32x4_t Sums;

ALWAYS_INLINE Inputs load_inputs(const int16_t *inputs) { return vld1q_s16(inputs); }

ALWAYS_INLINE Weights load_weights(const int8_t *weights) { return vmovl_s8(vld1_s8(weights)); }

ALWAYS_INLINE Sums multiply_add(Sums sums, Inputs x, Weights w) {
    sums = vmlal_s16(sums, vget_low_s16(x), vget_low_s16(w));
    return vmlal_s16(sums, vget_high_s16(x), vget_high_s16(w));
}

ALWAYS_INLINE Sums add_pairs(Sums a, Sums b) {
#ifdef __aarch64__
    return vpaddq_s32(a, b);
#else
    int32x4x2_t apart = vuzpq_s32(a, b);
    return vaddq_s32(apart.val[0], apart.val[1]);
#endif
}

ALWAYS_INLINE void store_sums(int32_t *out, const Sums s[TILE]) {
    vst1q_s32(out, add_pairs(add_pairs(s[0], s[1]), add_pairs(s[2], s[3])));
}

#include "dense_tile.h"

const Dense dense_neon = {"neon", 0, multiply};
#endif

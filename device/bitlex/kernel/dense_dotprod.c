/* The matrix product on ARM's 8-bit dot product. An input is 256 * high + low, in signed bytes. */
#include "dense.h"

#ifdef DENSE_DOTPROD
#include <arm_neon.h>

#if defined(__ARM_FEATURE_DOTPROD)
#define TARGET
#elif defined(__clang__)
#define TARGET __attribute__((target("dotprod")))
#else
#define TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#endif

enum { ROWS = 3, LANES = 16 };
typedef int8x16_t Weights;
typedef struct {
    int8x16_t low, high;
} Inputs;
typedef struct {
    int32x4_t low, high;
} Sums;

ALWAYS_INLINE TARGET Inputs load_inputs(const int16_t *inputs) {
    uint8x16x2_t bytes = vld2q_u8((const uint8_t *)inputs);
    uint8x16_t high = vsraq_n_u8(bytes.val[1], bytes.val[0], 7); /* a negative low borrows one */
    return (Inputs){vreinterpretq_s8_u8(bytes.val[0]), vreinterpretq_s8_u8(high)};
}

ALWAYS_INLINE TARGET Weights load_weights(const int8_t *weights) { return vld1q_s8(weights); }

ALWAYS_INLINE TARGET Sums multiply_add(Sums sums, Inputs x, Weights w) {
    return (Sums){vdotq_s32(sums.low, x.low, w), vdotq_s32(sums.high, x.high, w)};
}

ALWAYS_INLINE TARGET void store_sums(int32_t *out, const Sums sums[TILE]) {
    int32x4_t s[TILE];
    for (int j = 0; j < TILE; j++) s[j] = vaddq_s32(sums[j].low, vshlq_n_s32(sums[j].high, 8));
    vst1q_s32(out, vpaddq_s32(vpaddq_s32(s[0], s[1]), vpaddq_s32(s[2], s[3])));
}

#include "dense_tile.h"

const Dense dense_dotprod = {"dotprod", 0, multiply};
#endif

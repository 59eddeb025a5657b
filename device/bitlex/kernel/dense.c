/* A tile is up to four rows times one panel, and stays in registers. Each step takes two inputs of
   a row, and the pair of weights that each output has for them. */
#include "dense.h"

enum { ROWS = 4, PAIRS = 2 * PANEL };

typedef struct {
    const int16_t *inputs;
    const int8_t *panel;
    int32_t *sums;
    int32_t stride, depth, outputs;
} Tile;

/* With `tile` inlined for each number of rows. */
#define EACH_TILE(tile)                                                         \
    for (int32_t first = 0; first < dense->outputs; first += PANEL)             \
        for (int32_t row = 0; row < rows; row += ROWS) {                        \
            Tile t = {inputs + row * stride, dense->weights + first * dense->inputs, \
                      sums + row * dense->outputs + first,                      \
                      stride, dense->inputs, dense->outputs};                   \
            if (rows - row == 1) tile(t, 1);                                    \
            else if (rows - row == 2) tile(t, 2);                               \
            else if (rows - row == 3) tile(t, 3);                               \
            else tile(t, ROWS);                                                 \
        }

ALWAYS_INLINE void plain_tile(Tile t, int rows) {
    for (int r = 0; r < rows; r++, t.inputs += t.stride, t.sums += t.outputs) {
        int32_t sums[PAIRS] = {0};
        const int8_t *pairs = t.panel;
        for (int32_t k = 0; k < t.depth; k += 2, pairs += PAIRS) {
            int16_t inputs[PAIRS]; /* laid out as the weights are, which compilers can vectorise */
            for (int j = 0; j < PAIRS; j += 2)
                inputs[j] = t.inputs[k], inputs[j + 1] = t.inputs[k + 1];
            for (int j = 0; j < PAIRS; j++) sums[j] += inputs[j] * pairs[j];
        }
        for (int j = 0; j < PANEL; j++) t.sums[j] = sums[2 * j] + sums[2 * j + 1];
    }
}

#ifdef HAMMING_NEON
#include <arm_neon.h>

ALWAYS_INLINE void neon_tile(Tile t, int rows) {
    int32x4_t sums[ROWS][4] = {0};
    for (int32_t k = 0; k < t.depth; k += 2, t.panel += PAIRS) {
        int8x16x2_t apart = vld2q_s8(t.panel);
        UNROLLED for (int i = 0; i < 2; i++) {
            int16x8_t low = vmovl_s8(vget_low_s8(apart.val[i]));
            int16x8_t high = vmovl_s8(vget_high_s8(apart.val[i]));
            UNROLLED for (int r = 0; r < rows; r++) {
                int16_t input = t.inputs[r * t.stride + k + i];
                sums[r][0] = vmlal_n_s16(sums[r][0], vget_low_s16(low), input);
                sums[r][1] = vmlal_n_s16(sums[r][1], vget_high_s16(low), input);
                sums[r][2] = vmlal_n_s16(sums[r][2], vget_low_s16(high), input);
                sums[r][3] = vmlal_n_s16(sums[r][3], vget_high_s16(high), input);
            }
        }
    }
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int j = 0; j < 4; j++) vst1q_s32(t.sums + r * t.outputs + 4 * j, sums[r][j]);
}
#endif

#ifdef HAMMING_X86
#ifndef TARGET /* the tests supply the instructions in software, for CPUs without them */
#include <immintrin.h>
#define NARROW __attribute__((target("avx2")))
#define TARGET __attribute__((target("avx512f,avx512bw")))
#endif

ALWAYS_INLINE int32_t two(const int16_t *inputs) {
    int32_t pair;
    __builtin_memcpy(&pair, inputs, 4);
    return pair;
}

ALWAYS_INLINE NARROW void avx2_tile(Tile t, int rows) {
    __m256i sums[ROWS][2] = {0};
    for (int32_t k = 0; k < t.depth; k += 2, t.panel += PAIRS) {
        __m256i low = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)t.panel));
        __m256i high = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)t.panel + 1));
        UNROLLED for (int r = 0; r < rows; r++) {
            __m256i pair = _mm256_set1_epi32(two(t.inputs + r * t.stride + k));
            sums[r][0] = _mm256_add_epi32(sums[r][0], _mm256_madd_epi16(pair, low));
            sums[r][1] = _mm256_add_epi32(sums[r][1], _mm256_madd_epi16(pair, high));
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        _mm256_storeu_si256((__m256i *)(t.sums + r * t.outputs), sums[r][0]);
        _mm256_storeu_si256((__m256i *)(t.sums + r * t.outputs) + 1, sums[r][1]);
    }
}

ALWAYS_INLINE TARGET void avx512_tile(Tile t, int rows) {
    __m512i sums[ROWS] = {0};
    for (int32_t k = 0; k < t.depth; k += 2, t.panel += PAIRS) {
        __m512i pairs = _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)t.panel));
        UNROLLED for (int r = 0; r < rows; r++) {
            __m512i pair = _mm512_set1_epi32(two(t.inputs + r * t.stride + k));
            sums[r] = _mm512_add_epi32(sums[r], _mm512_madd_epi16(pair, pairs));
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) _mm512_storeu_si512(t.sums + r * t.outputs, sums[r]);
}

static NARROW void avx2_rows(const Dense *dense, const int16_t *inputs, int32_t stride,
                             int32_t rows, int32_t *sums) {
    EACH_TILE(avx2_tile)
}

static TARGET void avx512_rows(const Dense *dense, const int16_t *inputs, int32_t stride,
                               int32_t rows, int32_t *sums) {
    EACH_TILE(avx512_tile)
}
#endif

void multiply_rows(int32_t instructions, const Dense *dense, const int16_t *inputs, int32_t stride,
                   int32_t rows, int32_t *sums) {
    switch (instructions) {
#if defined(HAMMING_X86)
        case AVX512: avx512_rows(dense, inputs, stride, rows, sums); break;
        case AVX2: avx2_rows(dense, inputs, stride, rows, sums); break;
#elif defined(HAMMING_NEON)
        case NEON: EACH_TILE(neon_tile) break;
#endif
        default: EACH_TILE(plain_tile)
    }
}

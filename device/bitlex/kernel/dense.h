/* Rows of 16-bit activations times a matrix of 8-bit weights, which is most of a token network's
   time. Sums are exact, so every instruction set gives the same result. */
#ifndef BITLEX_DENSE_H
#define BITLEX_DENSE_H

#include "kernel.h"

/* Older compilers have the intrinsics only if the whole build may use them. */
#if defined(VECTOR_NEON) && defined(__aarch64__) && \
    (defined(__ARM_FEATURE_DOTPROD) || __clang_major__ >= 16 || __GNUC__ >= 10)
#define DENSE_DOTPROD
#endif

enum { TILE = 4 }; /* outputs that are worked out together */

typedef struct {
    const int8_t *weights; /* a row for each output, as in the file */
    const int32_t *picks;  /* [outputs]: the rows to take; or NULL, for the first ones */
    intptr_t outputs, stride;
    intptr_t depth; /* weights in a row, a multiple of 32 */
} Matrix;

typedef struct {
    const char *name;
    intptr_t avx2; /* whether the code around it may use AVX2 */

    /* Writes sums[rows, tiled(outputs)]. Row r of the inputs starts at r * stride, and none of its
       numbers is above 32,639. */
    void (*multiply)(const Matrix *matrix, const int16_t *inputs, intptr_t stride, intptr_t rows,
                     int32_t *sums);
} Dense;

extern const Dense dense_vnni, dense_avx512, dense_avx2, dense_dotprod, dense_neon, dense_plain;

ALWAYS_INLINE intptr_t tiled(intptr_t outputs) { return (outputs + TILE - 1) & -TILE; }

#endif

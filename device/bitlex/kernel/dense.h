/* Rows of 16-bit numbers times a matrix of 8-bit weights, which is nearly all of the context
   layer's time. Sums are exact, so every instruction set gives the same result. */
#ifndef BITLEX_DENSE_H
#define BITLEX_DENSE_H

#include "hamming.h"

enum { PLAIN, NEON, AVX2, AVX512 }; /* as in context.py */
enum { PANEL = 16 };                /* outputs that are worked out together */

typedef struct {
    const int8_t *weights; /* [outputs / PANEL, inputs / 2, PANEL, 2] */
    int32_t outputs, inputs;
} Dense;

/* Writes sums[rows, outputs]. Row r of the inputs starts at `r * stride`, so rows may overlap. */
void multiply_rows(int32_t instructions, const Dense *dense, const int16_t *inputs, int32_t stride,
                   int32_t rows, int32_t *sums);

#endif

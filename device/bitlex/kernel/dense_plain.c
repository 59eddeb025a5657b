/* The matrix product in plain C, which compilers vectorise. */
#include "dense.h"

#define TARGET
enum { ROWS = 2, LANES = 1 };
typedef int16_t Inputs, Weights;
typedef int32_t Sums;

ALWAYS_INLINE Inputs load_inputs(const int16_t *inputs) { return *inputs; }

ALWAYS_INLINE Weights load_weights(const int8_t *weights) { return *weights; }

ALWAYS_INLINE Sums multiply_add(Sums sums, Inputs x, Weights w) { return sums + x * w; }

ALWAYS_INLINE void store_sums(int32_t *out, const Sums sums[TILE]) {
    for (int j = 0; j < TILE; j++) out[j] = sums[j];
}

#include "dense_tile.h"

const Dense dense_plain = {"plain", 0, multiply};

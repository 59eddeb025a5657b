/* Checks the context layer's products on one instruction set against their definition, for builds
   that Python cannot load. Buffers have exactly their size, so that a sanitizer sees any overrun. */
#include <stdlib.h>

#ifdef SIMDE_ENABLE_NATIVE_ALIASES /* Debian 12's SIMDe gives this alias the masked form's arguments */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#endif

#include "dense.c"

static int differs(int instructions, int rows, int outputs, int depth, int stride) {
    int count = (rows - 1) * stride + depth, wrong = 0;
    int16_t *inputs = malloc(2 * count);
    int8_t *weights = malloc(outputs * depth);
    int32_t *sums = malloc(4 * rows * outputs);
    for (int i = 0; i < count; i++) inputs[i] = (int16_t)(rand() % 65473 - 32736);
    for (int i = 0; i < outputs * depth; i++) weights[i] = (int8_t)(rand() % 256 - 128);
    multiply_rows(instructions, &(Dense){weights, outputs, depth}, inputs, stride, rows, sums);
    for (int r = 0; r < rows; r++)
        for (int o = 0; o < outputs; o++) {
            const int8_t *pairs = weights + o / PANEL * PANEL * depth + o % PANEL * 2;
            int32_t sum = 0;
            for (int k = 0; k < depth; k++) sum += inputs[r * stride + k] * pairs[k / 2 * 32 + k % 2];
            wrong |= sum != sums[r * outputs + o];
        }
    free(inputs), free(weights), free(sums);
    return wrong;
}

/* The argument is an instruction set's number. */
int main(int argc, char **argv) {
    int wrong = argc != 2;
    for (int rows = 1; rows <= 9 && !wrong; rows++)
        wrong = differs(atoi(argv[1]), rows, 16 * (1 + rows % 3), 2 + 24 * rows, 8 * (rows % 4));
    return wrong;
}

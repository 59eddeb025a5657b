/* Checks each matrix kernel against the product's definition, for builds that Python cannot load,
   and prints its name. Buffers have exactly their size, so that a sanitizer sees any overrun. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

#include "cpu.c"

static int differs(const Dense *dense, int rows, int outputs, int depth, int stride, int picked) {
    int count = (rows - 1) * stride + depth, width = (int)tiled(outputs), wrong = 0;
    int16_t *inputs = malloc(2 * count);
    int8_t *weights = malloc(outputs * depth);
    int32_t *picks = malloc(4 * outputs), *sums = malloc(4 * rows * width);
    for (int i = 0; i < count; i++) inputs[i] = (int16_t)(i % 9 ? rand() % 65408 - 32768 : 32639);
    for (int i = 0; i < outputs * depth; i++) weights[i] = (int8_t)(rand() % 256 - 128);
    for (int i = 0; i < outputs; i++) picks[i] = picked ? rand() % outputs : i;
    Matrix matrix = {weights, picked ? picks : NULL, outputs, depth, depth};
    dense->multiply(&matrix, inputs, stride, rows, sums);
    for (int r = 0; r < rows; r++)
        for (int o = 0; o < outputs; o++) {
            int32_t sum = 0;
            for (int k = 0; k < depth; k++)
                sum += inputs[r * stride + k] * weights[picks[o] * depth + k];
            wrong |= sum != sums[r * width + o];
        }
    free(inputs), free(weights), free(picks), free(sums);
    return wrong;
}

int main(void) {
    const Dense *kernels[6];
    size_t count = dense_kernels(kernels, getauxval(AT_HWCAP));
#ifdef EMULATED_AVX512
    kernels[count++] = &dense_avx512, kernels[count++] = &dense_vnni;
#endif
    for (size_t i = 0; i < count; i++) {
        for (int n = 0; n < 18; n++) {
            int rows = 1 + n / 2, outputs = 1 + 5 * n % 13, depth = 32 * (1 + n % 5);
            if (differs(kernels[i], rows, outputs, depth, 8 * (n % 7), n % 2)) return 1;
        }
        puts(kernels[i]->name);
    }
    return 0;
}

/* The weighted sum, and the context layer: a token network with a pooled head. */
#include "encoder.h"

#include "network.h"

enum { WINDOW = 32, MOST = 5500 }; /* as in encoder.py */
enum { HALF = WINDOW / 2 };        /* tokens whose sum stays within what `multiply` takes */

struct Encoder {
    Network *context; /* or NULL */
    const Matrix *output;
    const Dense *dense;
    intptr_t width, add_sum; /* width is a code's bytes */

    uint8_t *weights; /* [WINDOW]: those of the window's tokens */
    uint8_t *codes;   /* [WINDOW, width] */
    int16_t *units;   /* [WINDOW, units] */
    int16_t *pooled;  /* [2, units + bits]: each half of the window has a row */
    int32_t *sums;    /* [2, bits] */
};

/* Adds a code, read as ±1, times a weight. */
static void add_code(const uint8_t *code, intptr_t width, int16_t weight, int16_t *restrict sums) {
    static const int16_t masks[8] = {128, 64, 32, 16, 8, 4, 2, 1};
    for (intptr_t i = 0; i < width; i++, sums += 8) {
        int16_t byte = code[i];
        for (int bit = 0; bit < 8; bit++) sums[bit] += byte & masks[bit] ? weight : -weight;
    }
}

static void add_weighted_sum(const Encoder *encoder, int32_t count, int32_t *restrict vector) {
    intptr_t width = encoder->width, bits = 8 * width;
    int16_t *sums = encoder->pooled;
    for (intptr_t i = 0; i < bits; i++) sums[i] = 0;
    for (intptr_t token = 0; token < count; token++)
        add_code(encoder->codes + token * width, width, encoder->weights[token], sums);
    for (intptr_t i = 0; i < bits; i++) vector[i] += sums[i];
}

/* The head: sum pooling of each token's units, and of its code times the first of them. */
static void add_pooled(const Encoder *encoder, int32_t count, int32_t *restrict vector) {
    intptr_t width = encoder->width, bits = 8 * width, outputs = encoder->context->head->outputs;
    intptr_t stride = outputs + bits;
    for (intptr_t i = 0; i < 2 * stride; i++) encoder->pooled[i] = 0;
    for (intptr_t token = 0; token < count; token++) {
        int16_t *restrict units = encoder->units + token * outputs;
        int16_t *restrict pooled = encoder->pooled + (token >= HALF) * stride;
        units[0] = (int16_t)clip(units[0] + encoder->weights[token], 0, LIMIT);
        for (intptr_t i = 0; i < outputs; i++) pooled[i] += (int16_t)clip(units[i], 0, LIMIT);
        add_code(encoder->codes + token * width, width, units[0], pooled + outputs);
    }
    int32_t *sums = encoder->sums;
    for (intptr_t i = 0; i < bits; i++) sums[bits + i] = 0;
    encoder->dense->multiply(encoder->output, encoder->pooled, stride, 1 + (count > HALF), sums);
    const int16_t *reweighted = encoder->pooled + outputs;
    for (intptr_t i = 0; i < bits; i++) {
        int32_t total = reweighted[i] + reweighted[stride + i] + rescale(sums[i] + sums[bits + i]);
        vector[i] += clip((total + 2) >> 2, -MOST, MOST);
    }
}

static void add_window(const Encoder *encoder, int32_t count, int32_t *vector) {
    if (encoder->add_sum) add_weighted_sum(encoder, count, vector);
    if (encoder->context && count == 1) { /* a word without context keeps its code */
        add_weighted_sum(encoder, count, vector);
    } else if (encoder->context) {
        bitlex_run(encoder->context, encoder->codes, (size_t)encoder->width, encoder->weights, 1,
                   NULL, 0, count, encoder->units);
        add_pooled(encoder, count, vector);
    }
}

static WIDE void add_window_avx2(const Encoder *encoder, int32_t count, int32_t *vector) {
    add_window(encoder, count, vector);
}

EXPORT int32_t bitlex_encode(Encoder *encoder, const uint8_t *codes, size_t code_stride,
                             const uint8_t *weights, size_t weight_stride, int32_t count,
                             int32_t *vector) {
    intptr_t width = encoder->width;
    int32_t weighted = 0;
    for (intptr_t i = 0; i < 8 * width; i++) vector[i] = 0;
    for (size_t token = 0; token < (size_t)count;) {
        int32_t filled = 0;
        for (; token < (size_t)count && filled < WINDOW; token++) {
            if (!(encoder->weights[filled] = weights[token * weight_stride])) continue;
            uint8_t *restrict copy = encoder->codes + filled++ * width;
            for (intptr_t i = 0; i < width; i++) copy[i] = codes[token * code_stride + i];
        }
        if (filled) (encoder->dense->avx2 ? add_window_avx2 : add_window)(encoder, filled, vector);
        weighted += filled;
    }
    return weighted;
}

/* Text i is the tokens from bounds[i] to bounds[i + 1]. */
EXPORT void bitlex_encode_texts(Encoder *encoder, const uint8_t *codes, const uint8_t *weights,
                                const int64_t *bounds, intptr_t texts, int32_t *vectors) {
    size_t width = (size_t)encoder->width;
    for (intptr_t i = 0; i < texts; i++, vectors += 8 * width)
        bitlex_encode(encoder, codes + bounds[i] * width, width, weights + bounds[i], 1,
                      (int32_t)(bounds[i + 1] - bounds[i]), vectors);
}

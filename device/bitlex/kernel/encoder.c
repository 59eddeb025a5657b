/* The weighted sum and the context layer, behind one call. */
#include "encoder.h"

#include "context.h"

struct Encoder {
    Window *window; /* or NULL, where there is no context layer */
    int32_t width, add_sum;
};

static void add_code(const uint8_t *code, int32_t width, int32_t weight, int32_t *sums) {
    static const int32_t masks[8] = {128, 64, 32, 16, 8, 4, 2, 1};
    for (int32_t i = 0; i < width; i++, sums += 8) {
        int32_t byte = code[i];
        for (int bit = 0; bit < 8; bit++) sums[bit] += byte & masks[bit] ? weight : -weight;
    }
}

void push_token(Encoder *encoder, const uint8_t *code, int32_t weight, int32_t *vector) {
    if (encoder->window) push_to_window(encoder->window, code, weight, vector);
    if (encoder->add_sum) add_code(code, encoder->width, weight, vector);
}

void flush_tokens(Encoder *encoder, int32_t *vector) {
    if (encoder->window) flush_window(encoder->window, vector);
}

EXPORT int32_t bitlex_encode(Encoder *encoder, const uint8_t *codes, size_t code_stride,
                             const uint8_t *weights, size_t weight_stride, int32_t count,
                             int32_t *vector) {
    int32_t weighted = 0;
    for (int32_t i = 0, bits = 8 * encoder->width; i < bits; i++) vector[i] = 0;
    for (; count > 0; count--, codes += code_stride, weights += weight_stride)
        if (*weights) push_token(encoder, codes, *weights, vector), weighted++;
    flush_tokens(encoder, vector);
    return weighted;
}

/* Text i is the tokens from bounds[i] to bounds[i + 1]. */
EXPORT void bitlex_encode_texts(Encoder *encoder, const uint8_t *codes, const uint8_t *weights,
                                const int64_t *bounds, int32_t texts, int32_t *vectors) {
    size_t width = (size_t)encoder->width;
    for (int32_t i = 0; i < texts; i++, vectors += 8 * width)
        bitlex_encode(encoder, codes + bounds[i] * width, width, weights + bounds[i], 1,
                      (int32_t)(bounds[i + 1] - bounds[i]), vectors);
}

/* The token network. All its numbers are whole, so its result is the same on every CPU. */
#include "network.h"

enum { LEVELS = 32, ONE = 128, EMBEDDING_STEP = 4, MEAN_SHIFT = 14 }; /* as in network.py */
enum { SAFE_BYTES = 31 }; /* of input, whose 8 weights each still add up in 16 bits */

/* Adds the input layer's sums for these bytes to `totals`, two rows of the look-up table a byte. */
static void add_bytes(const Network *net, const uint8_t *bytes, intptr_t first, intptr_t count) {
    intptr_t size = net->size;
    int16_t *restrict partial = net->mean;
    for (intptr_t start = 0; start < count; start += SAFE_BYTES) {
        for (intptr_t i = 0; i < size; i++) partial[i] = 0;
        for (intptr_t at = start; at < count && at < start + SAFE_BYTES; at++) {
            const int16_t *rows = net->lookup + (first + at) * 32 * size;
            const int16_t *high = rows + (bytes[at] >> 4) * size;
            const int16_t *low = rows + (16 + (bytes[at] & 15)) * size;
            for (intptr_t i = 0; i < size; i++) partial[i] += high[i] + low[i];
        }
        for (intptr_t i = 0; i < size; i++) net->totals[i] += partial[i];
    }
}

/* The input layer: a token's first state, from its code, its weight and its hashed features. */
static void embed(const Network *net, const uint8_t *code, int32_t weight, const uint32_t *features,
                  int16_t *restrict state) {
    intptr_t size = net->size;
    int32_t *totals = net->totals;
    uint32_t levels = weight ? ~0u << (LEVELS - 1 - (weight - 1) / (256 / LEVELS)) : 0;
    uint8_t thermometer[] = {levels >> 24, levels >> 16 & 255, levels >> 8 & 255, levels & 255};
    for (intptr_t i = 0; i < size; i++) totals[i] = 0;
    if (weight) add_bytes(net, code, 0, net->width);
    add_bytes(net, thermometer, net->width, LEVELS / 8);
    for (intptr_t i = 0; i < size; i++) totals[i] = rescale(ONE * totals[i]);
    for (intptr_t f = 0, count = net->embedding_size; f < net->features; f++) {
        const int8_t *row = net->embeddings + (features[f] & (net->buckets - 1)) * count;
        for (intptr_t i = 0; i < count; i++) totals[i] += EMBEDDING_STEP * row[i];
    }
    for (intptr_t i = 0; i < size; i++) state[i] = (int16_t)clip(totals[i], -LIMIT, LIMIT);
}

/* Mean pooling: leaves a matrix times the mean of the states in `mean_sums`. */
static void multiply_mean(const Network *net, const Matrix *matrix, intptr_t count) {
    intptr_t size = net->size;
    int32_t *restrict totals = net->totals;
    int32_t scale = (int32_t)((float)(1 << MEAN_SHIFT) / (float)count); /* armv7 cannot divide */
    for (intptr_t i = 0; i < size; i++) totals[i] = 0;
    for (const int16_t *state = net->states; count--; state += size)
        for (intptr_t i = 0; i < size; i++) totals[i] += state[i];
    for (intptr_t i = 0; i < size; i++) net->mean[i] = (int16_t)(totals[i] * scale >> MEAN_SHIFT);
    net->dense->multiply(matrix, net->mean, 0, 1, net->mean_sums);
}

/* Lays each state between those at `dilation` tokens before and after it, or zeros (im2col). */
static void gather_taps(const Network *net, intptr_t dilation, intptr_t count) {
    intptr_t size = net->size;
    int16_t *restrict taps = net->taps;
    for (intptr_t token = 0; token < count; token++)
        for (intptr_t at = token - dilation; at <= token + dilation; at += dilation, taps += size) {
            int16_t inside = at >= 0 && at < count ? -1 : 0;
            const int16_t *state = net->states + (inside ? at : 0) * size;
            for (intptr_t i = 0; i < size; i++) taps[i] = state[i] & inside;
        }
}

/* Most gates of a trained ReGLU are shut: seven in eight of english-2's. So a token's values and
   its down projection are worked out for the open gates alone. */
static void update_state(const Network *net, const Block *block, intptr_t token) {
    intptr_t size = net->size, hidden = block->gates->outputs, open = 0;
    int32_t *restrict gates = net->sums + token * hidden, *restrict active = net->active;
    int32_t *restrict totals = net->totals;
    const int32_t *mean_sums = net->mean_sums;
    for (intptr_t j = 0; j < hidden; j++)
        gates[j] = clip(rescale(gates[j] + mean_sums[j]), 0, LIMIT);
    for (intptr_t j = 0; j < hidden; j++) active[open] = (int32_t)j, open += gates[j] > 0;

    const Matrix *all = block->values;
    Matrix values = {all->weights, active, open, all->stride, all->depth};
    net->dense->multiply(&values, net->taps + token * 3 * size, 0, 1, net->values);
    for (intptr_t i = 0; i < size; i++) totals[i] = 0;
    for (intptr_t k = 0; k < open; k++) {
        intptr_t j = active[k];
        int32_t value = clip(rescale(net->values[k] + mean_sums[hidden + j]), -LIMIT, LIMIT);
        int16_t product = (int16_t)clip((gates[j] * value + ONE / 2) >> 7, -LIMIT, LIMIT);
        const int8_t *down = block->down + j * size;
        for (intptr_t i = 0; i < size; i++) totals[i] += product * down[i];
    }
    int16_t *restrict state = net->states + token * size;
    for (intptr_t i = 0; i < size; i++)
        state[i] = (int16_t)clip(state[i] + rescale(totals[i]), -LIMIT, LIMIT);
}

static void run_window(const Network *net, intptr_t count, int16_t *restrict outputs) {
    for (const Block *block = net->blocks; block; block = block->next) {
        multiply_mean(net, block->mean, count);
        gather_taps(net, block->dilation, count);
        net->dense->multiply(block->gates, net->taps, 3 * net->size, count, net->sums);
        for (intptr_t token = 0; token < count; token++) update_state(net, block, token);
    }
    multiply_mean(net, net->head_mean, count);
    net->dense->multiply(net->head, net->states, net->size, count, net->sums);
    const int32_t *sums = net->sums, *mean_sums = net->mean_sums;
    for (intptr_t width = net->head->outputs; count--; sums += tiled(width), outputs += width)
        for (intptr_t i = 0; i < width; i++)
            outputs[i] = (int16_t)clip(rescale(sums[i] + mean_sums[i]), -INT16_MAX, INT16_MAX);
}

static WIDE void embed_avx2(const Network *net, const uint8_t *code, int32_t weight,
                            const uint32_t *features, int16_t *state) {
    embed(net, code, weight, features, state);
}

static WIDE void run_window_avx2(const Network *net, intptr_t count, int16_t *outputs) {
    run_window(net, count, outputs);
}

EXPORT void bitlex_run(Network *net, const uint8_t *codes, size_t code_stride,
                       const uint8_t *weights, size_t weight_stride, const uint32_t *features,
                       size_t feature_stride, int32_t count, int16_t *outputs) {
    intptr_t avx2 = net->dense->avx2, filled = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        const uint32_t *hashes = net->features ? features + i * (feature_stride / 4) : NULL;
        int16_t *state = net->states + filled++ * net->size;
        const uint8_t *code = codes + i * code_stride;
        (avx2 ? embed_avx2 : embed)(net, code, weights[i * weight_stride], hashes, state);
        if (filled < net->window && i + 1 < (size_t)count) continue;
        (avx2 ? run_window_avx2 : run_window)(net, filled, outputs);
        outputs += filled * net->head->outputs;
        filled = 0;
    }
}

/* Text i is the tokens from bounds[i] to bounds[i + 1]. */
EXPORT void bitlex_run_texts(Network *net, const uint8_t *codes, const uint8_t *weights,
                             const uint32_t *features, const int64_t *bounds, intptr_t texts,
                             int16_t *outputs) {
    size_t width = (size_t)net->width, hashes = (size_t)net->features;
    for (intptr_t i = 0; i < texts; i++) {
        size_t at = (size_t)bounds[i];
        bitlex_run(net, codes + at * width, width, weights + at, 1, features + at * hashes,
                   4 * hashes, (int32_t)(bounds[i + 1] - bounds[i]),
                   outputs + at * (size_t)net->head->outputs);
    }
}

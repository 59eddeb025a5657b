/* The context layer. All its numbers are whole, so its result is the same on every CPU. */
#include "context.h"

/* As in context.py. */
enum { WINDOW = 32, LEVELS = 32, ONE = 128, LIMIT = 1023, MOST = 5500, MEAN_SHIFT = 14 };

ALWAYS_INLINE int32_t clip(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* From a sum of products to a number: a weight's step is 1/256. */
ALWAYS_INLINE int32_t scaled(int32_t sum) { return (sum + 128) >> 8; }

/* Writes each token's sums, then those of the mean in the next row, where it returns a pointer. */
static const int32_t *mix(Window *window, const Mixer *mixer, const int16_t *first) {
    int32_t count = window->count, size = mixer->whole.inputs, *totals = window->sums;
    int32_t share = (int32_t)((float)(1 << MEAN_SHIFT) / (float)count); /* armv7 cannot divide */
    int16_t *mean = window->pooled;
    for (int32_t i = 0; i < size; i++) totals[i] = 0;
    for (int32_t token = 1; token <= count; token++)
        for (int32_t i = 0; i < size; i++) totals[i] += window->states[token * size + i];
    for (int32_t i = 0; i < size; i++) mean[i] = (int16_t)(totals[i] * share >> MEAN_SHIFT);
    int32_t *whole = window->sums + count * mixer->local.outputs;
    multiply_rows(window->instructions, &mixer->local, first, size, count, window->sums);
    multiply_rows(window->instructions, &mixer->whole, mean, 0, 1, whole);
    return whole;
}

/* Adds a layer's view of `inputs` to each token's state. */
static void add_to_states(Window *window, const Dense *dense, const int16_t *inputs) {
    int16_t *restrict states = window->states + dense->outputs;
    const int32_t *sums = window->sums;
    multiply_rows(window->instructions, dense, inputs, dense->inputs, window->count, window->sums);
    for (int32_t i = 0, end = window->count * dense->outputs; i < end; i++)
        states[i] = (int16_t)clip(states[i] + scaled(sums[i]), -LIMIT, LIMIT);
}

static void run_block(Window *window, const Block *block) {
    const int32_t *whole = mix(window, &block->mixer, window->states), *sums = window->sums;
    int32_t half = block->back.inputs;
    int16_t *restrict units = window->units;
    for (int32_t token = 0; token < window->count; token++, sums += 2 * half, units += half)
        for (int32_t i = 0; i < half; i++) {
            int32_t gate = clip(scaled(sums[i] + whole[i]), 0, LIMIT);
            int32_t value = clip(scaled(sums[half + i] + whole[half + i]), -LIMIT, LIMIT);
            units[i] = (int16_t)clip((gate * value + ONE / 2) >> 7, -LIMIT, LIMIT);
        }
    add_to_states(window, &block->back, window->units);
}

/* Leaves each token's units in window->units. The first is its new weight. */
static void find_units(Window *window) {
    const Context *context = window->context;
    int32_t size = context->input.outputs, count = context->units.local.outputs;
    for (int32_t i = size, end = (window->count + 2) * size; i < end; i++) window->states[i] = 0;
    add_to_states(window, &context->input, window->inputs);
    for (int32_t i = 0; i < context->block_count; i++) run_block(window, context->blocks + i);
    const int32_t *whole = mix(window, &context->units, window->states + size);
    const int32_t *sums = window->sums;
    int16_t *restrict units = window->units;
    for (int32_t token = 0; token < window->count; token++, sums += count, units += count) {
        for (int32_t i = 0; i < count; i++)
            units[i] = (int16_t)clip(scaled(sums[i] + whole[i]), 0, LIMIT);
        units[0] = (int16_t)clip(scaled(sums[0] + whole[0]) + window->weights[token], 0, LIMIT);
    }
}

static void add_window(Window *window, int32_t *restrict vector) {
    const Context *context = window->context;
    int32_t bits = context->bits, count = context->units.local.outputs;
    find_units(window);
    int16_t *pooled = window->pooled, *sum = pooled + count;
    for (int32_t i = 0; i < count + bits; i++) pooled[i] = 0;
    for (int32_t token = 0; token < window->count; token++) {
        const int16_t *units = window->units + token * count;
        const int16_t *signs = window->inputs + token * context->input.inputs;
        int16_t weight = units[0];
        for (int32_t i = 0; i < count; i++) pooled[i] += units[i];
        for (int32_t i = 0; i < bits; i++) sum[i] += signs[i] > 0 ? weight : -weight;
    }
    multiply_rows(window->instructions, &context->output, pooled, 0, 1, window->sums);
    for (int32_t i = 0; i < bits; i++)
        vector[i] += clip((sum[i] + scaled(window->sums[i]) + 2) >> 2, -MOST, MOST);
}

static WIDE void add_window_avx2(Window *window, int32_t *vector) { add_window(window, vector); }

void flush_window(Window *window, int32_t *vector) {
    if (window->count > 1)
        (window->instructions >= AVX2 ? add_window_avx2 : add_window)(window, vector);
    else if (window->count)
        for (int32_t i = 0; i < window->context->bits; i++)
            vector[i] += window->inputs[i] > 0 ? window->weights[0] : -window->weights[0];
    window->count = 0;
}

static void take_token(Window *window, const uint8_t *code, int32_t weight) {
    static const int16_t masks[8] = {128, 64, 32, 16, 8, 4, 2, 1};
    int16_t *restrict inputs = window->inputs + window->count * window->context->input.inputs;
    for (int32_t i = 0, width = window->context->bits >> 3; i < width; i++, inputs += 8) {
        int16_t byte = code[i];
        for (int bit = 0; bit < 8; bit++) inputs[bit] = byte & masks[bit] ? ONE : -ONE;
    }
    for (int32_t i = 0; i < LEVELS; i++) inputs[i] = weight > i * (256 / LEVELS) ? ONE : -ONE;
    window->weights[window->count++] = (uint8_t)weight;
}

void push_to_window(Window *window, const uint8_t *code, int32_t weight, int32_t *vector) {
    take_token(window, code, weight);
    if (window->count == WINDOW) flush_window(window, vector);
}

/* Text i is the tokens from bounds[i] to bounds[i + 1]. `vectors` starts as zeros. */
EXPORT void bitlex_contextualise(Window *window, const uint8_t *codes, const uint8_t *weights,
                                 const int64_t *bounds, int64_t texts, int32_t *vectors) {
    int32_t bits = window->context->bits;
    for (int64_t text = 0; text < texts; text++, vectors += bits) {
        for (int64_t i = bounds[text]; i < bounds[text + 1]; i++)
            if (weights[i]) push_to_window(window, codes + i * (bits >> 3), weights[i], vectors);
        flush_window(window, vectors);
    }
}

/* Leaves the units of one window's tokens, 1 to WINDOW with weights above zero, in its room. */
EXPORT void bitlex_units(Window *window, const uint8_t *codes, const uint8_t *weights,
                         int32_t count) {
    for (int32_t i = 0; i < count; i++)
        take_token(window, codes + i * (window->context->bits >> 3), weights[i]);
    find_units(window);
    window->count = 0;
}

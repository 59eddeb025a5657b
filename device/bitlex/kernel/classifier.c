/* A classifier, from tokens to probabilities. classifier/network.py defines the results. */
#include "crc.h"
#include "encoder.h"
#include "tokens.h"

enum { STEM = 5, STEM_SEED = 1, TEXT_START = 1 }; /* as in the two features.py */
#define MIXER 0x9E3779B1u

typedef struct {
    const int8_t *weights; /* [outputs, inputs] */
    const float *scales, *biases;
    intptr_t outputs, inputs;
} Layer;

/* A network and scratch memory: `Workspace` in classifier.py. One thread uses it at a time. */
typedef struct {
    const uint32_t *features; /* [count], ascending */
    const int8_t *embeddings; /* [count, rank] */
    intptr_t count, rank;
    const float *gain;
    Layer hidden, output;
    intptr_t multi_label, avx2;
    int32_t *sums;        /* [hidden.inputs]: the text's vector, then its embeddings' sum */
    uint8_t *seen;        /* a bit for each feature */
    float *values;        /* [output.inputs] */
    int16_t *levels;      /* [output.inputs] */
    float *probabilities; /* [output.outputs] */
} Classifier;

typedef union {
    float value;
    int32_t bits;
} Float;

static float inverse_root(float x) {
    Float y = {x};
    y.bits = 0x5F375A86 - (y.bits >> 1); /* halves and negates the exponent */
    for (int step = 0; step < 3; step++) y.value *= 1.5f - 0.5f * x * y.value * y.value;
    return y.value;
}

/* For x <= 0. Anything below -80 counts as -80. */
static float exponential(float x) {
    Float size = {-x}, limit = {80}, power;
    size.bits &= 0x7FFFFFFF;
    size.bits = size.bits < limit.bits ? size.bits : limit.bits;
    int32_t halvings = (int32_t)(size.value * 1.44269504f + 0.5f);
    float r = (float)halvings * 0.69314718f - size.value;
    power.bits = (127 - halvings) << 23;
    return power.value * (1 + r * (1 + r * (0.5f + r * (1.f / 6 + r * (1.f / 24 + r / 120)))));
}

/* The inputs become 16-bit integers, because compilers vectorise an integer dot product. */
static void apply(const Layer *layer, const float *inputs, int16_t *levels, float *outputs) {
    int32_t count = layer->inputs;
    float top = 16e6f / (float)count; /* so that no sum passes 2^31 */
    Float largest = {1e-20f};
    for (int32_t i = 0; i < count; i++) {
        int32_t size = (Float){inputs[i]}.bits & 0x7FFFFFFF;
        largest.bits = size > largest.bits ? size : largest.bits;
    }
    float step = largest.value / (top < 32000 ? top : 32000), stretch = 1 / step;
    for (int32_t i = 0; i < count; i++)
        levels[i] = (int16_t)((int32_t)(inputs[i] * stretch + 32768.5f) - 32768);

    const int8_t *row = layer->weights;
    for (int32_t j = 0; j < layer->outputs; j++, row += count) {
        int32_t sum = 0;
        for (int32_t i = 0; i < count; i++) sum += levels[i] * row[i];
        outputs[j] = (float)sum * step * layer->scales[j] + layer->biases[j];
    }
}

/* From the sums to probabilities. Returns the best label. */
static int32_t forward(Classifier *work, int32_t features) {
    int32_t bits = work->hidden.inputs - work->rank, labels = work->output.outputs - 1, best = 0;
    float *values = work->values, *units = values + bits + work->rank, *p = work->probabilities;
    float squares[8] = {1e-12f}, total = 0;
    for (int32_t i = 0; i < bits + work->rank; i++) values[i] = (float)work->sums[i];
    for (int32_t i = 0; i < bits; i += 8)
        for (int lane = 0; lane < 8; lane++) squares[lane] += values[i + lane] * values[i + lane];
    for (int lane = 0; lane < 8; lane++) total += squares[lane];
    float to_unit = inverse_root(total);
    float gain = *work->gain * inverse_root((float)features + 1);
    for (int32_t i = 0; i < bits; i++) values[i] *= to_unit;
    for (int32_t i = 0; i < work->rank; i++) values[bits + i] *= gain;

    apply(&work->hidden, values, work->levels, units);
    for (int32_t i = 0; i < work->hidden.outputs; i++) units[i] = units[i] > 0 ? units[i] : 0;
    apply(&work->output, values, work->levels, p);

    for (int32_t i = 1; i < labels; i++) best = p[i] > p[best] ? i : best;
    if (work->multi_label) { /* each label against the background alone */
        for (int32_t i = 0; i < labels; i++) {
            float lead = p[i] - p[labels], odds = exponential(lead < 0 ? lead : -lead);
            p[i] = (lead < 0 ? odds : 1) / (1 + odds);
        }
        return best;
    }
    float highest = p[best] > p[labels] ? p[best] : p[labels];
    for (int32_t i = 0; i <= labels; i++) p[i] = exponential(p[i] - highest);
    total = 0;
    for (int32_t i = 0; i <= labels; i++) total += p[i];
    float background = p[labels] / (float)labels, to_one = 1 / total;
    for (int32_t i = 0; i < labels; i++) p[i] = (p[i] + background) * to_one;
    return best;
}

/* Adds the embedding of a hash, and returns 1, if it is a feature that this text has not had yet. */
static int add_feature(Classifier *work, uint32_t hash) {
    int32_t id = 0, rank = work->rank, *restrict sums = work->sums + work->hidden.inputs - rank;
    for (int32_t left = work->count; left > 1; left -= left >> 1)
        id += work->features[id + (left >> 1)] <= hash ? left >> 1 : 0;
    if (work->features[id] != hash || work->seen[id >> 3] >> (id & 7) & 1) return 0;
    work->seen[id >> 3] |= (uint8_t)(1 << (id & 7));
    const int8_t *row = work->embeddings + (int64_t)id * rank;
    for (int32_t i = 0; i < rank; i++) sums[i] += row[i];
    return 1;
}

static int32_t classify(Classifier *work, const uint8_t *text, const Token *tokens, intptr_t stride,
                        int32_t count) {
    int32_t features = 0, known = 0;
    uint32_t previous = TEXT_START;
    for (int32_t at = 0; at < count; at++) {
        const Token *token = token_at(tokens, stride, at);
        uint32_t typed = ~0u, stem = ~(uint32_t)STEM_SEED;
        for (int32_t i = token->span.start; i < token->span.end; i++) {
            typed = crc_byte(typed, text[i]);
            if (i - token->span.start < STEM)
                stem = crc_byte(stem, text[i] >= '0' && text[i] <= '9' ? '0' : text[i]);
        }
        uint32_t word = token->lemma ? token->lemma : ~typed;
        features += add_feature(work, ~typed) + add_feature(work, ~stem);
        features += add_feature(work, (token->is_first ? TEXT_START : previous) * MIXER + word);
        if (token->lemma) features += add_feature(work, word);
        known += token->weight || token->row == JOINED;
        previous = word;
    }
    int32_t best = forward(work, features);
    return features || 2 * known > count ? best : -1;
}

static WIDE int32_t classify_avx2(Classifier *work, const uint8_t *text, const Token *tokens,
                                  intptr_t stride, int32_t count) {
    return classify(work, text, tokens, stride, count);
}

/* Writes one text's probabilities. Returns the best label, or -1 if too little of it is known. */
EXPORT int32_t bitlex_classify(Classifier *work, Encoder *encoder, const uint8_t *text,
                               const Token *tokens, intptr_t stride, int32_t count) {
    for (intptr_t i = work->hidden.inputs - work->rank; i < work->hidden.inputs; i++)
        work->sums[i] = 0;
    for (intptr_t i = 0, bytes = (work->count + 7) >> 3; i < bytes; i++) work->seen[i] = 0;
    bitlex_encode(encoder, tokens->code, stride, &tokens->weight, stride, count, work->sums);
    return (work->avx2 ? classify_avx2 : classify)(work, text, tokens, stride, count);
}

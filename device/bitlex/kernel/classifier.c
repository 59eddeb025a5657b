/* A classifier, from folded text to probabilities. classifier/network.py defines the results. */
#include "encoder.h"
#include "text.h"

enum { NOTHING_KNOWN = -1, NEEDS_GUESS = -2 };
enum { STEM = 5, STEM_SEED = 1, TEXT_START = 1 }; /* as in classifier/features.py */
#define MIXER 0x9E3779B1u

typedef struct {
    const int8_t *weights; /* [outputs, inputs] */
    const float *scales, *biases;
    int32_t outputs, inputs;
} Layer;

/* How far a text has been read. */
typedef struct {
    Span token;        /* the last one */
    int32_t at;        /* the byte after it */
    int32_t tokens;    /* so far */
    int32_t weighted;  /* those of them that the table knows, in a phrase or not, or were guessed */
    int32_t features;  /* distinct ones found */
    uint32_t previous; /* the hash of the last token, as it was meant */
    int32_t joined;    /* the byte at which the last phrase ends */
} Progress;

/* A table, a network, and room to work in. One thread uses it at a time. */
typedef struct {
    Rules rules;
    const Keys *keys;
    const uint8_t *codes, *weights; /* the table's */
    const uint32_t *features;       /* [count], ascending */
    const int8_t *embeddings;       /* [count, rank] */
    Layer hidden, output;
    int32_t width, count, rank; /* width is a code's bytes */
    int32_t avx2, has_phrases, multi_label;
    float gain;
    Encoder *encoder;
    Progress *progress;
    int32_t *sums;        /* [8 * width + rank] */
    uint8_t *seen;        /* a bit for each feature */
    float *values;        /* [output.inputs] */
    int16_t *levels;      /* [output.inputs] */
    float *probabilities; /* [output.outputs] */
} Workspace;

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
static int32_t forward(Workspace *work) {
    int32_t bits = 8 * work->width, labels = work->output.outputs - 1, best = 0;
    float *values = work->values, *units = values + bits + work->rank, *p = work->probabilities;
    float squares[8] = {1e-12f}, total = 0;
    for (int32_t i = 0; i < bits + work->rank; i++) values[i] = (float)work->sums[i];
    for (int32_t i = 0; i < bits; i += 8)
        for (int lane = 0; lane < 8; lane++) squares[lane] += values[i + lane] * values[i + lane];
    for (int lane = 0; lane < 8; lane++) total += squares[lane];
    float to_unit = inverse_root(total);
    float gain = work->gain * inverse_root((float)work->progress->features + 1);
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
    float share = p[labels] / (float)labels, to_one = 1 / total;
    for (int32_t i = 0; i < labels; i++) p[i] = (p[i] + share) * to_one;
    return best;
}

/* Adds the embedding of a hash, if it is a feature that this text has not had yet. */
static void add_feature(Workspace *work, uint32_t hash) {
    int32_t id = 0, rank = work->rank, *restrict sums = work->sums + 8 * work->width;
    for (int32_t left = work->count; left > 1; left -= left >> 1)
        id += work->features[id + (left >> 1)] <= hash ? left >> 1 : 0;
    if (work->features[id] != hash || work->seen[id >> 3] >> (id & 7) & 1) return;
    work->seen[id >> 3] |= (uint8_t)(1 << (id & 7));
    work->progress->features++;
    const int8_t *row = work->embeddings + (int64_t)id * rank;
    for (int32_t i = 0; i < rank; i++) sums[i] += row[i];
}

#define CRC_BIT(c) ((c) >> 1 ^ ((c) & 1 ? 0xEDB88320u : 0))
#define CRC_NIBBLE(c) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(c##u))))

static uint32_t crc_byte(uint32_t state, uint8_t byte) {
    static const uint32_t nibbles[16] = {
        CRC_NIBBLE(0),  CRC_NIBBLE(1),  CRC_NIBBLE(2),  CRC_NIBBLE(3),
        CRC_NIBBLE(4),  CRC_NIBBLE(5),  CRC_NIBBLE(6),  CRC_NIBBLE(7),
        CRC_NIBBLE(8),  CRC_NIBBLE(9),  CRC_NIBBLE(10), CRC_NIBBLE(11),
        CRC_NIBBLE(12), CRC_NIBBLE(13), CRC_NIBBLE(14), CRC_NIBBLE(15),
    };
    state ^= byte;
    state = state >> 4 ^ nibbles[state & 15];
    return state >> 4 ^ nibbles[state & 15];
}

/* Adds the last token. `meant` is the hash of the word that it was taken for, or NULL. */
static void add_token(Workspace *work, const uint8_t *text, const uint8_t *code, int32_t weight,
                      const uint32_t *meant) {
    Progress *progress = work->progress;
    if (weight) push_token(work->encoder, code, weight, work->sums);
    progress->tokens++;
    progress->weighted += weight > 0 || progress->token.start < progress->joined;

    uint32_t typed = ~0u, stem = ~(uint32_t)STEM_SEED;
    for (int32_t i = progress->token.start; i < progress->token.end; i++) {
        typed = crc_byte(typed, text[i]);
        if (i - progress->token.start < STEM)
            stem = crc_byte(stem, text[i] >= '0' && text[i] <= '9' ? '0' : text[i]);
    }
    uint32_t word = meant ? *meant : ~typed;
    add_feature(work, ~typed);
    add_feature(work, ~stem);
    add_feature(work, progress->previous * MIXER + word);
    if (meant) add_feature(work, word);
    progress->previous = word;
}

static int32_t read_on(Workspace *work, const uint8_t *text, int32_t size) {
    Progress *progress = work->progress;
    while (next_token(&work->rules, text, size, &progress->at, &progress->token)) {
        const uint8_t *key = text + progress->token.start;
        int32_t length = progress->token.end - progress->token.start;
        if (progress->token.start < progress->joined) {
            add_token(work, text, NULL, 0, NULL);
            continue;
        }
        Span phrase = progress->token;
        int64_t row = -1;
        if (work->has_phrases)
            row = find_phrase(&work->rules, work->keys, text, size, progress->at, &phrase);
        if (row >= 0) progress->joined = phrase.end;
        else row = find_row(work->keys, key, length);
        if (row >= 0)
            add_token(work, text, work->codes + row * work->width, work->weights[row], NULL);
        else if (length > width_at(key)) return NEEDS_GUESS;
        else add_token(work, text, NULL, 0, NULL); /* one character is never guessed at */
    }
    flush_tokens(work->encoder, work->sums);
    int usable = progress->features || 2 * progress->weighted > progress->tokens;
    return usable ? forward(work) : NOTHING_KNOWN;
}

static WIDE int32_t read_on_avx2(Workspace *work, const uint8_t *text, int32_t size) {
    return read_on(work, text, size);
}

/* The best label for a folded text. At NEEDS_GUESS the table lacks `progress->token`. */
EXPORT int32_t bitlex_classify(Workspace *work, const uint8_t *text, int32_t size) {
    for (int32_t i = 0, count = 8 * work->width + work->rank; i < count; i++) work->sums[i] = 0;
    for (int32_t i = 0, bytes = (work->count + 7) >> 3; i < bytes; i++) work->seen[i] = 0;
    *work->progress = (Progress){.previous = TEXT_START};
    return (work->avx2 ? read_on_avx2 : read_on)(work, text, size);
}

/* Goes on after NEEDS_GUESS, with what `add_token` takes. */
EXPORT int32_t bitlex_resume(Workspace *work, const uint8_t *text, int32_t size,
                             const uint8_t *code, int32_t weight, const uint32_t *meant) {
    add_token(work, text, code, weight, meant);
    return (work->avx2 ? read_on_avx2 : read_on)(work, text, size);
}

/* What a token network knows of a token beside its code. text/features.py defines the results. */
#include "crc.h"
#include "token_features.h"

/* These are as in features.py. */
enum { SPACE, DIGIT };                           /* classes of characters; any other is a mark */
enum { TIGHT, SPACED, EDGE, SPACINGS };          /* of a gap */
enum { STEM_BYTES = 5, STEM_SEED = 1, ENDING_BYTES = 3, ENDING_SEED = 2 };
enum { MOST_DIGITS = 5, MOST_LETTERS = 3 };
enum { FIRST_BEFORE = 0, FIRST_AFTER = 64, FIRST_SHAPE = 128, FIRST_CASE = 200 };

typedef struct {
    uint32_t first, last, spacing; /* its first and last mark, or SPACE for none */
} Gap;

static Gap read_gap(const Ranges *classes, const uint8_t *text, int32_t at, int32_t end, int is_edge) {
    Gap gap = {SPACE, SPACE, TIGHT};
    while (at < end) {
        uint32_t mark = take_character(classes, text, &at);
        if (mark == SPACE) gap.spacing = SPACED;
        else gap.last = mark, gap.first = gap.first ? gap.first : mark;
    }
    if (is_edge) gap.spacing = EDGE;
    return gap;
}

static uint32_t hash(const uint8_t *text, int32_t at, int32_t end, uint32_t seed, int zero_digits) {
    uint32_t state = ~seed;
    for (; at < end; at++)
        state = crc_byte(state, zero_digits && text[at] >= '0' && text[at] <= '9' ? '0' : text[at]);
    return ~state;
}

static uint32_t shape_of(const Ranges *classes, const uint8_t *text, const Token *token) {
    uint32_t digits = 0, letters = 0, lookup = token->row < 0 ? (uint32_t)-token->row : 0;
    for (int32_t at = token->span.start; at < token->span.end;)
        if (take_character(classes, text, &at) == DIGIT) digits += digits < MOST_DIGITS;
        else letters += letters < MOST_LETTERS;
    return (lookup * (MOST_LETTERS + 1) + letters) * (MOST_DIGITS + 1) + digits;
}

EXPORT void bitlex_features(const Ranges *classes, const uint8_t *text, const uint8_t *cased,
                            const int32_t *ends, const Token *tokens, intptr_t stride,
                            int32_t count, uint32_t *features) {
    Gap gap = {SPACE, SPACE, EDGE};
    for (int32_t i = 0, text_start = 0; i < count; i++, features += COLUMNS) {
        const Token *token = token_at(tokens, stride, i);
        int32_t start = token->span.start, end = token->span.end, size = end - start;
        while (*ends <= start) text_start = *ends++ + 1;
        if (gap.spacing == EDGE) gap = read_gap(classes, text, text_start, start, 1);
        features[BEFORE] = FIRST_BEFORE + SPACINGS * gap.last + gap.spacing;
        int32_t next = i + 1 < count ? token_at(tokens, stride, i + 1)->span.start : *ends;
        gap = read_gap(classes, text, end, next < *ends ? next : *ends, next >= *ends);
        features[AFTER] = FIRST_AFTER + SPACINGS * gap.first + gap.spacing;

        features[WORD] = hash(text, start, end, 0, 0);
        features[MEANT] = token->lemma ? token->lemma : features[WORD];
        features[STEM] = hash(text, start, size > STEM_BYTES ? start + STEM_BYTES : end, STEM_SEED, 1);
        features[ENDING] = hash(text, size > ENDING_BYTES ? end - ENDING_BYTES : start, end, ENDING_SEED, 1);
        features[SHAPE] = FIRST_SHAPE + shape_of(classes, text, token);
        features[CASE] = FIRST_CASE + (cased[start] != text[start]) + 2 * (cased[end - 1] != text[end - 1]);
    }
}

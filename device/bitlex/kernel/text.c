/* The tokenizer, and look-up in a sorted vocabulary. */
#include "text.h"

uint32_t take_character(const Ranges *ranges, const uint8_t *text, int32_t *at) {
    uint32_t point = text[(*at)++];
    if (point >= 0x80) {
        int more = point < 0xE0 ? 1 : point < 0xF0 ? 2 : 3;
        point &= 0x3Fu >> more;
        while (more--) point = point << 6 | (text[(*at)++] & 0x3Fu);
    }
    const Range *range = ranges->ranges;
    for (intptr_t left = ranges->count; left > 1; left -= left >> 1)
        if (range[left >> 1].first <= point) range += left >> 1;
    return range->value;
}

static inline uint32_t take_class(const Ranges *classes, const uint8_t *text, int32_t *at) {
    uint32_t byte = text[*at];
    if (byte >= 0x80) return take_character(classes, text, at);
    ++*at; /* the algorithm fixes ASCII's classes, and folding has left no capitals */
    return byte - 'a' < 26 || byte - '0' < 10 ? LETTER : byte == '$' ? SINGLE : SEPARATOR;
}

int next_token(const Ranges *classes, const uint8_t *text, int32_t size, int32_t *at, Span *token) {
    int32_t start, end = *at;
    uint32_t kind;
    do {
        if (end >= size) return 0;
        start = end;
        kind = take_class(classes, text, &end);
    } while (kind != LETTER && kind != SINGLE);

    while (kind == LETTER && end < size) {
        int32_t next = end + (text[end] == '\''); /* an apostrophe may join two letters */
        if (next == size || take_class(classes, text, &next) != LETTER) break;
        end = next;
    }
    *at = end;
    if (end - start > 2 && text[end - 2] == '\'' && text[end - 1] == 's') end -= 2;
    token->start = start;
    token->end = end;
    return 1;
}

enum { BELOW = -1 };

/* How the key at a place in the order compares with another: it is BELOW, or else a Match. */
static inline int compare(const Keys *keys, intptr_t place, const uint8_t *key, int32_t size) {
    const uint32_t *bounds = keys->offsets + keys->order[place];
    const uint8_t *stored = keys->data + bounds[0];
    int32_t stored_size = (int32_t)(bounds[1] - bounds[0]);
    for (int32_t i = 0; i < size && i < stored_size; i++)
        if (stored[i] != key[i]) return stored[i] < key[i] ? BELOW : NO_MATCH;
    return stored_size < size ? BELOW : stored_size > size ? PREFIX : EXACT;
}

static enum Match bisect(const Keys *keys, const uint8_t *key, int32_t size, intptr_t *low,
                         intptr_t high) {
    while (*low < high) {
        intptr_t middle = (*low + high) >> 1;
        if (compare(keys, middle, key, size) == BELOW) *low = middle + 1;
        else high = middle;
    }
    return *low < keys->count ? (enum Match)compare(keys, *low, key, size) : NO_MATCH;
}

/* Most words of a text are common ones, so the hint is usually right, and two comparisons show it.
   As it is always checked, threads may write the hints without a lock. */
enum Match seek(const Keys *keys, const uint8_t *key, int32_t size, intptr_t *place) {
    uint32_t hash = 0;
    for (int32_t i = 0; i < size; i++) hash = (hash + key[i]) * 0x9E3779B1u;
    volatile uint32_t *slot = keys->hints + (hash >> 20) % HINTS;
    intptr_t hint = *slot, high = keys->count;
    *place = hint && compare(keys, hint - 1, key, size) == BELOW ? hint : 0;
    if (*place && hint < high && compare(keys, hint, key, size) != BELOW) high = hint;
    enum Match match = bisect(keys, key, size, place, high);
    *slot = (uint32_t)*place;
    return match;
}

enum Match seek_on(const Keys *keys, const uint8_t *key, int32_t size, intptr_t *place) {
    intptr_t high = keys->count;
    for (intptr_t step = 1; *place + step < high; step *= 2) {
        if (compare(keys, *place + step, key, size) == BELOW) *place += step;
        else high = *place + step;
    }
    return bisect(keys, key, size, place, high);
}

int32_t find_row(const Keys *keys, const uint8_t *key, int32_t size) {
    for (intptr_t first = 0; keys; first += keys->count, keys = keys->next) {
        intptr_t place;
        if (seek(keys, key, size, &place) == EXACT) return (int32_t)(first + keys->order[place]);
    }
    return -1;
}

/* `tokens` has room for `size` spans. Returns how many there are. */
EXPORT int32_t bitlex_split(const Ranges *classes, const uint8_t *text, int32_t size, Span *tokens) {
    int32_t at = 0, found = 0;
    while (next_token(classes, text, size, &at, tokens + found)) found++;
    return found;
}

EXPORT int32_t bitlex_row(const Keys *keys, const uint8_t *key, int32_t size) {
    return find_row(keys, key, size);
}

/* Key i is the bytes from offsets[i] to offsets[i + 1]. */
EXPORT void bitlex_find(const Keys *keys, const uint8_t *data, const uint32_t *offsets,
                        int64_t count, int32_t *rows) {
    for (int64_t i = 0; i < count; i++)
        rows[i] = find_row(keys, data + offsets[i], (int32_t)(offsets[i + 1] - offsets[i]));
}

/* Tokens and look-up. text.py holds the twins that define the results. */
#include "text.h"

enum { LONGEST_PHRASE = 64, JOINED = -2 }; /* as in text.py */

/* The class of the character at *at, which moves past it. */
static uint32_t take_character(const Rules *rules, const uint8_t *text, int32_t *at) {
    uint32_t point = text[(*at)++];
    if (point < 0x80) /* fixed by the algorithm, and folding has left no capitals */
        return point - 'a' < 26 || point - '0' < 10 ? LETTER : point == '$' ? SINGLE : SEPARATOR;

    int more = point < 0xE0 ? 1 : point < 0xF0 ? 2 : 3;
    point &= 0x3Fu >> more;
    while (more--) point = point << 6 | (text[(*at)++] & 0x3Fu);

    const Range *range = rules->ranges;
    for (int64_t left = rules->count; left > 1; left -= left >> 1)
        if (range[left >> 1].first <= point) range += left >> 1;
    return range->kind;
}

int next_token(const Rules *rules, const uint8_t *text, int32_t size, int32_t *at, Span *token) {
    int32_t start, end = *at;
    uint32_t kind;
    do {
        if (end >= size) return 0;
        start = end;
        kind = take_character(rules, text, &end);
    } while (kind != LETTER && kind != SINGLE);

    while (kind == LETTER && end < size) {
        int32_t next = end + (text[end] == '\''); /* an apostrophe may join two letters */
        if (next == size || take_character(rules, text, &next) != LETTER) break;
        end = next;
    }
    *at = end;
    if (end - start > 2 && text[end - 2] == '\'' && text[end - 1] == 's') end -= 2;
    token->start = start;
    token->end = end;
    return 1;
}

/* Orders a row's key, cut to `most` bytes, against another key, as memcmp would. */
static int32_t compare(const Keys *keys, uint32_t row, int32_t most, const uint8_t *key,
                       int32_t size) {
    const uint8_t *stored = keys->data + keys->offsets[row];
    int32_t stored_size = (int32_t)(keys->offsets[row + 1] - keys->offsets[row]);
    for (int32_t i = 0; i < size && i < stored_size; i++)
        if (stored[i] != key[i]) return stored[i] - key[i];
    return (stored_size < most ? stored_size : most) - size;
}

/* The first row whose key, cut to `most` bytes, is this one; or -1. */
static int32_t search(const Keys *keys, int32_t most, const uint8_t *key, int32_t size) {
    for (int64_t first = 0; keys; first += keys->count, keys = keys->next) {
        int64_t low = 0, high = keys->count;
        while (low < high) {
            int64_t middle = (low + high) >> 1;
            if (compare(keys, keys->order[middle], most, key, size) < 0) low = middle + 1;
            else high = middle;
        }
        if (low < keys->count && !compare(keys, keys->order[low], most, key, size))
            return (int32_t)(first + keys->order[low]);
    }
    return -1;
}

int32_t find_row(const Keys *keys, const uint8_t *key, int32_t size) {
    return search(keys, INT32_MAX, key, size);
}

int32_t find_phrase(const Rules *rules, const Keys *keys, const uint8_t *text, int32_t size,
                    int32_t at, Span *phrase) {
    uint8_t key[LONGEST_PHRASE];
    int32_t length = 0, copied = phrase->start, longest = -1;
    for (Span token; next_token(rules, text, size, &at, &token);) {
        for (; copied < token.end; copied++) {
            uint8_t byte = text[copied];
            if (byte == '\t' || byte == '-' || byte == '_') byte = ' ';
            if (byte == ' ' && length && key[length - 1] == ' ') continue;
            if (length == LONGEST_PHRASE || byte == '\n') return longest;
            key[length++] = byte;
        }
        if (search(keys, length, key, length) < 0) break; /* no key starts so */
        int32_t row = find_row(keys, key, length);
        if (row >= 0) longest = row, phrase->end = token.end;
    }
    return longest;
}

/* `tokens` has room for `size` spans. Returns how many there are. */
EXPORT int32_t bitlex_split(const Range *ranges, int64_t count, const uint8_t *text, int32_t size,
                            Span *tokens) {
    Rules rules = {ranges, count};
    int32_t at = 0, found = 0;
    while (next_token(&rules, text, size, &at, tokens + found)) found++;
    return found;
}

EXPORT int32_t bitlex_row(const Keys *keys, const uint8_t *key, int32_t size) {
    return find_row(keys, key, size);
}

EXPORT void bitlex_find(const Keys *keys, const uint8_t *text, const Span *tokens, int64_t count,
                        int32_t *rows) {
    for (int64_t i = 0; i < count; i++)
        rows[i] = find_row(keys, text + tokens[i].start, tokens[i].end - tokens[i].start);
}

EXPORT void bitlex_join(const Range *ranges, int64_t range_count, const Keys *keys,
                        const uint8_t *text, int32_t size, const Span *tokens, int64_t count,
                        int32_t *rows) {
    Rules rules = {ranges, range_count};
    for (int64_t i = 0; i + 1 < count; i++) {
        Span phrase = tokens[i];
        int32_t row = find_phrase(&rules, keys, text, size, tokens[i + 1].start, &phrase);
        if (row >= 0) rows[i] = row;
        while (i + 1 < count && tokens[i + 1].start < phrase.end) rows[++i] = JOINED;
    }
}

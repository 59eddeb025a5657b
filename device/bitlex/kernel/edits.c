/* The keys that are one edit away from a word. edits.py holds the twin that defines the result.

   A word has hundreds of edits and few are keys, so a Bloom filter spares most of the searches. */
#include "text.h"

typedef struct {
    const Keys *keys;
    uint64_t *cells; /* [mask + 1], a power of two */
    intptr_t mask;
} Filter;

/* Some bytes, with a polynomial hash: that of two pieces joined follows from theirs. */
typedef struct {
    const uint8_t *start, *end;
    uint64_t hash, power;
} Piece;

static inline Piece piece(const uint8_t *start, const uint8_t *end) {
    static const uint64_t base = 0x100000001B3u; /* FNV's prime */
    Piece made = {start, end, 0, 1};
    for (; start < end; made.power *= base) made.hash = made.hash * base + *start++;
    return made;
}

/* The cell of a key with this hash, and the three bits that the key sets in it. */
static inline uint64_t *cell_of(const Filter *filter, uint64_t hash, uint64_t *bits) {
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15u; /* the last byte has reached few bits */
    *bits = (uint64_t)1 << (hash >> 58) | (uint64_t)1 << (hash >> 52 & 63) |
            (uint64_t)1 << (hash >> 46 & 63);
    return filter->cells + (hash >> 16 & filter->mask);
}

/* The cells start as zeros. */
EXPORT void bitlex_fill_filter(const Filter *filter) {
    for (const Keys *keys = filter->keys; keys; keys = keys->next) {
        const uint8_t *data = keys->data;
        const uint32_t *offsets = keys->offsets;
        for (int64_t row = 0, count = keys->count; row < count; row++) {
            uint64_t bits, hash = piece(data + offsets[row], data + offsets[row + 1]).hash;
            uint64_t *cell = cell_of(filter, hash, &bits);
            *cell |= bits;
        }
    }
}

/* As `find_row`, and quicker for what is no key. */
EXPORT int32_t bitlex_filtered_row(const Filter *filter, const uint8_t *key, int32_t size) {
    uint64_t bits, *cell = cell_of(filter, piece(key, key + size).hash, &bits);
    return bits & ~*cell ? -1 : find_row(filter->keys, key, size);
}

typedef struct {
    Filter filter;
    uint8_t *edit;
    int32_t *rows, found;
} Search;

static int32_t append(uint8_t *out, int32_t at, const Piece *text) {
    for (const uint8_t *byte = text->start; byte < text->end;) out[at++] = *byte++;
    return at;
}

/* Looks for three pieces joined. */
static inline void try_edit(Search *s, const Piece *head, const Piece *middle, const Piece *tail) {
    uint64_t bits, hash = (head->hash * middle->power + middle->hash) * tail->power + tail->hash;
    uint64_t *cell = cell_of(&s->filter, hash, &bits);
    if (bits & ~*cell) return;
    int32_t size = append(s->edit, append(s->edit, append(s->edit, 0, head), middle), tail);
    int32_t row = find_row(s->filter.keys, s->edit, size);
    if (row >= 0) s->rows[s->found++] = row;
}

/* The word and the alphabet end in a zero. `edit` has room for the word and a character more, and
   `rows` for one row for each edit. Returns how many rows there are. */
EXPORT int32_t bitlex_near(const Filter *filter, const uint8_t *word, int32_t size,
                           const uint8_t *alphabet, uint8_t *edit, int32_t *rows) {
    Search s = {*filter, edit, rows, 0};
    const uint8_t *end = word + size;
    for (const uint8_t *here = word, *next;; here = next) {
        next = here + width_at(here);
        Piece head = piece(word, here), from_here = piece(here, end), from_next = piece(next, end);
        for (const uint8_t *at = alphabet; *at; at += width_at(at)) {
            Piece letter = piece(at, at + width_at(at));
            try_edit(&s, &head, &letter, &from_here);            /* an insertion */
            if (*here) try_edit(&s, &head, &letter, &from_next); /* a replacement */
        }
        if (!*here) return s.found;
        Piece middle = piece(here, here);
        try_edit(&s, &head, &middle, &from_next); /* the deletion */
        if (!*next) continue;
        uint8_t swapped[8];
        Piece first = piece(here, next), second = piece(next, next + width_at(next));
        Piece tail = piece(second.end, end);
        middle = piece(swapped, swapped + append(swapped, append(swapped, 0, &second), &first));
        try_edit(&s, &head, &middle, &tail); /* the swap */
    }
}

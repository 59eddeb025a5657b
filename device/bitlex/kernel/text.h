/* The tokenizer, and look-up in a sorted vocabulary. text.py holds the twins. */
#ifndef BITLEX_TEXT_H
#define BITLEX_TEXT_H

#include "kernel.h"

enum { SEPARATOR, LETTER, SINGLE }; /* character classes; a single is a token by itself */

typedef struct {
    uint32_t first, value; /* a run of code points, up to the next range's first */
} Range;

typedef struct {
    const Range *ranges; /* ascending, from code point 0 */
    intptr_t count;
} Ranges;

enum { HINTS = 4096 }; /* as in text.py */

typedef struct Keys {
    const uint8_t *data;     /* the folded words, end to end */
    const uint32_t *offsets; /* [count + 1] into data */
    const uint32_t *order;   /* [count] rows, sorted by key and then by row */
    intptr_t count;
    volatile uint32_t *hints; /* [HINTS]: where in the order a key of that hash was last sought */
    const struct Keys *next; /* a pack's, whose rows follow these; or NULL */
} Keys;

typedef struct {
    int32_t start, end;
} Span;

/* The bytes of the character that starts here; 0 at a zero byte. */
static inline int32_t width_at(const uint8_t *text) {
    return !*text ? 0 : *text < 0x80 ? 1 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
}

/* The value of the range that holds the character at *at, which moves past it. */
uint32_t take_character(const Ranges *ranges, const uint8_t *text, int32_t *at);

/* Finds the first token at or after *at in valid, folded UTF-8, and moves *at past it.
   Returns 0 at the end of the text. */
int next_token(const Ranges *classes, const uint8_t *text, int32_t size, int32_t *at, Span *token);

enum Match { NO_MATCH, PREFIX, EXACT };

/* Sets *place in the order to the first key that is not below this one, and says how that matches. */
enum Match seek(const Keys *keys, const uint8_t *key, int32_t size, intptr_t *place);

/* The same for a key that has grown since *place was found, by galloping on from there. */
enum Match seek_on(const Keys *keys, const uint8_t *key, int32_t size, intptr_t *place);

/* The first row whose key is this one, or -1. */
int32_t find_row(const Keys *keys, const uint8_t *key, int32_t size);

#endif

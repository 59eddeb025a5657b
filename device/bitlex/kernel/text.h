/* Tokens and look-up, for the kernels that start from raw text. */
#ifndef BITLEX_TEXT_H
#define BITLEX_TEXT_H

#include "kernel.h"

enum { SEPARATOR, LETTER, SINGLE }; /* character classes; a single is a token by itself */

typedef struct {
    uint32_t first, kind; /* a run of code points, up to the next range's first */
} Range;

typedef struct {
    const Range *ranges; /* ascending, from code point 0 */
    int64_t count;
} Rules;

typedef struct Keys {
    const uint8_t *data;     /* the folded words, end to end */
    const uint32_t *offsets; /* [count + 1] into data */
    const uint32_t *order;   /* [count] rows, sorted by key and then by row */
    int64_t count;
    const struct Keys *next; /* a pack's, whose rows follow these; or NULL */
} Keys;

typedef struct {
    int32_t start, end;
} Span;

/* Finds the first token at or after *at in valid, folded UTF-8, and moves *at past it.
   Returns 0 at the end of the text. */
int next_token(const Rules *rules, const uint8_t *text, int32_t size, int32_t *at, Span *token);

/* The bytes of the character that starts here; 0 at a zero byte. */
static inline int32_t width_at(const uint8_t *text) {
    return !*text ? 0 : *text < 0x80 ? 1 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
}

/* The first row whose key is this one, or -1. */
int32_t find_row(const Keys *keys, const uint8_t *key, int32_t size);

/* The row of the longest phrase that starts with the token at phrase->start, or -1. The next token
   is at or after `at`. Sets phrase->end if there is one. */
int32_t find_phrase(const Rules *rules, const Keys *keys, const uint8_t *text, int32_t size,
                    int32_t at, Span *phrase);

#endif

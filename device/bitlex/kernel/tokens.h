/* What the reader makes of a text, and the other kernels take. text/tokens.py has the same record. */
#ifndef BITLEX_TOKENS_H
#define BITLEX_TOKENS_H

#include "text.h"

enum { UNKNOWN = -1, JOINED = -2 }; /* in place of a row */

/* The size of a code varies, so tokens lie `stride` bytes apart. */
typedef struct {
    Span span;
    int32_t row;
    uint32_t lemma; /* the CRC-32 of the word that it stands for, or 0 if that is itself */
    uint8_t weight, language, needs_guess, is_first;
    uint8_t script, cost, gap, unused; /* these and `candidate` serve the choice of language */
    int32_t candidate;
    uint8_t code[]; /* and after it, with several languages, an int16_t cost of each */
} Token;

static inline Token *token_at(const Token *tokens, intptr_t stride, intptr_t index) {
    return (Token *)((const uint8_t *)tokens + index * stride);
}

#endif

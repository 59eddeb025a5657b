/* What a token network knows of a token beside its code. text/features.py defines the results. */
#ifndef BITLEX_TOKEN_FEATURES_H
#define BITLEX_TOKEN_FEATURES_H

#include "tokens.h"

enum { WORD, BEFORE, AFTER, MEANT, STEM, ENDING, SHAPE, CASE, COLUMNS }; /* as in features.py */

/* Writes features[count, COLUMNS]. Text i ends at byte ends[i], and one byte parts it from the
   next. `cased` differs from `text` at the capitals. */
EXPORT void bitlex_features(const Ranges *classes, const uint8_t *text, const uint8_t *cased,
                            const int32_t *ends, const Token *tokens, intptr_t stride,
                            int32_t count, uint32_t *features);

#endif

/* From the reader's tokens to vectors and codes. codec.py holds the twin of the second step. */
#include "tokens.h"

#include "encoder.h"

/* Writes vectors[texts, bits]. Text i has the tokens that start before byte ends[i]. */
EXPORT void bitlex_encode_tokens(Encoder *encoder, const Token *tokens, intptr_t stride,
                                 int32_t count, const int32_t *ends, int32_t texts, int32_t bits,
                                 int32_t *vectors) {
    for (int32_t text = 0, end = 0; text < texts; text++, vectors += bits) {
        const Token *first = token_at(tokens, stride, end < count ? end : 0);
        int32_t start = end;
        while (end < count && token_at(tokens, stride, end)->span.start < ends[text]) end++;
        bitlex_encode(encoder, first->code, stride, &first->weight, stride, end - start, vectors);
    }
}

/* Writes codes[count, bits / 8]. */
EXPORT void bitlex_binarize(const int32_t *vectors, int32_t count, int32_t bits, uint8_t *codes) {
    for (; count > 0; count--, vectors += bits) {
        uint64_t total = 0;
        for (int32_t i = 0; i < bits; i++) total += vectors[i] < 0 ? -(int64_t)vectors[i] : vectors[i];
        /* In doubles, which are exact here, since armv7 cannot divide whole numbers. */
        double sum = (double)(uint32_t)(total >> 32) * 4294967296.0 + (double)(uint32_t)total;
        int64_t level = (int32_t)(sum / bits);
        for (int32_t first = 0; first < bits; first += 8) {
            uint32_t byte = 0;
            for (int32_t i = first; i < first + 8; i++)
                byte = byte << 1 | (vectors[i] > (2 * (37 * i & 63) - 63) * level >> 7);
            *codes++ = total ? (uint8_t)byte : 0;
        }
    }
}

/* The slot tagger, from tokens to segments. tagger.py holds the twin. */
#include "network.h"
#include "tokens.h"

enum { COLUMNS = 8 };             /* as in text/features.py */
enum { START, END, ANY, SHARED }; /* the outputs before those of the slots */

typedef struct {
    int32_t first, last, slot; /* `first` and `last` are tokens */
} Segment;

/* A vocabulary of features and scratch memory: `Workspace` in tagger.py. It serves one thread. */
typedef struct {
    Network *network;
    const uint32_t *features; /* [count], ascending */
    intptr_t count;
    uint32_t *rows;   /* [window, COLUMNS + 1] of the embeddings */
    int16_t *outputs; /* [window, SHARED + slots] */
    int32_t *open;    /* [slots]: the best score with that slot unfinished, less the best of all */
    int32_t *began;   /* [slots]: where it began */
    Segment *choices; /* [window]: the segment that ends at a token, if its slot is not -1 */
} Tagger;

static uint32_t row_of(const Tagger *tagger, uint32_t feature) {
    intptr_t at = 0;
    for (intptr_t left = tagger->count; left > 1; left -= left >> 1)
        at += tagger->features[at + (left >> 1)] <= feature ? left >> 1 : 0;
    return tagger->features[at] == feature ? (uint32_t)at + 1 : 0;
}

/* Viterbi's forward pass over one window. */
static void choose(const Tagger *tagger, const uint8_t *allowed, int32_t count) {
    intptr_t slots = tagger->network->head->outputs - SHARED;
    const int16_t *scores = tagger->outputs;
    int32_t *open = tagger->open, *began = tagger->began;
    for (int32_t at = 0, gain = 0; at < count; at++, scores += SHARED + slots) {
        int32_t gained = gain;
        Segment choice = {at, at, -1};
        gain = 0;
        for (int32_t slot = 0; slot < slots; slot++) {
            if (!allowed[slot]) continue;
            if (!at || scores[START] > (open[slot] -= gained))
                open[slot] = scores[START], began[slot] = at;
            open[slot] += scores[ANY] + scores[SHARED + slot];
            if (open[slot] + scores[END] > gain)
                gain = open[slot] + scores[END], choice.first = began[slot], choice.slot = slot;
        }
        tagger->choices[at] = choice;
    }
}

/* Tags the tokens from `first` to `end`, each of which also has the feature `label`. Returns the
   number of segments, which come in no order. */
EXPORT int32_t bitlex_tag(const Tagger *tagger, const Token *tokens, intptr_t stride,
                          const uint32_t *features, int32_t first, int32_t end, int32_t label,
                          const uint8_t *allowed, Segment *segments) {
    int32_t found = 0, window = (int32_t)tagger->network->window;
    for (uint32_t label_row = row_of(tagger, (uint32_t)label); first < end; first += window) {
        int32_t count = end - first < window ? end - first : window;
        const uint32_t *feature = features + (intptr_t)first * COLUMNS;
        uint32_t *row = tagger->rows;
        for (int32_t at = 0; at < count; at++) {
            for (int column = 0; column < COLUMNS; column++) *row++ = row_of(tagger, *feature++);
            *row++ = label_row;
        }
        const Token *token = token_at(tokens, stride, first);
        bitlex_run(tagger->network, token->code, (size_t)stride, &token->weight, (size_t)stride,
                   tagger->rows, 4 * (COLUMNS + 1), count, tagger->outputs);
        choose(tagger, allowed, count);
        for (int32_t at = count - 1; at >= 0; at = tagger->choices[at].first - 1) {
            Segment choice = tagger->choices[at];
            choice.first += first, choice.last += first;
            if (choice.slot >= 0) segments[found++] = choice;
        }
    }
    return found;
}

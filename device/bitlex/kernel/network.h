/* The token network: gated convolutions (ReGLU) over a text's tokens, in whole numbers.
   network.py holds the twin that defines the results. */
#ifndef BITLEX_NETWORK_H
#define BITLEX_NETWORK_H

#include "dense.h"

enum { LIMIT = 1023 }; /* of an activation, as in network.py */

typedef struct Block {
    const Matrix *gates, *values; /* over a token and its two neighbours */
    const Matrix *mean;           /* the gates and then the values, over the window's mean */
    const int8_t *down;           /* [hidden, size]: the down projection, transposed */
    intptr_t dilation;
    const struct Block *next; /* or NULL */
} Block;

/* A network's weights and scratch memory: `Workspace` in network.py. It serves one thread. */
typedef struct {
    const Dense *dense;
    const int16_t *lookup;    /* [nibbles of the input, 16, size]: the input layer's partial sums */
    const int8_t *embeddings; /* [buckets, embedding_size] */
    const Block *blocks;
    const Matrix *head, *head_mean;
    intptr_t width, size, window; /* width is a code's bytes */
    intptr_t features, buckets, embedding_size;

    int16_t *states;    /* [window, size] */
    int16_t *taps;      /* [window, 3 * size]: each state between its two neighbours */
    int16_t *mean;      /* [size] */
    int32_t *sums;      /* [window, widest] */
    int32_t *mean_sums; /* [2 * widest] */
    int32_t *values;    /* [widest] */
    int32_t *totals;    /* [size] */
    int32_t *active;    /* [hidden]: a token's open gates */
} Network;

/* Writes outputs[count, head->outputs] for one text. Token i has its code at
   codes + i * code_stride, and likewise a weight and `network->features` hashes. Strides are in
   bytes. The code of a token of weight 0 is not read. */
EXPORT void bitlex_run(Network *network, const uint8_t *codes, size_t code_stride,
                       const uint8_t *weights, size_t weight_stride, const uint32_t *features,
                       size_t feature_stride, int32_t count, int16_t *outputs);

ALWAYS_INLINE int32_t clip(int32_t value, int32_t low, int32_t high) {
    value = value < low ? low : value;
    return value > high ? high : value;
}

/* From a sum of products to an activation: a weight's step is 1/256. */
ALWAYS_INLINE int32_t rescale(int32_t sum) { return (sum + 128) >> 8; }

#endif

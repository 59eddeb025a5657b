/* The context layer, a token at a time. context.py holds the twin that defines the results. */
#ifndef BITLEX_CONTEXT_H
#define BITLEX_CONTEXT_H

#include "dense.h"

typedef struct {
    Dense local, whole; /* over a token and its neighbours, and over the window's mean */
} Mixer;

typedef struct {
    Mixer mixer;
    Dense back;
} Block;

typedef struct {
    Dense input, output;
    Mixer units;
    const Block *blocks;
    int32_t block_count, bits;
} Context;

/* Room to work in, and the tokens of a window that is not yet full. One thread uses it at a time. */
typedef struct {
    const Context *context;
    int16_t *inputs; /* [WINDOW, input.inputs] */
    int16_t *states; /* [WINDOW + 2, input.outputs], whose first row stays zero */
    int16_t *units;  /* [WINDOW, widest] */
    int16_t *pooled; /* [widest] */
    int32_t *sums;   /* [WINDOW + 1, widest] */
    uint8_t *weights; /* [WINDOW] */
    int32_t instructions, count;
} Window;

/* Takes a token whose weight is above zero. A full window is added to vector[bits]. */
void push_to_window(Window *window, const uint8_t *code, int32_t weight, int32_t *vector);

/* Adds what is left, at the end of a text. */
void flush_window(Window *window, int32_t *vector);

#endif

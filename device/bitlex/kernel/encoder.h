/* From a text's codes and weights to its vector. encoder.py holds the twin. */
#ifndef BITLEX_ENCODER_H
#define BITLEX_ENCODER_H

#include "kernel.h"

/* An encoder's weights and scratch memory: `Workspace` in encoder.py. It serves one thread. */
typedef struct Encoder Encoder;

/* Writes one text's vector[bits], and returns how many tokens have a weight. Token i has the code
   at codes + i * code_stride and the weight at weights[i * weight_stride]. One of weight 0 is
   ignored, and its code is not read. */
EXPORT int32_t bitlex_encode(Encoder *encoder, const uint8_t *codes, size_t code_stride,
                             const uint8_t *weights, size_t weight_stride, int32_t count,
                             int32_t *vector);

#endif

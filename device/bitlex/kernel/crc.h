/* CRC-32, as zlib computes it: start from the inverted seed, and invert the result. */
#ifndef BITLEX_CRC_H
#define BITLEX_CRC_H

#include "kernel.h"

#define CRC_BIT(c) ((c) >> 1 ^ ((c) & 1 ? 0xEDB88320u : 0))
#define CRC_NIBBLE(c) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(c##u))))

static inline uint32_t crc_byte(uint32_t state, uint8_t byte) {
    static const uint32_t nibbles[16] = {
        CRC_NIBBLE(0),  CRC_NIBBLE(1),  CRC_NIBBLE(2),  CRC_NIBBLE(3),
        CRC_NIBBLE(4),  CRC_NIBBLE(5),  CRC_NIBBLE(6),  CRC_NIBBLE(7),
        CRC_NIBBLE(8),  CRC_NIBBLE(9),  CRC_NIBBLE(10), CRC_NIBBLE(11),
        CRC_NIBBLE(12), CRC_NIBBLE(13), CRC_NIBBLE(14), CRC_NIBBLE(15),
    };
    state ^= byte;
    state = state >> 4 ^ nibbles[state & 15];
    return state >> 4 ^ nibbles[state & 15];
}

#endif

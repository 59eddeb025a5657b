#include "kernel.h"

EXPORT void hamming_distances(const uint8_t *codes, size_t count, size_t width,
                              const uint8_t *query, int32_t *out) {
    for (size_t row = 0; row < count; row++, codes += width) {
        uint32_t sum = 0;
        for (size_t i = 0; i < width; i++) {
            uint8_t x = codes[i] ^ query[i];
            x -= (x >> 1) & 0x55;
            x = (x & 0x33) + ((x >> 2) & 0x33);
            sum += (x + (x >> 4)) & 0x0f;
        }
        out[row] = (int32_t)sum;
    }
}

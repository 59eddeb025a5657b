/* The Hamming kernel for any CPU and any C compiler. */
#include "hamming.h"

#define TARGET

typedef uint64_t Plane;

ALWAYS_INLINE void measure_eight(const uint8_t *codes, size_t width, const uint8_t *query,
                                 int32_t *distances) {
    for (size_t i = 0; i < 8; i++)
        distances[i] = (int32_t)plain_distance(codes + i * width, query, width);
}

ALWAYS_INLINE int any_nearer(const uint8_t *codes, size_t width, const uint8_t *query,
                             uint32_t limit) {
    int any = 0;
    for (size_t i = 0; i < STEP; i++)
        any |= plain_distance(codes + i * width, query, width) < limit;
    return any;
}

#include "hamming_scan.h"
#include "hamming_slice.h"

const Kernel hamming_plain = {"plain", measure, scan, LANES, 4, slice, mark};

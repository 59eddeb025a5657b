/* The Hamming kernel for any CPU and any C compiler. */
#include "hamming.h"

#define TARGET

typedef uint64_t Plane;

typedef struct {
    uint32_t of[8];
} Eight;

ALWAYS_INLINE Eight eight(const uint8_t *codes, size_t width, const uint8_t *query) {
    Eight sums;
    for (size_t i = 0; i < 8; i++) sums.of[i] = plain_distance(codes + i * width, query, width);
    return sums;
}

ALWAYS_INLINE void store_eight(Eight sums, int32_t *distances) {
    for (size_t i = 0; i < 8; i++) distances[i] = (int32_t)sums.of[i];
}

ALWAYS_INLINE int any_below(Eight a, Eight b, uint32_t limit) {
    int any = 0;
    for (size_t i = 0; i < 8; i++) any |= (a.of[i] < limit) | (b.of[i] < limit);
    return any;
}

#include "hamming_scan.h"
#include "hamming_slice.h"

const Kernel hamming_plain = {"plain", measure, scan, LANES, 4, slice, mark};

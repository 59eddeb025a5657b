/* A kernel's `measure` and `scan`. The file that includes this one first defines:

     TARGET       the attribute that allows its instructions
     Eight        the distances of eight codes
     eight        computes them
     store_eight  writes them as int32
     any_below    tells whether either of two Eights holds a distance below a limit

   Each common width gets its own copy of the loop, in which the compiler unrolls `eight` and
   keeps the query in registers. */

ALWAYS_INLINE TARGET void measure_width(const uint8_t *codes, size_t steps, size_t width,
                                        const uint8_t *query, int32_t *distances) {
    for (size_t i = 0; i < steps * STEP; i += 8)
        store_eight(eight(codes + i * width, width, query), distances + i);
}

ALWAYS_INLINE TARGET size_t scan_width(const uint8_t *codes, size_t steps, size_t width,
                                       const uint8_t *query, uint32_t limit, int32_t *distances) {
    for (size_t step = 0; step < steps; step++, codes += STEP * width) {
        Eight first = eight(codes, width, query), second = eight(codes + 8 * width, width, query);
        if (any_below(first, second, limit)) {
            store_eight(first, distances);
            store_eight(second, distances + 8);
            return step;
        }
    }
    return steps;
}

static TARGET void measure(const uint8_t *codes, size_t steps, size_t width, const uint8_t *query,
                           int32_t *distances) {
    switch (width) {
    case 8: measure_width(codes, steps, 8, query, distances); break;
    case 16: measure_width(codes, steps, 16, query, distances); break;
    case 32: measure_width(codes, steps, 32, query, distances); break;
    case 64: measure_width(codes, steps, 64, query, distances); break;
    default: measure_width(codes, steps, width, query, distances);
    }
}

static TARGET size_t scan(const uint8_t *codes, size_t steps, size_t width, const uint8_t *query,
                          uint32_t limit, int32_t *distances) {
    switch (width) {
    case 8: return scan_width(codes, steps, 8, query, limit, distances);
    case 16: return scan_width(codes, steps, 16, query, limit, distances);
    case 32: return scan_width(codes, steps, 32, query, limit, distances);
    case 64: return scan_width(codes, steps, 64, query, limit, distances);
    default: return scan_width(codes, steps, width, query, limit, distances);
    }
}

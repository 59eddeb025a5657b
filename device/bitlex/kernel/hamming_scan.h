/* A kernel's `measure` and `scan`. The file that includes this one first defines:

     TARGET         the attribute that allows its instructions
     measure_eight  writes the distances of eight codes
     any_nearer     tells whether one of STEP codes is nearer than a limit

   Each common width gets its own copy of the loop, which the compiler unrolls with the query in
   registers. */

enum { PAGE = 4096 }; /* hardware prefetchers tend to stop at the end of one */

ALWAYS_INLINE TARGET void measure_width(const uint8_t *codes, size_t steps, size_t width,
                                        const uint8_t *query, int32_t *__restrict distances) {
    for (size_t row = 0; row < steps * STEP; row += 8, codes += 8 * width) {
        prefetch(codes, PAGE, 8 * width);
        measure_eight(codes, width, query, distances + row);
    }
}

ALWAYS_INLINE TARGET size_t scan_width(const uint8_t *codes, size_t steps, size_t width,
                                       const uint8_t *query, uint32_t limit) {
    for (size_t step = 0; step < steps; step++, codes += STEP * width) {
        prefetch(codes, PAGE, STEP * width);
        if (any_nearer(codes, width, query, limit)) return step;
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
                          uint32_t limit) {
    switch (width) {
    case 8: return scan_width(codes, steps, 8, query, limit);
    case 16: return scan_width(codes, steps, 16, query, limit);
    case 32: return scan_width(codes, steps, 32, query, limit);
    case 64: return scan_width(codes, steps, 64, query, limit);
    default: return scan_width(codes, steps, width, query, limit);
    }
}

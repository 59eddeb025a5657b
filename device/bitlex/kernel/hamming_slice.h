/* A kernel's `slice` and `mark`: the bit-sliced search that batches use. The file that includes
   this one first defines TARGET and Plane, a word or a vector of words.

   Plane b holds bit b of every code in a tile, so one logic instruction works on hundreds of
   codes. Numbers are held the same way, one plane for each binary digit. Take the bits where a
   query has ones, and let S be a code's ones among them and Z its zeros among all B bits. Then

       2 S + Z = picked bits + B - distance.

   Z is counted once for the whole batch, so a query reads only its picked planes. One with more
   ones than zeros picks its zeros instead, for which 2 S + Z = picked bits + distance. */

enum { LANES = sizeof(Plane) / 8 };

/* Transposes, in every lane, the 64 by 64 matrix of bits that 64 planes form. */
ALWAYS_INLINE TARGET void swap_corners(Plane *rows, unsigned size, uint64_t low_columns) {
    for (unsigned top = 0; top < 64; top += 2 * size)
        for (unsigned row = top; row < top + size; row++) {
            Plane change = (rows[row] >> size ^ rows[row + size]) & low_columns;
            rows[row] ^= change << size;
            rows[row + size] ^= change;
        }
}

ALWAYS_INLINE TARGET void transpose(Plane *rows) {
    swap_corners(rows, 32, 0x00000000ffffffff);
    swap_corners(rows, 16, 0x0000ffff0000ffff);
    swap_corners(rows, 8, 0x00ff00ff00ff00ff);
    swap_corners(rows, 4, 0x0f0f0f0f0f0f0f0f);
    swap_corners(rows, 2, 0x3333333333333333);
    swap_corners(rows, 1, 0x5555555555555555);
}

/* Adds two planes to a digit, and returns the carry. */
ALWAYS_INLINE TARGET Plane add_two(Plane *digit, Plane a, Plane b) {
    Plane differ = a ^ b, carry = (differ & *digit) | (~differ & a);
    *digit ^= differ;
    return carry;
}

ALWAYS_INLINE TARGET Plane add_four(Plane *digits, const uint64_t *tile, const uint16_t *at) {
    Plane a = add_two(digits, *(const Plane *)(tile + at[0]), *(const Plane *)(tile + at[1]));
    Plane b = add_two(digits, *(const Plane *)(tile + at[2]), *(const Plane *)(tile + at[3]));
    return add_two(digits + 1, a, b);
}

ALWAYS_INLINE TARGET Plane add_eight(Plane *digits, const uint64_t *tile, const uint16_t *at) {
    Plane a = add_four(digits, tile, at), b = add_four(digits, tile, at + 4);
    return add_two(digits + 2, a, b);
}

/* Adds the planes that start at tile + at[0..16) to a number of `count` digits. */
ALWAYS_INLINE TARGET void add_sixteen(Plane *digits, size_t count, const uint64_t *tile,
                                      const uint16_t *at) {
    Plane a = add_eight(digits, tile, at), b = add_eight(digits, tile, at + 8);
    Plane carry = add_two(digits + 3, a, b);
    for (size_t d = 4; d < count; d++) {
        Plane next = digits[d] & carry;
        digits[d] ^= carry;
        carry = next;
    }
}

static TARGET void slice(const uint8_t *codes, size_t width, uint64_t *tile) {
    static const uint16_t in_order[16] = {
        0,         LANES,     2 * LANES,  3 * LANES,  4 * LANES,  5 * LANES,  6 * LANES,  7 * LANES,
        8 * LANES, 9 * LANES, 10 * LANES, 11 * LANES, 12 * LANES, 13 * LANES, 14 * LANES, 15 * LANES,
    };
    size_t bits = padded_bits(width);
    Plane *planes = (Plane *)tile, none = {0}, ones[MOST_DIGITS];

    for (size_t at = 0; at < width; at += 8) {
        uint64_t *words = tile + 8 * at * LANES;
        for (size_t row = 0; row < 64; row++)
            for (size_t lane = 0; lane < LANES; lane++)
                *words++ = word_at(codes + (64 * lane + row) * width, width, at);
        transpose(planes + 8 * at);
    }
    planes[bits] = none;

    /* Z = B - ones = ~(~B + ones) */
    for (size_t d = 0; d < MOST_DIGITS; d++) ones[d] = bits >> d & 1 ? none : ~none;
    for (size_t b = 0; b < bits; b += 16) add_sixteen(ones, MOST_DIGITS, tile + b * LANES, in_order);
    for (size_t d = 0; d < MOST_DIGITS; d++) planes[bits + 1 + d] = ~ones[d];
}

/* The codes for which 2 S + Z, a number of `count` digits, is at least `bound`. */
ALWAYS_INLINE TARGET Plane reaching(const uint64_t *tile, size_t bits, size_t count,
                                    const Picks *query, size_t bound) {
    Plane none = {0}, reached = ~none, digits[MOST_DIGITS];
    for (size_t d = 0; d < count; d++) digits[d] = ((const Plane *)tile)[bits + 1 + d];
    for (size_t i = 0; i < query->count; i += 16)
        add_sixteen(digits + 1, count - 1, tile, query->planes + i);
    for (size_t d = 0; d < count; d++) {
        Plane spare = none + ((uint64_t)(bound >> d & 1) - 1); /* set where the bound has a 0 */
        Plane differ = digits[d] ^ spare;
        reached = (differ & reached) | (~differ & spare);
    }
    return reached;
}

static TARGET int mark(const uint64_t *tile, size_t width, const Picks *query, uint32_t limit,
                       uint64_t *marks) {
    size_t bits = padded_bits(width);
    size_t bound = query->count + (query->of_zeros ? limit : bits + 1 - limit);
    /* The sum and the bound are at most 1.5 B + 1. */
    Plane reached = bits <= 256 ? reaching(tile, bits, 9, query, bound)
                                : reaching(tile, bits, MOST_DIGITS, query, bound);
    union {
        Plane plane;
        uint64_t words[LANES];
    } nearer = {query->of_zeros ? ~reached : reached};
    uint64_t any = 0;
    for (size_t lane = 0; lane < LANES; lane++) any |= marks[lane] = nearer.words[lane];
    return any != 0;
}

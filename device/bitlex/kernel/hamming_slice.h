/* A kernel's `slice` and `mark`: the bit-sliced search that batches use. The file that includes
   this one first defines TARGET and Plane, a word or a vector of words.

   Plane b holds bit b of every code in a tile, so one logic instruction works on hundreds of
   codes. Numbers are held the same way, one plane for each binary digit. Take the bits where a
   query has ones, and let S be a code's ones among them and Z its zeros among all B bits. Then

       2 S + Z = picked bits + B - distance.

   Z is counted once for the whole batch, so a query reads only its picked planes. One with more
   ones than zeros picks its zeros instead, for which 2 S + Z = picked bits + distance. */

enum { LANES = sizeof(Plane) / 8 };

typedef union {
    Plane plane;
    uint64_t words[LANES];
} Words;

ALWAYS_INLINE TARGET Plane gather(const uint8_t *first, size_t stride) {
    Words gathered;
    UNROLLED for (size_t lane = 0; lane < LANES; lane++)
        gathered.words[lane] = load_word(first + lane * stride);
    return gathered.plane;
}

/* Swaps the corners of square blocks of bits, whose rows are `apart` apart among these eight. */
ALWAYS_INLINE TARGET void swap_corners(Plane *rows, size_t apart, unsigned size, uint64_t columns) {
    UNROLLED for (size_t row = 0; row < 8; row++) {
        if (row & apart) continue;
        Plane change = (rows[row] >> size ^ rows[row + apart]) & columns;
        rows[row] ^= change << size;
        rows[row + apart] ^= change;
    }
}

/* Makes 64 planes from one word of each code. In each lane that transposes a 64 by 64 matrix of
   bits, which takes six rounds of swaps: three at a time on eight rows, which fit in registers. */
ALWAYS_INLINE TARGET void transpose(const uint8_t *words, size_t width, uint64_t mask,
                                    Plane *planes) {
    Plane rows[8];
    for (size_t first = 0; first < 8; first++) {
        UNROLLED for (size_t i = 0; i < 8; i++)
            rows[i] = gather(words + (first + 8 * i) * width, 64 * width) & mask;
        swap_corners(rows, 4, 32, 0x00000000ffffffff);
        swap_corners(rows, 2, 16, 0x0000ffff0000ffff);
        swap_corners(rows, 1, 8, 0x00ff00ff00ff00ff);
        UNROLLED for (size_t i = 0; i < 8; i++) planes[first + 8 * i] = rows[i];
    }
    for (size_t first = 0; first < 64; first += 8) {
        UNROLLED for (size_t i = 0; i < 8; i++) rows[i] = planes[first + i];
        swap_corners(rows, 4, 4, 0x0f0f0f0f0f0f0f0f);
        swap_corners(rows, 2, 2, 0x3333333333333333);
        swap_corners(rows, 1, 1, 0x5555555555555555);
        UNROLLED for (size_t i = 0; i < 8; i++) planes[first + i] = rows[i];
    }
}

/* Adds two planes to a digit, and returns the carry. */
ALWAYS_INLINE TARGET Plane add_two(Plane *digit, Plane a, Plane b) {
    Plane differ = a ^ b, carry = (differ & *digit) | (~differ & a);
    *digit ^= differ;
    return carry;
}

ALWAYS_INLINE TARGET Plane add_four(Plane *digits, const uint8_t *tile, const uint32_t *at) {
    Plane a = add_two(digits, *(const Plane *)(tile + at[0]), *(const Plane *)(tile + at[1]));
    Plane b = add_two(digits, *(const Plane *)(tile + at[2]), *(const Plane *)(tile + at[3]));
    return add_two(digits + 1, a, b);
}

ALWAYS_INLINE TARGET Plane add_eight(Plane *digits, const uint8_t *tile, const uint32_t *at) {
    Plane a = add_four(digits, tile, at), b = add_four(digits, tile, at + 4);
    return add_two(digits + 2, a, b);
}

/* Adds the planes that start at tile + at[0..16) to a number of `count` digits. */
ALWAYS_INLINE TARGET void add_sixteen(Plane *digits, size_t count, const uint8_t *tile,
                                      const uint32_t *at) {
    Plane a = add_eight(digits, tile, at), b = add_eight(digits, tile, at + 8);
    Plane carry = add_two(digits + 3, a, b);
    UNROLLED for (size_t d = 4; d < count; d++) {
        Plane next = digits[d] & carry;
        digits[d] ^= carry;
        carry = next;
    }
}

static TARGET void slice(const uint8_t *codes, size_t width, uint8_t *tile) {
    size_t bits = padded_bits(width);
    Plane *planes = (Plane *)tile, none = {0}, ones[MOST_DIGITS];
    uint32_t in_order[16];
    for (size_t i = 0; i < 16; i++) in_order[i] = (uint32_t)(i * sizeof(Plane));

    for (size_t at = 0; at < width; at += 8) {
        prefetch(codes, 64 * LANES * (width + at), 64 * LANES * 8); /* a share of the next tile */
        transpose(codes + at, width, load_word(leading_bytes(width - at)), planes + 8 * at);
    }
    planes[bits] = none;

    /* Z = B - ones = ~(~B + ones) */
    UNROLLED for (size_t d = 0; d < MOST_DIGITS; d++) ones[d] = bits >> d & 1 ? none : ~none;
    for (size_t b = 0; b < bits; b += 16)
        add_sixteen(ones, MOST_DIGITS, tile + b * sizeof(Plane), in_order);
    UNROLLED for (size_t d = 0; d < MOST_DIGITS; d++) planes[bits + 1 + d] = ~ones[d];
}

/* The codes for which 2 S + Z, a number of `count` digits, is at least `bound`. */
ALWAYS_INLINE TARGET Plane reaching(const uint8_t *tile, size_t bits, size_t count,
                                    const Picks *query, size_t bound) {
    static const uint64_t unless[2] = {~(uint64_t)0, 0};
    Plane none = {0}, reached = ~none, digits[MOST_DIGITS];
    UNROLLED for (size_t d = 0; d < count; d++) digits[d] = ((const Plane *)tile)[bits + 1 + d];
    for (size_t i = 0; i < query->count; i += 16)
        add_sixteen(digits + 1, count - 1, tile, query->offsets + i);
    UNROLLED for (size_t d = 0; d < count; d++) {
        Plane spare = none | unless[bound >> d & 1]; /* set where the bound has a 0 */
        reached = (reached & digits[d]) | (spare & (reached | digits[d]));
    }
    return reached;
}

static TARGET int mark(const uint8_t *tile, size_t width, const Picks *query, uint32_t limit,
                       uint64_t *marks) {
    size_t bits = padded_bits(width);
    size_t bound = query->count + (query->of_zeros ? limit : bits + 1 - limit);
    /* The sum and the bound are at most 1.5 B + 1. */
    Plane reached = bits <= 256 ? reaching(tile, bits, 9, query, bound)
                                : reaching(tile, bits, MOST_DIGITS, query, bound);
    Words nearer = {query->of_zeros ? ~reached : reached};
    uint64_t any = 0;
    for (size_t lane = 0; lane < LANES; lane++) any |= marks[lane] = nearer.words[lane];
    return any != 0;
}

/* What the Hamming search (hamming.c) asks of a kernel, and the plain distance that defines it. */
#ifndef BITLEX_HAMMING_H
#define BITLEX_HAMMING_H

#include "kernel.h"

enum {
    STEP = 16,            /* codes that a kernel measures at once */
    OVERREAD = 64,        /* bytes that it may read, and ignore, past a code or a query */
    WIDEST_VECTOR = 4096, /* bytes; vector sums are 16 bits wide, so wider codes go one by one */
    WIDEST_SLICED = 128,  /* bytes; a tile of wider codes would crowd the first-level cache */
};

/* A query as the bit-sliced search reads it: the planes where it has its rarer bit value. */
typedef struct {
    uint32_t count;
    uint32_t of_zeros;
    uint32_t offsets[WIDEST_SLICED * 8 / 2]; /* bytes into a tile, padded to a multiple of 16 */
} Picks;

typedef struct {
    const char *name;

    /* Writes the distances of `steps * STEP` codes. */
    void (*measure)(const uint8_t *codes, size_t steps, size_t width, const uint8_t *query,
                    int32_t *distances);

    /* The first step that holds a code nearer than `limit`, or `steps` if there is none. */
    size_t (*scan)(const uint8_t *codes, size_t steps, size_t width, const uint8_t *query,
                   uint32_t limit);

    size_t lanes;      /* 64-bit words in a plane; a tile holds 64 * lanes codes */
    size_t slice_from; /* queries that repay the slicing */

    /* Turns one tile's worth of codes into planes. */
    void (*slice)(const uint8_t *codes, size_t width, uint8_t *tile);

    /* Sets a bit in `marks[lanes]` for each code nearer than `limit`. Returns 0 if none is. */
    int (*mark)(const uint8_t *tile, size_t width, const Picks *query, uint32_t limit,
                uint64_t *marks);
} Kernel;

extern const Kernel hamming_avx512, hamming_avx2, hamming_neon, hamming_plain;

/* A tile has a plane for each bit of a code padded to whole words, then a plane of zeros,
   then the digits of each code's number of zero bits. */
enum { MOST_DIGITS = 11 };

ALWAYS_INLINE size_t padded_bits(size_t width) { return (width + 7) / 8 * 64; }

ALWAYS_INLINE uint64_t load_bytes(const uint8_t *bytes, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++) word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

ALWAYS_INLINE uint64_t load_word(const uint8_t *bytes) {
#ifdef __GNUC__
    uint64_t word;
    __builtin_memcpy(&word, bytes, 8);
    return word;
#elif defined(_MSC_VER) && defined(_WIN64)
    return *(const __unaligned uint64_t *)bytes; /* MSVC has no strict aliasing */
#else
    return load_bytes(bytes, 8);
#endif
}

ALWAYS_INLINE uint32_t count_ones(uint64_t x) {
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
    return (uint32_t)(x * 0x0101010101010101 >> 56);
}

/* Reads no byte past either code. */
ALWAYS_INLINE uint32_t plain_distance(const uint8_t *a, const uint8_t *b, size_t width) {
    uint32_t sum = 0;
    size_t at = 0;
    for (; at + 8 <= width; at += 8) sum += count_ones(load_word(a + at) ^ load_word(b + at));
    return sum + count_ones(load_bytes(a + at, width - at) ^ load_bytes(b + at, width - at));
}

/* Asks for `size` bytes that lie `ahead` of a pointer, and may lie past the end of the codes.
   Only on x86: on ARM the hints take issue slots, and no gain has been measured. */
ALWAYS_INLINE void prefetch(const uint8_t *bytes, size_t ahead, size_t size) {
#ifdef VECTOR_X86
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const void *)((uintptr_t)bytes + ahead + at));
#else
    (void)bytes, (void)ahead, (void)size;
#endif
}

/* A mask of up to 64 bytes, for a load that may pass a code's end: `count` bytes of ones first. */
ALWAYS_INLINE const uint8_t *leading_bytes(size_t count) {
    static const int64_t edge[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return (const uint8_t *)edge + (count < 64 ? 64 - count : 0);
}

#endif

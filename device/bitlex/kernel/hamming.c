/* Exact top-k Hamming search over uint8[count, width], with any kernel.

   OVERREAD readable bytes must follow the queries. None need follow the codes, which may end
   where a mapped file does: their last few rows are measured one by one. */
#include "hamming.h"

enum {
    BLOCK_BYTES = 16384, /* codes that stay in the first-level cache while each query scans them */
    BATCH = 256,         /* queries that share one pass over the codes */
    ID_BITS = 40,
};

typedef struct {
    const Kernel *kernel;
    const uint8_t *codes;
    size_t count, width;
    const uint8_t *queries;
    size_t query_count, k;
    uint64_t *heaps; /* [query_count, k] */
} Search;

/* A query's best k are a heap of keys, distance << ID_BITS | id, with the worst on top.
   Keys order as the answer does: by distance, then by id. */

static void replace_top(uint64_t *heap, size_t size, uint64_t key) {
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && heap[child + 1] > heap[child];
        if (heap[child] <= key) break;
        heap[at] = heap[child];
    }
    heap[at] = key;
}

static inline void offer(uint64_t *heap, size_t k, uint32_t distance, size_t id) {
    uint64_t key = (uint64_t)distance << ID_BITS | id;
    if (key < heap[0]) replace_top(heap, k, key);
}

/* Codes come in order of id, so one must be strictly nearer than this to enter. */
static inline uint32_t limit_of(const uint64_t *heap) { return (uint32_t)(heap[0] >> ID_BITS); }

/* Leaves the ids, best first, where the heap was. */
static void unpack_heap(uint64_t *heap, size_t k, int32_t *distances) {
    while (k--) {
        uint64_t worst = heap[0];
        replace_top(heap, k, heap[k]);
        distances[k] = (int32_t)(worst >> ID_BITS);
        heap[k] = worst & (((uint64_t)1 << ID_BITS) - 1);
    }
}

/* How many rows, in whole steps, a kernel may read without passing the end of the codes. */
static size_t stepped_rows(size_t count, size_t width) {
    if (width > WIDEST_VECTOR) return 0;
    for (size_t spare = 0; count && spare < OVERREAD; spare += width) count--;
    return count / STEP * STEP;
}

static void scan_rows(const Search *s, size_t query, size_t row, size_t end) {
    const uint8_t *code = s->queries + query * s->width;
    uint64_t *heap = s->heaps + query * s->k;
    int32_t distances[STEP];
    while (row < end) {
        row += STEP * s->kernel->scan(s->codes + row * s->width, (end - row) / STEP, s->width, code,
                                      limit_of(heap));
        if (row == end) return;
        s->kernel->measure(s->codes + row * s->width, 1, s->width, code, distances);
        for (size_t i = 0; i < STEP; i++) offer(heap, s->k, (uint32_t)distances[i], row++);
    }
}

static void offer_row(const Search *s, size_t query, size_t row) {
    const uint8_t *code = s->codes + row * s->width;
    uint32_t distance = plain_distance(code, s->queries + query * s->width, s->width);
    offer(s->heaps + query * s->k, s->k, distance, row);
}

static void scan_blocks(const Search *s, size_t row, size_t end) {
    size_t block = STEP;
    while (2 * block * s->width <= BLOCK_BYTES) block *= 2;
    if (s->query_count == 1) block = end;
    for (; row < end; row += block)
        for (size_t query = 0; query < s->query_count; query++)
            scan_rows(s, query, row, end - row < block ? end : row + block);
}

static inline size_t lowest_one(uint64_t x) { return count_ones(~x & (x - 1)); }

static void pick_planes(const uint8_t *query, size_t width, size_t lanes, Picks *picks) {
    uint64_t words[WIDEST_SLICED / 8];
    size_t bits = padded_bits(width), ones = 0, count = 0;
    for (size_t at = 0; at < width; at += 8) {
        words[at / 8] = load_word(query + at) & load_word(leading_bytes(width - at));
        ones += count_ones(words[at / 8]);
    }
    picks->of_zeros = 2 * ones > bits;
    for (size_t w = 0; w < bits / 64; w++)
        for (uint64_t left = picks->of_zeros ? ~words[w] : words[w]; left; left &= left - 1)
            picks->offsets[count++] = (uint32_t)((64 * w + lowest_one(left)) * 8 * lanes);
    picks->count = (uint32_t)count;
    while (count % 16) picks->offsets[count++] = (uint32_t)(bits * 8 * lanes); /* all zeros */
}

static size_t tile_bytes(const Kernel *kernel, size_t width) {
    return (padded_bits(width) + 1 + MOST_DIGITS) * 8 * kernel->lanes;
}

/* Searches whole tiles from `row` on, and returns the row after them. The heaps must be full. */
static size_t scan_tiles(const Search *s, size_t row, size_t end, uint8_t *scratch) {
    const Kernel *kernel = s->kernel;
    uint8_t *tile = scratch + (0 - (uintptr_t)scratch) % 64;
    uint64_t marks[8];
    Picks *picks = (Picks *)(tile + tile_bytes(kernel, s->width));
    for (size_t query = 0; query < s->query_count; query++)
        pick_planes(s->queries + query * s->width, s->width, kernel->lanes, picks + query);

    for (; end - row >= 64 * kernel->lanes; row += 64 * kernel->lanes) {
        kernel->slice(s->codes + row * s->width, s->width, tile);
        for (size_t query = 0; query < s->query_count; query++) {
            uint32_t limit = limit_of(s->heaps + query * s->k);
            if (!kernel->mark(tile, s->width, picks + query, limit, marks)) continue;
            for (size_t lane = 0; lane < kernel->lanes; lane++)
                for (uint64_t left = marks[lane]; left; left &= left - 1)
                    offer_row(s, query, row + 64 * lane + lowest_one(left));
        }
    }
    return row;
}

static int worth_slicing(const Kernel *kernel, size_t width, size_t query_count) {
    return width <= WIDEST_SLICED && query_count >= kernel->slice_from;
}

static void search_batch(const Search *s, uint8_t *scratch) {
    size_t row = 0, end = stepped_rows(s->count, s->width);
    /* Early on many codes enter the heaps, and tiles give no distances: they only mark codes. */
    size_t early = 1024 + STEP * s->k;
    if (early < end && worth_slicing(s->kernel, s->width, s->query_count)) {
        scan_blocks(s, 0, early);
        row = scan_tiles(s, early, end, scratch);
    }
    scan_blocks(s, row, end);
    for (row = end; row < s->count; row++)
        for (size_t query = 0; query < s->query_count; query++) offer_row(s, query, row);
}

/* The bytes of scratch that `hamming_search` needs. One query needs none. */
EXPORT size_t hamming_scratch(const Kernel *kernel, size_t width, size_t query_count) {
    if (!worth_slicing(kernel, width, query_count)) return 0;
    size_t batch = query_count < BATCH ? query_count : BATCH;
    return 63 + tile_bytes(kernel, width) + batch * sizeof(Picks);
}

/* Fills `distances` and `ids`, each [query_count, k], where 1 <= k <= count. */
EXPORT void hamming_search(const Kernel *kernel, const uint8_t *codes, size_t count, size_t width,
                           const uint8_t *queries, size_t query_count, size_t k,
                           int32_t *distances, uint64_t *ids, uint8_t *scratch) {
    for (size_t i = 0; i < query_count * k; i++) ids[i] = (uint64_t)(8 * width + 1) << ID_BITS;
    for (size_t first = 0; first < query_count; first += BATCH) {
        size_t batch = query_count - first < BATCH ? query_count - first : BATCH;
        uint64_t *heaps = ids + first * k;
        Search s = {kernel, codes, count, width, queries + first * width, batch, k, heaps};
        search_batch(&s, scratch);
    }
    for (size_t query = 0; query < query_count; query++)
        unpack_heap(ids + query * k, k, distances + query * k);
}

/* Fills `distances[count]`. */
EXPORT void hamming_distances(const Kernel *kernel, const uint8_t *codes, size_t count,
                              size_t width, const uint8_t *query, int32_t *distances) {
    size_t row = stepped_rows(count, width);
    kernel->measure(codes, row / STEP, width, query, distances);
    for (; row < count; row++)
        distances[row] = (int32_t)plain_distance(codes + row * width, query, width);
}

/* As `hamming_search`, by a counting sort of all distances, which beats a heap when k is large.
   `scratch` holds 8 * width + 1 numbers of 8 bytes, then `count` of 4. */
EXPORT void hamming_sort(const Kernel *kernel, const uint8_t *codes, size_t count, size_t width,
                         const uint8_t *queries, size_t query_count, size_t k, int32_t *distances,
                         uint64_t *ids, uint64_t *scratch) {
    uint64_t *places = scratch; /* by distance: first a count of codes, then the next one's rank */
    int32_t *every = (int32_t *)(places + 8 * width + 1);
    for (; query_count--; queries += width, distances += k, ids += k) {
        hamming_distances(kernel, codes, count, width, queries, every);
        for (size_t d = 0; d <= 8 * width; d++) places[d] = 0;
        for (size_t row = 0; row < count; row++) places[every[row]]++;
        for (uint64_t d = 0, nearer = 0; d <= 8 * width; d++) {
            nearer += places[d];
            places[d] = nearer - places[d];
        }
        for (size_t row = 0; row < count; row++) {
            if (places[every[row]] >= k) continue;
            uint64_t rank = places[every[row]]++;
            distances[rank] = every[row];
            ids[rank] = row;
        }
    }
}

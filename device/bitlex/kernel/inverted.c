/* The inverted index's loops, and a substring search among its terms.
   inverted.py holds the twins that define the results. */
#include "hamming.h"

/* Page i has the terms from ids[starts[i]] up to ids[ends[i]]. Each distinct term of a page
   takes the next place in `postings`, if that is given, and adds one to counts[term], which is that
   place. A term whose count is negative is passed over. `seen` has a zero for each term. */
EXPORT void bitlex_tally(const int32_t *ids, const int64_t *starts, const int64_t *ends,
                         int32_t pages, int32_t *seen, int64_t *counts, int32_t *postings) {
    for (int32_t page = 0; page < pages; page++)
        for (int64_t at = starts[page]; at < ends[page]; at++) {
            int32_t term = ids[at];
            if (counts[term] < 0) continue;
            int32_t first = seen[term] <= page; /* a branch on this would be slow */
            seen[term] = page + 1;
            counts[term] += first;
            if (postings) postings[counts[term] - 1] = page;
        }
}

/* Term t is on postings[offsets[t]] up to postings[offsets[t + 1]]. Adds each term's gain, if it is
   above zero, to the totals of its pages, which start as zeros. Then writes each such page once, in
   the order met, with its total times its factor, unless that is zero. Returns how many it wrote. */
EXPORT int64_t bitlex_accumulate(const int64_t *offsets, const int32_t *postings,
                                 const int64_t *terms, const float *gains, int64_t count,
                                 const float *factors, float *totals, int64_t *pages,
                                 float *scores) {
    int64_t touched = 0, kept = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!(gains[i] > 0)) continue; /* a total of zero must mean that a page is not listed yet */
        for (int64_t at = offsets[terms[i]]; at < offsets[terms[i] + 1]; at++) {
            int32_t page = postings[at];
            pages[touched] = page;
            touched += totals[page] == 0;
            totals[page] += gains[i];
        }
    }
    for (int64_t i = 0; i < touched; i++) {
        int64_t page = pages[kept] = pages[i];
        scores[kept] = totals[page] * factors[page];
        kept += scores[kept] > 0;
    }
    return kept;
}

enum { BLOCK = 256 }; /* places that are ruled out at once, in a loop that compilers vectorise */

/* Marks the places of a block where four of the needle's bytes fit. Returns whether there is one. */
static int mark(const uint8_t *text, const uint8_t *needle, int64_t size, uint8_t *restrict marks) {
    int64_t second = size >> 2, third = size >> 1, last = size - 1;
    uint8_t a = needle[0], b = needle[second], c = needle[third], d = needle[last], any = 0;
    for (int i = 0; i < BLOCK; i++) {
        marks[i] = (text[i] == a ? 0xFF : 0) & (text[i + second] == b ? 0xFF : 0) &
                   (text[i + third] == c ? 0xFF : 0) & (text[i + last] == d ? 0xFF : 0);
        any |= marks[i];
    }
    return any;
}

static int starts_with(const uint8_t *text, const uint8_t *needle, int64_t size) {
    for (int64_t i = 0; i < size; i++)
        if (text[i] != needle[i]) return 0;
    return 1;
}

static int64_t containing(const uint8_t *data, const int64_t *offsets, int64_t count,
                          const uint8_t *needle, int64_t size, int32_t *strings) {
    int64_t found = 0, string = 0, end = offsets[count] - size + 1;
    uint8_t marks[BLOCK];
    for (int64_t block = offsets[0]; block < end; block += BLOCK) {
        int whole = block + BLOCK <= end; /* the last block is searched without marks */
        if (whole && !mark(data + block, needle, size, marks)) continue;
        for (int64_t at = block; at < block + BLOCK && at < end; at++) {
            while (whole && at + 8 < block + BLOCK && !load_word(marks + (at - block))) at += 8;
            if ((whole && !marks[at - block]) || !starts_with(data + at, needle, size)) continue;
            for (int64_t left = count - string; left > 1; left -= left >> 1)
                if (offsets[string + (left >> 1)] <= at) string += left >> 1;
            if (!found || strings[found - 1] != string) strings[found++] = (int32_t)string;
        }
    }
    return found;
}

static WIDE int64_t containing_avx2(const uint8_t *data, const int64_t *offsets, int64_t count,
                                    const uint8_t *needle, int64_t size, int32_t *strings) {
    return containing(data, offsets, count, needle, size, strings);
}

/* String i is data[offsets[i]] up to data[offsets[i + 1]]. Writes the strings in which the needle
   starts, ascending, and returns how many there are. The needle is not empty. */
EXPORT int64_t bitlex_containing(const uint8_t *data, const int64_t *offsets, int64_t count,
                                 const uint8_t *needle, int64_t size, int32_t *strings,
                                 int32_t avx2) {
    return (avx2 ? containing_avx2 : containing)(data, offsets, count, needle, size, strings);
}

enum { SPAN = 1024 }; /* ids; a run has at most 255 */

/* Run i is the next lengths[i] ids. Writes the sum of each run's values, times its factor. */
EXPORT void bitlex_totals(const uint16_t *ids, const uint8_t *lengths, int64_t runs,
                          const uint16_t *values, const float *factors, float *totals) {
    uint32_t sums[SPAN + 1]; /* running totals: a loop for each run would be mispredicted */
    sums[0] = 0;
    for (int64_t first = 0, end; first < runs; first = end) {
        int32_t count = 0;
        for (end = first; end < runs && count + lengths[end] <= SPAN; end++) count += lengths[end];
        for (int32_t at = 0; at < count; at++) sums[at + 1] = sums[at] + values[ids[at]];
        for (int32_t at = 0; first < end; at += lengths[first++])
            totals[first] = (float)(int32_t)(sums[at + lengths[first]] - sums[at]) * factors[first];
        ids += count;
    }
}

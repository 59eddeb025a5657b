/* Scores pages of text against a query, word by word or by a teacher's codes.
   ranking.py says what each field holds, and has the twins that define the results. */
#include "hamming.h"

enum { WORD_BITS = 6, MOST_WORDS = 1 << WORD_BITS, DIM = 256, QUERY_LENGTH = 1 << 14 };

typedef struct {
    const int64_t *pages, *passages;
    const float *norms;
    const int32_t *term_ids;
    const uint8_t *codes, *weights;
    const float *importance;
    intptr_t width;
} Corpus;

typedef struct {
    float weight, boost, importance, semantic, min_cosine, previous;
} Word;

typedef struct {
    float cosine, bm25, recall, precision, order;
    float floor, synonym, common, folded, k1, b, mean_page, query_bm25, norm;
    float min_passage_cosine, min_before_last;
} Formula;

typedef struct {
    const Word *words;
    const uint8_t *codes;
    int32_t count;
    const int64_t *keys;
    const float *strengths;
    int64_t spellings;
} PackedQuery;

typedef struct {
    const int8_t *matrix;
    const uint8_t *codes;
    const float *scales;
    intptr_t bits;
} Projection;

/* What the passages of one page add up to. */
typedef struct {
    float best[MOST_WORDS], squares[MOST_WORDS], product;
    int related;
} Totals;

static float larger(float a, float b) { return a > b ? a : b; }
static float smaller(float a, float b) { return a < b ? a : b; }

/* Each query word's cosine with a term, and how well the term matches it. */
static void compare(const Corpus *corpus, const PackedQuery *query, const Formula *formula,
                    int64_t term, float *cosines, float *matches) {
    int64_t at = 0;
    for (int64_t high = query->spellings; at < high;) {
        int64_t middle = (at + high) >> 1;
        if (query->keys[middle] >> WORD_BITS < term) at = middle + 1;
        else high = middle;
    }
    int spelt = at < query->spellings && query->keys[at] >> WORD_BITS == term;

    size_t width = (size_t)corpus->width;
    const uint8_t *code = corpus->codes + (size_t)term * width;
    float per_bit = 1.0f / (float)(4 * width), slope = formula->synonym / (1 - formula->floor);
    for (int32_t i = 0; i < query->count; i++) {
        const Word *word = query->words + i;
        const uint8_t *other = query->codes + i * width;
        /* The usual width is spelt out, so that its loop is unrolled. */
        uint32_t distance =
            width == 32 ? plain_distance(code, other, 32) : plain_distance(code, other, width);
        float cosine = 1 - per_bit * (float)(int32_t)distance;
        cosines[i] = spelt ? cosine : cosine * word->semantic;
        float commoner = larger(0, 1 - corpus->importance[term] / word->importance);
        matches[i] =
            larger(0, cosines[i] - formula->floor) * slope * (1 - formula->common * commoner);
    }
    for (; at < query->spellings && query->keys[at] >> WORD_BITS == term; at++) {
        int64_t i = query->keys[at] & (MOST_WORDS - 1);
        cosines[i] = larger(cosines[i], query->strengths[at]);
        matches[i] = larger(matches[i], query->strengths[at]);
    }
}

/* The parts of the score that belong to one passage, which is not empty. */
static float score_passage(const Corpus *corpus, const PackedQuery *query, const Formula *formula,
                           int64_t passage, Totals *page) {
    /* These hold the current term's and the previous one's, in turns. */
    float cosines[2][MOST_WORDS], matches[2][MOST_WORDS];
    float best[MOST_WORDS], pairs[MOST_WORDS], product = 0, matched = 0, importance = 0;
    int64_t first = corpus->passages[passage];
    int32_t last = query->count - 1;
    for (int32_t i = 0; i <= last; i++) best[i] = pairs[i] = 0;
    for (int64_t at = first; at < corpus->passages[passage + 1]; at++) {
        int32_t term = corpus->term_ids[at], now = at & 1;
        float dot = 0, closest = 0;
        compare(corpus, query, formula, term, cosines[now], matches[now]);
        for (int32_t i = 0; i <= last; i++) {
            const Word *word = query->words + i;
            float match = matches[now][i];
            int32_t previous = (int32_t)word->previous;
            dot += word->weight * cosines[now][i];
            closest = larger(closest, match);
            page->squares[i] += match * match;
            page->related |= cosines[now][i] >= word->min_cosine;
            best[i] = larger(best[i], match);
            if (at > first && previous >= 0)
                pairs[i] = larger(pairs[i], match * matches[!now][previous]);
        }
        if (at > first && last && matches[now][last] >= 1)
            page->related |= cosines[!now][last - 1] >= formula->min_before_last;
        product += dot * corpus->weights[term];
        matched += closest * corpus->importance[term];
        importance += corpus->importance[term];
    }
    page->product += product;
    page->related |= product > formula->min_passage_cosine * formula->norm * corpus->norms[passage];

    float recall = 0, order = 0;
    for (int32_t i = 0; i <= last; i++) {
        page->best[i] = larger(page->best[i], best[i]);
        recall += query->words[i].boost * best[i];
        order += pairs[i];
    }
    if (last) order /= (float)last;
    else order = 0.5f * (float)((best[0] >= 1) + (best[0] >= formula->folded));
    return formula->recall * recall + formula->precision * matched / importance +
           formula->order * order;
}

/* 0 unless the page is related. */
static float score_page(const Corpus *corpus, const PackedQuery *query, const Formula *formula,
                        int64_t number, int64_t *best_passage) {
    int64_t first = corpus->pages[number], end = corpus->pages[number + 1];
    Totals page;
    for (int32_t i = 0; i < query->count; i++) page.best[i] = page.squares[i] = 0;
    page.product = 0, page.related = 0;
    float top = -1, norms = 0;
    *best_passage = first;
    for (int64_t passage = first; passage < end; passage++) {
        if (corpus->passages[passage] == corpus->passages[passage + 1]) continue;
        float score = score_passage(corpus, query, formula, passage, &page);
        if (score > top) top = score, *best_passage = passage;
        norms += corpus->norms[passage];
    }
    if (!page.related) return 0;

    float length = (float)(int32_t)(corpus->passages[end] - corpus->passages[first]), bm25 = 0;
    float length_norm = formula->k1 * (1 - formula->b + formula->b * length / formula->mean_page);
    for (int32_t i = 0; i < query->count; i++) {
        float best = page.best[i], squares = page.squares[i];
        if (squares > 0)
            bm25 += query->words[i].boost * best * squares / (squares + length_norm * best * best);
    }
    float cosine = smaller(1, larger(0, page.product / larger(formula->norm * norms, 1e-9f)));
    bm25 = smaller(1, bm25 / formula->query_bm25);
    return smaller(1, top + formula->cosine * cosine + formula->bm25 * bm25);
}

static WIDE float score_page_avx2(const Corpus *corpus, const PackedQuery *query,
                                  const Formula *formula, int64_t number, int64_t *best_passage) {
    return score_page(corpus, query, formula, number, best_passage);
}

/* Writes each page's score and its best passage. */
EXPORT void bitlex_score(const Corpus *corpus, const Formula *formula, const Word *words,
                         const uint8_t *codes, int32_t word_count, const int64_t *keys,
                         const float *strengths, int64_t spellings, const int64_t *pages,
                         int64_t count, float *scores, int64_t *passages, int32_t avx2) {
    PackedQuery query = {words, codes, word_count, keys, strengths, spellings};
    for (int64_t n = 0; n < count; n++)
        scores[n] =
            (avx2 ? score_page_avx2 : score_page)(corpus, &query, formula, pages[n], passages + n);
}

static void project(const Projection *map, const int32_t *vector, const int32_t *terms,
                    int32_t count, float *restrict out) {
    for (int32_t i = 0; i < DIM; i++) out[i] = 0;
    for (intptr_t bit = 0; bit < map->bits; bit++) {
        const int8_t *row = map->matrix + bit * DIM;
        for (int32_t i = 0; i < DIM; i++) out[i] += (float)vector[bit] * row[i];
    }
    for (int32_t n = 0; n < count; n++) {
        const uint8_t *code = map->codes + (size_t)terms[n] * (DIM / 8);
        float scale = map->scales[terms[n]];
        for (int32_t i = 0; i < DIM; i++)
            out[i] += scale * (float)((code[i / 8] >> (7 - i % 8) & 1) * 2 - 1);
    }
}

static WIDE void project_avx2(const Projection *map, const int32_t *vector, const int32_t *terms,
                              int32_t count, float *out) {
    project(map, vector, terms, count, out);
}

/* Writes a text's vector in a teacher's space. */
EXPORT void bitlex_project(const Projection *map, const int32_t *vector, const int32_t *terms,
                           int32_t count, float *out, int32_t avx2) {
    (avx2 ? project_avx2 : project)(map, vector, terms, count, out);
}

static void scan(const uint8_t *codes, const float *scales, const int64_t *bounds, int64_t count,
                 const int16_t *query, float *best) {
    int32_t total = 0;
    for (int32_t i = 0; i < DIM; i++) total += query[i];
    for (int64_t n = 0; n < count; n++) {
        float top = 0;
        for (int64_t row = bounds[n]; row < bounds[n + 1]; row++) {
            const uint8_t *code = codes + (size_t)row * (DIM / 2);
            int32_t product = 0;
            int16_t levels[DIM]; /* since CPUs add up products of 16 bits in one instruction */
            for (int32_t i = 0; i < DIM / 2; i++)
                levels[i] = code[i] >> 4, levels[DIM / 2 + i] = code[i] & 15;
            for (int32_t i = 0; i < DIM; i++) product += levels[i] * query[i];
            top = larger(top, scales[row] * (float)(2 * product - 15 * total));
        }
        best[n] = top / (2 * QUERY_LENGTH);
    }
}

static WIDE void scan_avx2(const uint8_t *codes, const float *scales, const int64_t *bounds,
                           int64_t count, const int16_t *query, float *best) {
    scan(codes, scales, bounds, count, query, best);
}

/* Writes the query's greatest cosine in each run of 4-bit codes. */
EXPORT void bitlex_scan(const uint8_t *codes, const float *scales, const int64_t *bounds,
                        int64_t count, const int16_t *query, float *best, int32_t avx2) {
    (avx2 ? scan_avx2 : scan)(codes, scales, bounds, count, query, best);
}

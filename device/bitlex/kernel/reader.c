/* From folded text to tokens: their rows, phrases, languages and codes.
   The package bitlex.text defines the results, and guesses at the tokens that stay unknown. */
#include "tokens.h"

enum { LONGEST_PHRASE = 64, LONGEST_RESPELT = 256 };         /* bytes, as in text/ */
enum { REACH = 5, STOP_DISTANCE = 4, OTHER_SCRIPT = 1 << 12 }; /* as in text/language_id.py */
static const int NEARNESS[REACH + 1] = {6, 7, 3, 2, 1, 1};

typedef struct {
    const Keys *keys;
    const uint8_t *codes, *weights;
    const uint32_t *translations; /* or NULL */
    const Keys *respelling;       /* each key is a letter and what it becomes; or NULL */
    intptr_t has_phrases;
    const uint8_t *costs; /* by row, with those of JOINED and UNKNOWN before them */
    const int16_t *priors; /* by script */
} Language;

typedef struct {
    const Ranges *classes, *scripts;
    const uint8_t *is_lettered; /* by script */
    const Language *const *languages;
    intptr_t language_count, width, stride;
} Reader;

typedef struct {
    uint8_t bytes[LONGEST_RESPELT];
    int32_t size;
} Key;

/* Appends text[start:end], respelt, with one space for each gap. Returns 0 at a line's end, or if
   the key would pass `most` bytes. */
static int append(Key *key, int32_t most, const Keys *respelling, const uint8_t *text,
                  int32_t start, int32_t end) {
    while (start < end) {
        const uint8_t *letter = text + start;
        int32_t size = *letter ? width_at(letter) : 1;
        intptr_t place;
        start += size;
        if (respelling && seek(respelling, letter, size, &place) != NO_MATCH) {
            const uint32_t *bounds = respelling->offsets + respelling->order[place];
            letter = respelling->data + bounds[0] + size;
            size = (int32_t)(bounds[1] - bounds[0]) - size;
        }
        for (int32_t i = 0; i < size; i++) {
            uint8_t byte = letter[i];
            if (byte == '\t' || byte == '-' || byte == '_') byte = ' ';
            if (byte == ' ' && key->size && key->bytes[key->size - 1] == ' ') continue;
            if (key->size >= most || byte == '\n') return 0;
            key->bytes[key->size++] = byte;
        }
    }
    return 1;
}

/* Finds the longest word or phrase that starts at the first of some tokens. Returns its length. */
static int32_t longest_match(const Language *language, const uint8_t *text, Token *tokens,
                             intptr_t stride, int32_t count) {
    Span span = tokens->span;
    Key key;
    key.size = 0;
    tokens->candidate = UNKNOWN;
    int fits = append(&key, LONGEST_RESPELT, language->respelling, text, span.start, span.end);
    if (!fits && language->respelling) return 1;
    const uint8_t *word = fits ? key.bytes : text + span.start;
    int32_t size = fits ? key.size : span.end - span.start, longest = 0;
    if (!fits || !language->has_phrases || size > LONGEST_PHRASE) count = 1;

    intptr_t first = 0;
    for (const Keys *keys = language->keys; keys; first += keys->count, keys = keys->next) {
        intptr_t place;
        enum Match match = seek(keys, word, size, &place);
        key.size = size;
        for (int32_t length = 1, end = span.end; match != NO_MATCH; length++) {
            if (match == EXACT && length > longest)
                longest = length, tokens->candidate = (int32_t)(first + keys->order[place]);
            if (length == count) break;
            int32_t start = end;
            end = token_at(tokens, stride, length)->span.end;
            if (!append(&key, LONGEST_PHRASE, language->respelling, text, start, end)) break;
            match = seek_on(keys, key.bytes, key.size, &place);
        }
    }
    return longest ? longest : 1;
}

/* Sets each token's `candidate` to its row in one language. */
static void look_up(const Language *language, const uint8_t *text, Token *tokens, intptr_t stride,
                    int32_t count) {
    for (int32_t i = 0; i < count;) {
        int32_t end = i + longest_match(language, text, token_at(tokens, stride, i), stride, count - i);
        while (++i < end) token_at(tokens, stride, i)->candidate = JOINED;
    }
}

static int16_t *costs_of(const Reader *reader, Token *token) {
    return (int16_t *)(token->code + reader->width + (reader->width & 1));
}

/* The sum of the costs around a token, the nearer the heavier. */
static int32_t window_cost(const Token *tokens, intptr_t stride, int32_t count, int32_t at) {
    int32_t sum = NEARNESS[0] * token_at(tokens, stride, at)->cost;
    for (int32_t i = at, far = 0; i > 0 && (far += token_at(tokens, stride, i)->gap) <= REACH; i--)
        sum += NEARNESS[far] * token_at(tokens, stride, i - 1)->cost;
    for (int32_t i = at + 1, far = 0; i < count; i++) {
        if ((far += token_at(tokens, stride, i)->gap) > REACH) break;
        sum += NEARNESS[far] * token_at(tokens, stride, i)->cost;
    }
    return sum;
}

/* Gives each token the language that has it at the lowest cost, and its row there. */
static void choose_languages(const Reader *reader, const uint8_t *text, Token *tokens,
                             int32_t count) {
    intptr_t stride = reader->stride;
    for (int32_t i = 0, end = tokens->span.start; i < count; i++) {
        Token *token = token_at(tokens, stride, i);
        int32_t at = token->span.start, stops = 0;
        for (; end < at; end++) stops |= text[end] == '.' || text[end] == '!' || text[end] == '?';
        token->gap = (uint8_t)(1 + STOP_DISTANCE * stops);
        token->script = (uint8_t)take_character(reader->scripts, text, &at);
        end = token->span.end;
    }
    for (intptr_t number = 0; number < reader->language_count; number++) {
        const Language *language = reader->languages[number];
        int is_written = number == 0;
        for (int32_t i = 0; i < count; i++) {
            Token *token = token_at(tokens, stride, i);
            is_written |= language->priors[token->script] < OTHER_SCRIPT;
            costs_of(reader, token)[number] = INT16_MAX;
        }
        if (!is_written) continue;
        look_up(language, text, tokens, stride, count);
        for (int32_t i = 0; i < count; i++) {
            Token *token = token_at(tokens, stride, i);
            uint8_t cost = language->costs[token->candidate - JOINED];
            token->cost = reader->is_lettered[token->script] ? cost : 0;
        }
        for (int32_t i = 0; i < count; i++) {
            Token *token = token_at(tokens, stride, i);
            int16_t *costs = costs_of(reader, token);
            costs[number] = (int16_t)(window_cost(tokens, stride, count, i) +
                                      language->priors[token->script]);
            if (token->candidate == UNKNOWN) continue;
            if (token->row == UNKNOWN || costs[number] < costs[token->language])
                token->row = token->candidate, token->language = (uint8_t)number;
        }
    }
}

static void read_text(const Reader *reader, const uint8_t *text, Token *tokens, int32_t count) {
    int is_mixed = reader->language_count > 1;
    intptr_t width = reader->width;
    tokens->is_first = 1;
    if (is_mixed) choose_languages(reader, text, tokens, count);
    else look_up(reader->languages[0], text, tokens, reader->stride, count);
    for (int32_t i = 0; i < count; i++) {
        Token *token = token_at(tokens, reader->stride, i);
        const Language *language = reader->languages[token->language];
        int32_t row = token->row = is_mixed ? token->row : token->candidate;
        int32_t size = token->span.end - token->span.start;
        token->needs_guess = row == UNKNOWN && size > width_at(text + token->span.start);
        if (row < 0) continue;
        token->weight = language->weights[row];
        token->lemma = language->translations ? language->translations[row] : 0;
        const uint8_t *code = language->codes + row * width;
        for (intptr_t byte = 0; byte < width; byte++) token->code[byte] = code[byte];
    }
}

/* Text i ends at byte ends[i], and one byte parts it from the next. `tokens` starts as zeros.
   Returns the number of tokens, which are whole only if that is at most `capacity`. */
EXPORT int32_t bitlex_read(const Reader *reader, const uint8_t *text, const int32_t *ends,
                           int32_t texts, Token *tokens, int32_t capacity) {
    int32_t count = 0;
    for (int32_t i = 0, at = 0; i < texts; at = ends[i++] + 1) {
        int32_t first = count;
        for (Span span; next_token(reader->classes, text, ends[i], &at, &span); count++)
            if (count < capacity) {
                Token *token = token_at(tokens, reader->stride, count);
                token->span = span, token->row = UNKNOWN;
            }
        if (first < count && count <= capacity)
            read_text(reader, text, token_at(tokens, reader->stride, first), count - first);
    }
    return count;
}

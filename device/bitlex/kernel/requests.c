/* From a text's tokens to its clauses. intents/requests.py defines the results. */
#include "token_features.h"
#include "network.h"

/* These are as in requests.py. */
enum { REQUEST = 0, PROHIBITION = 2, INQUIRY = 7 };
enum { KINDS = 8, POLARITIES = 4, STARTS = KINDS + POLARITIES, OUTPUTS };
enum { CODE_BYTES = 8, WINDOW = 64, NEGATOR = 0x80, OWN = 255, GLOSSED = 64, PRIOR = 128 };

/* A request model and scratch memory. One thread uses it at a time. */
typedef struct {
    Network *network;
    const Ranges *classes;
    const uint32_t *words; /* [count], ascending */
    const uint8_t *codes;  /* [count, CODE_BYTES] */
    intptr_t count, margin;
    uintptr_t least_gap; /* that a clause may start after */
} Requests;

typedef struct {
    uint32_t first, end, kind, polarity;
} Clause;

typedef struct {
    uint32_t features[3];
    uint8_t code[CODE_BYTES], weight;
} Input;

static const uint8_t *code_of(const Requests *model, uint32_t word) {
    intptr_t row = 0;
    for (intptr_t left = model->count; left > 1; left -= left >> 1)
        row += model->words[row + (left >> 1)] <= word ? left >> 1 : 0;
    return model->words[row] == word ? model->codes + row * CODE_BYTES : NULL;
}

static void look_up(const Requests *model, const uint32_t *features, Input *input) {
    const uint8_t *own = code_of(model, features[WORD]);
    const uint8_t *code = own ? own : code_of(model, features[MEANT]);
    input->features[0] = features[BEFORE];
    input->features[1] = features[AFTER];
    input->features[2] = features[ENDING];
    input->weight = own ? OWN : code ? GLOSSED : 0;
    for (int i = 0; i < CODE_BYTES; i++) input->code[i] = code ? code[i] : 0;
}

static uint32_t argmax(const int64_t *values, uint32_t count) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) best = values[i] > values[best] ? i : best;
    return best;
}

/* Writes features[count, COLUMNS] of one text, and its clauses after them. Returns their number. */
EXPORT int32_t bitlex_clauses(Requests *model, const uint8_t *text, const int32_t *end,
                              const Token *tokens, intptr_t stride, int32_t count,
                              uint32_t *features) {
    Clause *clauses = (Clause *)(features + (intptr_t)count * COLUMNS), *clause = clauses;
    Input inputs[WINDOW];
    int16_t outputs[WINDOW * OUTPUTS];
    int64_t sums[STARTS];
    int32_t found = 0, negated = 0;
    bitlex_features(model->classes, text, text, end, tokens, stride, count, features);
    for (int32_t token = 0; token < count; token++) {
        int32_t at = token % WINDOW;
        if (!at) {
            int32_t size = count - token < WINDOW ? count - token : WINDOW;
            for (int32_t i = 0; i < size; i++)
                look_up(model, features + (intptr_t)(token + i) * COLUMNS, inputs + i);
            bitlex_run(model->network, inputs->code, sizeof(Input), &inputs->weight, sizeof(Input),
                       inputs->features, sizeof(Input), size, outputs);
        }
        const int16_t *logits = outputs + at * OUTPUTS;
        int starts = !token || (logits[STARTS] > 0 && inputs[at].features[0] >= model->least_gap);
        if (starts) clause = clauses + found++, clause->first = (uint32_t)token, negated = 0;
        for (int i = 0; i < STARTS; i++) sums[i] = logits[i] + (starts ? 0 : sums[i]);
        if (!negated && inputs[at].code[0] >= NEGATOR)
            negated = 1, sums[PROHIBITION] += (int64_t)model->margin * (token - clause->first);
        sums[REQUEST] += PRIOR, sums[INQUIRY] += PRIOR;
        sums[PROHIBITION] += negated * model->margin;
        clause->end = (uint32_t)token + 1;
        clause->kind = argmax(sums, KINDS);
        clause->polarity = argmax(sums + KINDS, POLARITIES);
    }
    return found;
}

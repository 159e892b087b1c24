/* The model just as its file has it, from its start to its end. */
#include "hmm/path.h"

#include <math.h>
#include <stdlib.h>

enum { MATCH, INSERT, DELETE, STATES, LEVEL_BITS = 256, EMPTY = INT32_MIN / 2 };

sw_global_node *sw_global_nodes(const swathe_hmm *model) {
    sw_global_node *nodes = malloc((model->length + 1) * sizeof *nodes);
    for (size_t k = 0; nodes && k <= model->length; k++) {
        sw_global_weights *logs = &nodes[k].logs, *odds = &nodes[k].odds;
        sw_hmm_log_odds(model->nucleotide, model->nodes[k].match, logs->match);
        sw_hmm_log_odds(model->nucleotide, model->nodes[k].insert, logs->insert);
        for (int code = 0; code < SW_FILTER_CODES; code++)
            odds->match[code] = expf(logs->match[code]), odds->insert[code] = expf(logs->insert[code]);
        for (int t = 0; t < SW_TRANSITIONS; t++) logs->to[t] = log(odds->to[t] = model->nodes[k].to[t]);
    }
    return nodes;
}

/* Viterbi's are logarithms. Forward's are odds times 2^exponent, since one row can span more than a double's range. */
typedef struct {
    double in[STATES];
    int exponent;
} cell;

/* The row before the first. Each later one overwrites it. */
static cell *start_row(size_t length, cell empty, sw_hmm_work *work) {
    if (!sw_reserve(&work->vectors, (length + 1) * sizeof(cell))) return NULL;
    cell *row = (cell *)work->vectors.at;
    for (size_t k = 0; k <= length; k++) row[k] = empty;
    return row;
}

/* `from` is the state that `a` comes from, and becomes that of the greater. */
static inline double greater(double a, double b, unsigned b_from, unsigned *from) {
    *from += (b > a) * (b_from - *from);
    return SW_MAX(a, b);
}

static inline double best_into_match(const cell *c, const double *to, unsigned *from) {
    const double emitting = greater(c->in[MATCH] + to[SW_MM], c->in[INSERT] + to[SW_IM], INSERT, from);
    return greater(emitting, c->in[DELETE] + to[SW_DM], DELETE, from);
}

bool sw_global_viterbi(const sw_global_node *nodes, size_t length, sw_hmm_target target, sw_hmm_work *work,
                       uint32_t *path, double *log_odds) {
    const cell empty = {{-INFINITY, -INFINITY, -INFINITY}, 0};
    cell *row = start_row(length, empty, work);
    if (!row || !sw_reserve(&work->cells, (length + 1) * (path ? target.length + 1 : 1))) return false;
    for (size_t i = 0; i <= target.length; i++) {
        uint8_t *trace = work->cells.at + (path ? i * (length + 1) : 0); /* the state before each, in two bits */
        const uint8_t code = i ? target.codes[i - 1] : 0;
        double matching = -INFINITY, deleting = -INFINITY;
        for (unsigned k = 0, from = MATCH; k <= length; k++) {
            const sw_global_weights *w = &nodes[k].logs;
            const cell above = row[k];
            unsigned next[STATES] = {MATCH, MATCH, MATCH};
            const double match = i || k ? matching + w->match[code] : 0;
            const double inserting =
                greater(above.in[MATCH] + w->to[SW_MI], above.in[INSERT] + w->to[SW_II], INSERT, &next[INSERT]);
            row[k] = (cell){{match, inserting + w->insert[code], deleting}, 0};
            trace[k] = (uint8_t)(from | next[INSERT] << 2 * INSERT);
            matching = best_into_match(&above, w->to, &next[MATCH]);
            deleting = greater(match + w->to[SW_MD], deleting + w->to[SW_DD], DELETE, &next[DELETE]);
            from = next[MATCH] | next[DELETE] << 2 * DELETE;
        }
    }
    unsigned at = MATCH;
    *log_odds = best_into_match(&row[length], nodes[length].logs.to, &at);
    for (size_t i = target.length, k = length; path && *log_odds > -INFINITY && i;) {
        const unsigned before = work->cells.at[i * (length + 1) + k] >> 2 * at & 3;
        if (at != DELETE) path[--i] = at == MATCH ? (uint32_t)k : 0;
        k -= at != INSERT, at = before;
    }
    return true;
}

static inline double all_into_match(const cell *c, const double *to) {
    return c->in[MATCH] * to[SW_MM] + c->in[INSERT] * to[SW_IM] + c->in[DELETE] * to[SW_DM];
}

/* Brings states whose exponents may differ to one, a multiple of LEVEL_BITS. */
static cell levelled(double match, double insert, double deleted, const int exponents[STATES]) {
    cell c = {{match, insert, deleted}, EMPTY};
    for (int s = 0; s < STATES; s++)
        if (c.in[s] > 0)
            c.exponent = SW_MAX(c.exponent, (exponents[s] + ilogb(c.in[s]) + LEVEL_BITS / 2) & -LEVEL_BITS);
    for (int s = 0; s < STATES; s++) c.in[s] = ldexp(c.in[s], exponents[s] - c.exponent);
    return c;
}

bool sw_global_forward(const sw_global_node *nodes, size_t length, sw_hmm_target target, sw_hmm_work *work,
                       double *log_odds) {
    cell *row = start_row(length, (cell){.exponent = EMPTY}, work);
    if (!row) return false;
    for (size_t i = 0; i <= target.length; i++) {
        const uint8_t code = i ? target.codes[i - 1] : 0;
        double matching = 0, deleting = 0;
        int corner = 0, left = 0; /* the exponents of those */
        for (size_t k = 0; k <= length; k++) {
            const sw_global_weights *w = &nodes[k].odds;
            const cell above = row[k];
            const double match = i || k ? matching * w->match[code] : 1;
            const double insert = (above.in[MATCH] * w->to[SW_MI] + above.in[INSERT] * w->to[SW_II]) * w->insert[code];
            const double total = match + insert + deleting;
            const bool level = corner == left && left == above.exponent && total > 0x1p-128 && total < 0x1p128;
            const cell c = row[k] = level ? (cell){{match, insert, deleting}, left}
                                          : levelled(match, insert, deleting, (int[]){corner, above.exponent, left});
            matching = all_into_match(&above, w->to), corner = above.exponent;
            deleting = c.in[MATCH] * w->to[SW_MD] + c.in[DELETE] * w->to[SW_DD], left = c.exponent;
        }
    }
    *log_odds = log(all_into_match(&row[length], nodes[length].odds.to)) + row[length].exponent * M_LN2;
    return true;
}

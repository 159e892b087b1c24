/* The model just as its file has it, from its start to its end, in logarithms. */
#include "hmm/path.h"
#include "simd/inline.h"

#include <math.h>
#include <stdlib.h>

typedef enum { MATCH, INSERT, DELETE, STATES } state;

sw_global_node *sw_global_nodes(const swathe_hmm *model) {
    sw_global_node *nodes = malloc((model->length + 1) * sizeof *nodes);
    for (size_t k = 0; nodes && k <= model->length; k++) {
        sw_hmm_log_odds(model->nucleotide, model->nodes[k].match, nodes[k].match);
        sw_hmm_log_odds(model->nucleotide, model->nodes[k].insert, nodes[k].insert);
        for (int t = 0; t < SW_TRANSITIONS; t++) nodes[k].to[t] = log((double)model->nodes[k].to[t]);
    }
    return nodes;
}

/* The sum or the greater of two, which come from the states `a_state` and `b_state`. */
SPECIALISED double join(bool sum, double a, double b, unsigned b_state, unsigned *state_of_best) {
    const double most = SW_MAX(a, b);
    *state_of_best = b > a ? b_state : *state_of_best;
    return sum && most > -INFINITY ? most + log1p(exp(-fabs(a - b))) : most;
}

SPECIALISED double into_match(bool sum, const double *cell, const double *to, unsigned *from) {
    const double emitting = join(sum, cell[MATCH] + to[SW_MM], cell[INSERT] + to[SW_IM], INSERT, from);
    return join(sum, emitting, cell[DELETE] + to[SW_DM], DELETE, from);
}

/* If not NULL, `trace` gets for each cell the state before each of its own, in two bits each. */
SPECIALISED double fill(bool sum, const sw_global_node *nodes, size_t length, sw_hmm_target target,
                        double (*above)[STATES], uint8_t *trace, unsigned *last) {
    double(*row)[STATES] = above + length + 1;
    for (size_t i = 0; i <= target.length; i++) {
        for (size_t k = 0; k <= length; k++) {
            unsigned from[STATES] = {MATCH, MATCH, MATCH};
            double *cell = row[k];
            cell[MATCH] = !i && !k ? 0 : -INFINITY, cell[INSERT] = cell[DELETE] = -INFINITY;
            if (i && k)
                cell[MATCH] =
                    nodes[k].match[target.codes[i - 1]] + into_match(sum, above[k - 1], nodes[k - 1].to, &from[MATCH]);
            if (i)
                cell[INSERT] = nodes[k].insert[target.codes[i - 1]] + join(sum, above[k][MATCH] + nodes[k].to[SW_MI],
                                                                           above[k][INSERT] + nodes[k].to[SW_II],
                                                                           INSERT, &from[INSERT]);
            if (k)
                cell[DELETE] = join(sum, row[k - 1][MATCH] + nodes[k - 1].to[SW_MD],
                                    row[k - 1][DELETE] + nodes[k - 1].to[SW_DD], DELETE, &from[DELETE]);
            if (trace) *trace++ = (uint8_t)(from[MATCH] | from[INSERT] << 2 | from[DELETE] << 4);
        }
        double(*done)[STATES] = row;
        row = above, above = done;
    }
    return into_match(sum, above[length], nodes[length].to, last);
}

static void *two_rows(size_t length, sw_hmm_work *work) {
    return sw_reserve(&work->vectors, 2 * (length + 1) * sizeof(double[STATES])) ? work->vectors.at : NULL;
}

bool sw_global_viterbi(const sw_global_node *nodes, size_t length, sw_hmm_target target, sw_hmm_work *work,
                       uint32_t *path, double *log_odds) {
    void *rows = two_rows(length, work);
    if (!rows || (path && !sw_reserve(&work->cells, (length + 1) * (target.length + 1)))) return false;
    unsigned at = MATCH;
    *log_odds = fill(false, nodes, length, target, rows, path ? work->cells.at : NULL, &at);
    for (size_t i = target.length, k = length; path && *log_odds > -INFINITY && i;) {
        const unsigned before = work->cells.at[i * (length + 1) + k] >> 2 * at & 3;
        if (at != DELETE) path[--i] = at == MATCH ? (uint32_t)k : 0;
        k -= at != INSERT, at = before;
    }
    return true;
}

bool sw_global_forward(const sw_global_node *nodes, size_t length, sw_hmm_target target, sw_hmm_work *work,
                       double *log_odds) {
    void *rows = two_rows(length, work);
    if (rows) *log_odds = fill(true, nodes, length, target, rows, NULL, &(unsigned){MATCH});
    return rows;
}

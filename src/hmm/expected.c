/* Only a few pairs of letter and node are likely at all, so the best path is a chain of those, and needs no table. */
#include "hmm/path.h"

/* A chain of pairs: what it gains over leaving its letters unmatched, and 1 + the index of its first pair. */
typedef struct {
    float gain;
    uint32_t first;
} chain;

/* A Fenwick tree, by the count of nodes after a chain's first. */
static chain best_below(const chain *tree, size_t place) {
    chain best = {0};
    for (; place; place &= place - 1)
        if (tree[place].gain > best.gain) best = tree[place];
    return best;
}

static void offer(chain *tree, size_t size, size_t place, chain offered) {
    for (; place <= size; place += place & -place)
        if (offered.gain > tree[place].gain) tree[place] = offered;
}

/* A model cannot go between its insert and delete states, so letters and nodes that are both left over get paired. */
static void pair_leftovers(const sw_likely_pair *before, const sw_likely_pair *after, uint32_t *path) {
    const uint32_t count = SW_MIN(after->letter - before->letter, after->node - before->node) - 1;
    for (uint32_t i = 1; i <= count; i++) {
        if (2 * i <= count + 1) path[before->letter + i] = before->node + i + 1;
        else path[after->letter - (count + 1 - i)] = after->node - (count + 1 - i) + 1;
    }
}

bool sw_best_expected_path(const sw_hmm_scores *scores, sw_hmm_work *work, float caution, uint32_t *path,
                           float *posteriors) {
    const sw_forward_job *job = &work->job;
    const sw_likely_pair *pairs = job->pairs;
    const size_t nodes = scores->model->length;
    if (!sw_reserve(&work->chain, (nodes + 1 + job->pair_count) * sizeof(chain))) return false;
    chain *tree = memset(work->chain.at, 0, (nodes + 1) * sizeof *tree), *rest = tree + nodes + 1;
    for (size_t begin = 0, end = 0; begin < job->pair_count;) {
        const uint32_t letter = pairs[begin].letter;
        const float unmatched = caution * (1 - job->matched[letter]);
        for (; end < job->pair_count && pairs[end].letter == letter; end++)
            if (pairs[end].posterior > unmatched) rest[end] = best_below(tree, nodes - pairs[end].node - 1);
        for (; begin < end; begin++)
            if (pairs[begin].posterior > unmatched)
                offer(tree, nodes, nodes - pairs[begin].node,
                      (chain){rest[begin].gain + pairs[begin].posterior - unmatched, (uint32_t)begin + 1});
    }
    memset(path, 0, job->length * sizeof *path);
    for (uint32_t at = best_below(tree, nodes).first; at; at = rest[at - 1].first) {
        path[pairs[at - 1].letter] = pairs[at - 1].node + 1;
        if (rest[at - 1].first) pair_leftovers(&pairs[at - 1], &pairs[rest[at - 1].first - 1], path);
    }
    if (!posteriors) return true;
    for (size_t i = 0; i < job->length; i++) posteriors[i] = path[i] ? 0 : SW_MAX(0, 1 - job->matched[i]);
    for (const sw_likely_pair *pair = pairs; pair < pairs + job->pair_count; pair++)
        if (path[pair->letter] == pair->node + 1) posteriors[pair->letter] = pair->posterior;
    return true;
}

/* What sequencing errors and heterozygous sites leave in a graph. A unitig leaves a junction only to a stronger one, so
 * all can be judged at once, and no dead end is made. */
#include "kmer/graph/graph.h"
#include "kmer/graph/join.h"

enum { MOST_STEPS = 200, MOST_DEPTH = 32, INDEL_SLACK = 3, FAINT_SHARE = 4 };

static uint32_t kmer_count(const swathe_graph *g, uint32_t strand) {
    return g->unitigs.list.at[strand / 2].length - g->setup.k + 1;
}

/* By mean count; then the longer, and then the first in alphabetical order. */
static bool is_stronger(const swathe_graph *g, uint32_t strand, uint32_t than) {
    const sw_piece *a = g->unitigs.list.at + strand / 2, *b = g->unitigs.list.at + than / 2;
    const sw_kmer own = (sw_kmer)a->total_count * kmer_count(g, than),
                  other = (sw_kmer)b->total_count * kmer_count(g, strand);
    if (own != other || a->length != b->length) return own != other ? own > other : a->length > b->length;
    return sw_strand_rank(&g->unitigs, strand & ~1U, g->setup.k) < sw_strand_rank(&g->unitigs, than & ~1U, g->setup.k);
}

/* The strands that leave the junction at which this one starts, itself among them; none if nothing arrives there. */
static int siblings_of(const swathe_graph *g, uint32_t strand, uint32_t siblings[4]) {
    uint32_t behind[4];
    return swathe_graph_successors(g, strand ^ 1, behind) ? swathe_graph_successors(g, *behind ^ 1, siblings) : 0;
}

static bool has_stronger_sibling(const swathe_graph *g, uint32_t strand) {
    uint32_t siblings[4];
    for (int i = siblings_of(g, strand, siblings); i--;)
        if (is_stronger(g, siblings[i], strand)) return true;
    return false;
}

typedef struct {
    const swathe_graph *graph;
    uint32_t weak;
    sw_kmer goal; /* the junction at which it ends */
    uint64_t shortest, longest;
    int steps;
} detour;

/* Close to the goal, a way must have begun to spell it. In a dense graph this rules out nearly all. */
static bool may_arrive(const detour *d, sw_kmer junction, uint64_t reached) {
    const unsigned size = d->graph->setup.k - 1;
    if (d->longest - reached >= size) return true;
    for (unsigned more = (unsigned)(d->longest - reached); more && reached + more >= d->shortest; more--)
        if (junction >> 2 * more == (d->goal & sw_kmer_mask(size - more))) return true;
    return false;
}

static bool finds_detour(detour *d, const uint32_t *ways, int count, uint64_t length, int depth) {
    const swathe_graph *g = d->graph;
    for (int i = 0; i < count && depth < MOST_DEPTH && d->steps++ < MOST_STEPS; i++) {
        const uint64_t reached = length + kmer_count(g, ways[i]);
        if (reached > d->longest || !is_stronger(g, ways[i], d->weak)) continue;
        const sw_kmer junction = sw_strand_tail(&g->unitigs, ways[i], g->setup.k - 1);
        if (reached >= d->shortest && junction == d->goal) return true;
        if (!may_arrive(d, junction, reached)) continue;
        uint32_t ahead[4];
        if (finds_detour(d, ahead, swathe_graph_successors(g, ways[i], ahead), reached, depth + 1)) return true;
    }
    return false;
}

/* Whether stronger unitigs lead between the same junctions, in about as many k-mers. */
static bool is_bubble(const swathe_graph *g, uint32_t strand) {
    const uint64_t length = kmer_count(g, strand), slack = INDEL_SLACK + length / 10;
    detour d = {
        g, strand, sw_strand_tail(&g->unitigs, strand, g->setup.k - 1), length - SW_MIN(length, slack), length + slack,
        0};
    uint32_t siblings[4];
    return finds_detour(&d, siblings, siblings_of(g, strand, siblings), 0, 0);
}

static bool is_error(const swathe_graph *g, uint32_t strand, double mean_count) {
    const uint32_t length = kmer_count(g, strand);
    if (length > (uint32_t)SW_MAX(g->options.tip_length, g->options.bubble_length)) return false;
    uint32_t neighbours[4];
    const bool ahead = swathe_graph_successors(g, strand, neighbours),
               behind = swathe_graph_successors(g, strand ^ 1, neighbours);
    const uint64_t total = g->unitigs.list.at[strand / 2].total_count;
    const bool is_faint = (double)total * FAINT_SHARE < mean_count * length;
    if (ahead && behind) /* bubbles that share an error have no simple detour, but are faint */
        return length <= (uint32_t)g->options.bubble_length && has_stronger_sibling(g, strand) &&
               has_stronger_sibling(g, strand ^ 1) && (is_faint || is_bubble(g, strand));
    if (length > (uint32_t)g->options.tip_length) return false;
    return ahead || behind ? has_stronger_sibling(g, strand ^ ahead) : is_faint;
}

typedef struct {
    swathe_graph *graph;
    swathe_observer observer; /* the caller's */
    double mean_count;
    bool *errors;
    _Atomic uint64_t judged;
} cleaning;

static void judge(void *context, uint32_t first, uint32_t count) {
    cleaning *c = context;
    sw_prefetch_successors(&c->graph->unitigs, &c->graph->heads, first, count);
    for (uint32_t strand = first; strand < first + count; strand += 2)
        c->errors[strand / 2] = is_error(c->graph, strand, c->mean_count);
    c->judged += count / 2;
}

/* Marks the tips and bubbles as dropped, and says whether there were any. */
static swathe_status drop_errors(cleaning *c, bool *any, swathe_error *err) {
    swathe_graph *g = c->graph;
    const uint32_t count = swathe_graph_size(g);
    if (!(c->errors = sw_budget_take(&g->setup.budget, count))) return sw_fail_budget(&g->setup.budget, err);
    uint64_t kmers = 0, total = 0;
    for (uint32_t i = 0; i < count; i++) kmers += kmer_count(g, 2 * i), total += g->unitigs.list.at[i].total_count;
    c->mean_count = (double)total / (double)SW_MAX(kmers, 1);
    const swathe_status status = sw_for_strands(&g->setup, &g->unitigs, "judging", judge, c, err);
    *any = false;
    for (uint32_t i = 0; i < count; i++) *any |= g->unitigs.list.at[i].dropped = c->errors[i];
    sw_budget_give(&g->setup.budget, c->errors, count);
    return status;
}

/* The steps of a round are short, and the rounds many, so all count as one stage. */
static bool report_cleaning(void *context, const swathe_progress *step) {
    (void)step;
    const cleaning *c = context;
    return sw_report(&c->observer, (swathe_progress){"cleaning", "unitigs", c->judged, -1}, NULL) == SWATHE_OK;
}

swathe_status sw_graph_clean(swathe_graph *g, swathe_error *err) {
    cleaning c = {g, .observer = g->setup.observer};
    g->setup.observer = (swathe_observer){report_cleaning, .user = &c};
    swathe_status status = SWATHE_OK;
    for (bool any = true; any && status == SWATHE_OK;) {
        status = sw_heads_make(&g->setup, &g->unitigs, g->setup.k - 1, &g->heads, err);
        if (status == SWATHE_OK) status = drop_errors(&c, &any, err);
        if (status == SWATHE_OK && any) status = sw_join_remaining(&g->setup, &g->unitigs, &g->heads, err);
        sw_heads_free(&g->heads, &g->setup.budget);
    }
    g->setup.observer = c.observer;
    return status;
}

#include "motif/anchor.h"

/* Once so few places pass, another test costs more than it saves. */
static const double RARE_ENOUGH = 1e-4;

typedef struct {
    uint32_t codes;
    size_t offset;
    double chance;
} place;

/* The rarest places of a part, the rarest first. */
typedef struct {
    place places[SW_MOST_ANCHOR_TESTS];
    size_t count, length;
} part;

static void extend(part *p, uint32_t codes, const sw_alphabet *alphabet) {
    place added = {codes, p->length++, 0};
    for (int code = 0; code < alphabet->standard; code++)
        added.chance += (codes >> code & 1) * alphabet->background[code];
    if (added.chance > 0.99 || (p->count == SW_MOST_ANCHOR_TESTS && added.chance >= p->places[p->count - 1].chance))
        return;
    p->count += p->count < SW_MOST_ANCHOR_TESTS;
    size_t at = p->count - 1;
    for (; at && p->places[at - 1].chance > added.chance; at--) p->places[at] = p->places[at - 1];
    p->places[at] = added;
}

/* Takes the part as the anchor if it leaves fewer beginnings to try than *best. */
static void consider(sw_anchored_pattern *a, const part *p, size_t nearest, size_t farthest, double *best) {
    double share = (double)(farthest - nearest + 1);
    size_t count = 0;
    while (count < p->count && share > RARE_ENOUGH) share *= p->places[count++].chance;
    if (share >= *best) return;
    *best = share, a->nearest = nearest, a->farthest = farthest, a->test_count = count;
    for (size_t k = 0; k < count; k++) {
        a->tests[k].offset = p->places[k].offset;
        for (size_t code = 0; code < SW_SIEVE_CODES; code++)
            a->tests[k].losses[code] = p->places[k].codes >> code & 1 ? 0 : SW_SIEVE_FAILED;
    }
}

void sw_choose_anchor(sw_anchored_pattern *a, bool nucleotide) {
    double best = 1;
    size_t nearest = 0, farthest = 0;
    part p = {0};
    a->nearest = a->farthest = a->test_count = 0;
    for (const sw_pattern_element *e = a->pattern.elements; e < a->pattern.elements + a->pattern.count; e++) {
        const int sure = e->or_end ? 0 : e->least;
        for (int k = 0; k < sure; k++) extend(&p, e->codes, sw_alphabet_of(nucleotide));
        if (sure == e->most) continue;
        consider(a, &p, nearest, farthest, &best);
        nearest += p.length, farthest += p.length + (size_t)(e->most - sure);
        p = (part){0};
    }
    consider(a, &p, nearest, farthest, &best);
}

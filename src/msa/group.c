#include "msa/group.h"

#include "profile/profile.h"

#include <stdlib.h>

bool sw_group_init(sw_group *group, size_t length) {
    *group = (sw_group){calloc(length + 1, sizeof(sw_site)), length, 0};
    return group->sites;
}

enum { GAP = UINT8_MAX };

/* How far a group's own gaps are believed, and the shares of its weight that stand for the model's. */
static const float GAP_TRUST = 0.7f, OPEN_PRIOR = 0.002f, EXTEND_PRIOR = 0.1f;

static void add_row(sw_group *group, const uint8_t *codes, float weight) {
    sw_site *last = NULL;
    for (size_t c = 0; c < group->length; c++) {
        sw_site *site = group->sites + c;
        if (codes[c] == GAP) continue;
        site->letters[codes[c]] += weight, site->all += weight;
        if (!last) site->firsts += weight;
        else if (last + 1 == site) site->adjacent += weight;
        last = site;
    }
    if (last) last->lasts += weight;
    group->weight += weight;
}

bool sw_group_of_sequence(const uint8_t *codes, size_t length, float weight, sw_group *out) {
    if (!sw_group_init(out, length)) return false;
    add_row(out, codes, weight);
    return true;
}

bool sw_group_of_alignment(const sw_msa_model *model, const swathe_alignment *a, sw_group *out) {
    uint8_t *codes = calloc(a->count * a->columns + 1, 1);
    double *weights = malloc(a->count * sizeof *weights);
    bool fits = sw_group_init(out, a->columns) && codes && weights;
    for (size_t r = 0; fits && r < a->count; r++) {
        const char *letters = a->rows[r].letters;
        for (size_t c = 0; c < a->columns; c++)
            codes[r * a->columns + c] = swathe_is_gap(letters[c]) ? GAP : model->code_of[(uint8_t)letters[c]];
    }
    fits = fits && sw_weigh_table(codes, a->count, a->columns, model->odds.letters - 1, weights);
    /* A row of unknown letters would weigh nothing. */
    for (size_t r = 0; fits && r < a->count; r++)
        add_row(out, codes + r * a->columns, (float)(weights[r] + 0.01 / a->count));
    free(codes), free(weights);
    return fits;
}

void sw_group_add(sw_group *group, const sw_group *part, const uint32_t *column_of) {
    for (size_t c = 0; c < part->length; c++) {
        const sw_site *restrict from = part->sites + c;
        sw_site *restrict to = group->sites + column_of[c];
        for (int a = 0; a < SW_PROFILE_LETTERS; a++) to->letters[a] += from->letters[a];
        to->all += from->all, to->firsts += from->firsts, to->lasts += from->lasts;
        if (c && column_of[c - 1] + 1 == column_of[c]) to->adjacent += from->adjacent;
    }
    group->weight += part->weight;
}

/* Returns the column's openness. */
static float list_shares(sw_side *side, const sw_msa_model *model, const sw_site *site) {
    sw_share *first = side->shares.at + side->shares.count, *share = first;
    const float per_weight = site->all > 0 ? 1 / site->all : 0;
    float openness = 0;
    for (int a = 0; a < model->odds.letters; a++) {
        *share = (sw_share){(uint32_t)a, site->letters[a] * per_weight};
        share += site->letters[a] > 0;
    }
    if (share == first) *share++ = (sw_share){(uint32_t)model->odds.letters - 1, 1};
    side->shares.count += (size_t)(share - first);
    while (share-- > first) openness += share->share * model->openness[share->letter];
    return openness;
}

/* A gap is likelier where the group's own sequences have one. `spanning` is the weight of those that go on from the
 * site to the next. A large group has many almost empty columns: were they as easy to enter and leave as full ones, the
 * sheer number of paths through them would outweigh the true one. */
static sw_steps steps_between(const sw_msa_model *m, const sw_site *site, float spanning, const float filled[2],
                              float openness) {
    const float little = 1e-4f * spanning + 1e-30f, least_filled = 0.001f;
    const sw_site *next = site + 1;
    const float opening = SW_MAX(site->all - site->lasts - next->adjacent, 0);
    const float closing = SW_MAX(next->all - next->firsts - next->adjacent, 0);
    const float extending = SW_MAX(spanning - next->adjacent - opening - closing, 0);
    const float opened = opening / (opening + next->adjacent + OPEN_PRIOR * spanning + little);
    const float opens = opened * (GAP_TRUST + (1 - GAP_TRUST) * opened * opened);
    const float prior = EXTEND_PRIOR * spanning + little, per_gap = 1 / (closing + extending + prior);
    return (sw_steps){.stay = 1 - opens,
                      .open = m->open * openness + opens,
                      .close = (closing + prior * SW_MIN(2 * filled[1] + least_filled, 1)) * per_gap,
                      .extend = (extending + prior * (1 - (1 - m->extend) * filled[1])) * per_gap,
                      .open_long = m->open_long * openness * (filled[0] + least_filled),
                      .extend_long = 1 - (1 - m->extend_long) * filled[1]};
}

/* An alignment may begin freely where the sequences do, and at a falling weight further in. */
static void weigh_ends(sw_side *side, const sw_msa_model *m, const sw_group *group, bool from_the_end) {
    float overhang = 0;
    for (size_t n = 0; n < group->length; n++) {
        const size_t c = from_the_end ? group->length - 1 - n : n;
        const float own = (from_the_end ? group->sites[c].lasts : group->sites[c].firsts) / group->weight;
        *(from_the_end ? &side->steps.at[c].end : &side->steps.at[c].begin) = own + overhang + m->least_end;
        overhang = overhang * (1 - (1 - m->extend_end) * group->sites[c].all / group->weight) + own * m->open_end;
        overhang = overhang < 1e-10f ? 0 : overhang;
    }
}

bool sw_side_prepare(sw_side *side, const sw_msa_model *model, const sw_group *group) {
    const size_t length = side->length = group->length;
    if (!sw_reserve(&side->steps, length) || !sw_reserve(&side->first_share, length + 1) ||
        !sw_reserve(&side->filled, length + 1) || !sw_reserve(&side->shares, length * (size_t)model->odds.letters + 1))
        return false;
    side->shares.count = side->first_share.at[0] = 0;
    float spanning = group->sites->firsts, letters = 0, openness = length ? list_shares(side, model, group->sites) : 0;
    side->filled.at[0] = 1;
    for (size_t c = 0; c < length; c++) {
        const sw_site *site = group->sites + c, *next = site + 1; /* an empty one follows the last */
        side->first_share.at[c + 1] = (uint32_t)side->shares.count;
        const float next_openness = c + 1 < length ? list_shares(side, model, next) : 1;
        spanning = SW_MAX(spanning - site->lasts, 0);
        side->filled.at[c + 1] = next->all > 0 ? next->all / SW_MAX(spanning + next->firsts, next->all) : 0;
        side->steps.at[c] = steps_between(model, site, spanning, side->filled.at + c, openness * next_openness);
        spanning += next->firsts, letters += site->all, openness = next_openness;
    }
    side->mean_length = letters / group->weight;
    weigh_ends(side, model, group, false), weigh_ends(side, model, group, true);
    return true;
}

void sw_side_free(sw_side *side) {
    free(side->steps.at), free(side->shares.at), free(side->first_share.at), free(side->filled.at);
}

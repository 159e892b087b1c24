#include "msa/pairer.h"

#include "msa/cuts.h"

#include <stdlib.h>

static const float LEAST_CHANCE = 0.02f;

void sw_pairer_free(sw_pairer *p) {
    sw_side_free(p->sides), sw_side_free(p->sides + 1);
    free(p->striped.at), free(p->memory.at);
    sw_chances_free(&p->chances), sw_chain_free(&p->chain);
}

static bool stripe(sw_pairer *p, const sw_profile_view *columns) {
    if (!sw_reserve(&p->striped, sw_striped_floats(columns->length))) return false;
    p->kernels->stripe(columns, &p->model->odds, sw_aligned(p->striped.at));
    return true;
}

/* Adds the rows from `corner` on, before which there are none yet. */
static bool add_chances(sw_pairer *p, const sw_profile_view *rows, size_t columns, sw_match corner) {
    sw_chances *m = &p->chances;
    const uint32_t before = (uint32_t)m->cells.count;
    if (!sw_reserve(&p->memory, sw_posterior_floats(rows->length, columns)) ||
        !sw_reserve_more(&m->cells, rows->length * sw_most_chances(LEAST_CHANCE)))
        return false;
    uint32_t *first = m->first.at + corner.row;
    p->kernels->posterior(rows, sw_aligned(p->striped.at), columns, LEAST_CHANCE, m->cells.at + before, first,
                          sw_aligned(p->memory.at));
    m->cells.count += *first;
    for (size_t k = before; corner.column && k < m->cells.count; k++) m->cells.at[k].column += corner.column;
    for (size_t r = 0; before && r <= rows->length; r++) first[r] += before;
    return true;
}

/* A view whose ends are free. `steps` has room for its own copy of them. */
static sw_profile_view cut_out(const sw_side *side, size_t begin, size_t end, sw_steps *steps) {
    sw_profile_view view = sw_side_view(side, begin, end);
    view.steps = memcpy(steps, view.steps, view.length * sizeof *steps);
    steps[0].begin = steps[view.length - 1].end = 1;
    return view;
}

static bool add_pieces(sw_pairer *p, const sw_side *rows, const sw_side *columns) {
    sw_cuts cuts = {0};
    sw_steps *steps = malloc((rows->length + columns->length) * sizeof *steps);
    bool fits = steps && sw_find_cuts(p->model, rows, columns, &cuts);
    for (size_t k = cuts.count; fits && --k;) {
        const sw_match from = cuts.at[k - 1], to = cuts.at[k];
        for (size_t r = from.row; r < to.row; r++) p->chances.first.at[r] = (uint32_t)p->chances.cells.count;
        if (from.row == to.row || from.column == to.column) continue;
        const sw_profile_view down = cut_out(rows, from.row, to.row, steps);
        const sw_profile_view across = cut_out(columns, from.column, to.column, steps + down.length);
        fits = stripe(p, &across) && add_chances(p, &down, across.length, from);
    }
    free(steps), free(cuts.at);
    return fits;
}

bool sw_find_chances(sw_pairer *p, const sw_side *rows, const sw_side *columns) {
    sw_chances *m = &p->chances;
    if (!sw_chances_start(m, rows->length, columns->length, 0)) return false;
    if (!m->rows || !m->columns) return true;
    if (sw_needs_cuts(rows, columns)) return p->striped_side = NULL, add_pieces(p, rows, columns);
    const sw_profile_view down = sw_side_view(rows, 0, m->rows), across = sw_side_view(columns, 0, m->columns);
    if (p->striped_side != columns && !stripe(p, &across)) return false;
    p->striped_side = columns;
    return add_chances(p, &down, m->columns, (sw_match){0});
}

bool sw_align_groups(sw_pairer *p, const sw_group *const groups[2], uint32_t *const places[2], size_t *length) {
    if (!sw_side_prepare(p->sides, p->model, groups[0]) || !sw_side_prepare(p->sides + 1, p->model, groups[1]))
        return false;
    const int down = p->sides[1].shares.count < p->sides[0].shares.count; /* rows cost by their letters */
    p->striped_side = NULL;
    if (!sw_find_chances(p, p->sides + down, p->sides + !down) || !sw_chain_find(&p->chain, &p->chances)) return false;
    *length = sw_chain_lay_out(&p->chain, places[down], places[!down]);
    return true;
}

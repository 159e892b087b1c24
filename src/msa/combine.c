/* Merging two alignments, and adding sequences to one. */
#include "base/error.h"
#include "msa/family.h"
#include "msa/rows.h"
#include "score/census.h"

#include <stdlib.h>

/* The second set's letters are judged by the first's kind, as a few short peptides can look like DNA. */
static swathe_status start(sw_family *f, const swathe_alignment *first, const swathe_alignment *second,
                           const swathe_msa_options *options, swathe_error *err) {
    swathe_status status = sw_family_init(f, second, first->nucleotide, options, err);
    sw_census census = {0};
    for (size_t r = 0; r < second->count; r++)
        sw_census_add(&census, second->rows[r].letters, strlen(second->rows[r].letters));
    if (status == SWATHE_OK && first->nucleotide != second->nucleotide)
        status = sw_census_check(census, first->nucleotide, err);
    return status;
}

swathe_status swathe_msa_merge(const swathe_alignment *first, const swathe_alignment *second,
                               const swathe_msa_options *options, swathe_alignment **out, swathe_error *err) {
    const swathe_alignment *parts[] = {first, second};
    sw_family f;
    sw_group groups[2] = {{0}};
    uint32_t *places[2] = {0};
    sw_draft draft = {0};
    *out = NULL;
    swathe_status status = start(&f, first, second, options, err);
    bool fits = status == SWATHE_OK;
    for (int p = 0; fits && p < 2; p++)
        fits = sw_group_of_alignment(&f.model, parts[p], groups + p) &&
               (places[p] = malloc((parts[p]->columns + 1) * sizeof *places[p]));
    fits = fits && sw_align_groups(f.pairers, (const sw_group *[]){groups, groups + 1}, places, &f.columns);
    for (int p = 0; p < 2; p++) {
        for (size_t r = 0; fits && r < parts[p]->count; r++)
            fits = sw_place_row(&draft, parts[p]->rows + r, true, places[p], f.columns);
        free(groups[p].sites), free(places[p]);
    }
    if (status == SWATHE_OK) status = sw_finish_rows(&draft, fits, first->nucleotide, out, err);
    sw_family_free(&f);
    return status;
}

typedef struct {
    sw_family family;
    sw_side side; /* of the alignment */
} addition;

/* A letter's place is at first 2c + 1 in the alignment's column c, and 2c if it is inserted before it. */
static bool place_sequence(void *context, size_t s, int thread) {
    const addition *a = context;
    const sw_family *f = &a->family;
    sw_pairer *p = f->pairers + thread;
    sw_group group;
    const bool fits = sw_group_of_sequence(sw_codes_of(f, s), sw_length_of(f, s), 1, &group) &&
                      sw_side_prepare(p->sides, &f->model, &group) && sw_find_chances(p, p->sides, &a->side) &&
                      sw_chain_find(&p->chain, &p->chances);
    free(group.sites);
    uint32_t *places = f->places + f->starts[s], row = 0, column = 0;
    for (size_t k = 0; fits && k < p->chain.matches.count; k++) {
        const sw_match match = p->chain.matches.at[k];
        /* Letters between matches fill the columns between them, from the left but before the first match. */
        for (; !k && match.row - row > match.column; row++) places[row] = 0;
        if (!k) column = match.column - (match.row - row);
        for (; row < match.row; row++) places[row] = column < match.column ? 2 * column++ + 1 : 2 * column;
        if (k + 1 < p->chain.matches.count) places[row++] = 2 * match.column + 1, column = match.column + 1;
    }
    return fits;
}

/* Makes room for the longest insertion before each column, and sets the columns' places. */
static void open_columns(sw_family *f, size_t columns, uint32_t *of_columns) {
    for (size_t s = 0; s < f->count; s++)
        for (size_t at = f->starts[s], run = 0; at < f->starts[s + 1]; at++) {
            run = at > f->starts[s] && f->places[at] == f->places[at - 1] ? run + 1 : 1;
            uint32_t *room = of_columns + f->places[at] / 2;
            if (f->places[at] % 2 == 0) *room = SW_MAX(*room, (uint32_t)run);
        }
    for (size_t c = 1; c <= columns; c++) of_columns[c] += of_columns[c - 1] + 1;
    f->columns = of_columns[columns];
    for (size_t s = 0; s < f->count; s++) {
        uint32_t *place = f->places + f->starts[s], *end = f->places + f->starts[s + 1], next = of_columns[0];
        for (const uint32_t *leading = place; leading < end && !*leading; leading++) next--;
        for (; place < end; next = *place++ + 1) {
            const uint32_t c = *place / 2, first = *place % 2 ? of_columns[c] : c ? of_columns[c - 1] + 1 : 0;
            *place = SW_MAX(first, next);
        }
    }
}

swathe_status swathe_msa_add(const swathe_alignment *alignment, const swathe_alignment *sequences,
                             const swathe_msa_options *options, swathe_alignment **out, swathe_error *err) {
    addition a = {0};
    sw_family *f = &a.family;
    sw_group group = {0};
    sw_draft draft = {0};
    uint32_t *of_columns = calloc(alignment->columns + 1, sizeof *of_columns);
    *out = NULL;
    swathe_status status = start(f, alignment, sequences, options, err);
    if (status == SWATHE_OK && !(of_columns && sw_group_of_alignment(&f->model, alignment, &group) &&
                                 sw_side_prepare(&a.side, &f->model, &group)))
        status = sw_fail_memory(err);
    if (status == SWATHE_OK) status = sw_family_run(f, "adding", f->count, place_sequence, &a);
    if (status == SWATHE_OK) open_columns(f, alignment->columns, of_columns);
    if (status == SWATHE_OK) status = sw_check_room(alignment->count + f->count, f->columns, err);
    bool fits = status == SWATHE_OK;
    for (size_t r = 0; fits && r < alignment->count; r++)
        fits = sw_place_row(&draft, alignment->rows + r, true, of_columns, f->columns);
    for (size_t s = 0; fits && s < f->count; s++)
        fits = sw_place_row(&draft, sequences->rows + s, false, f->places + f->starts[s], f->columns);
    if (status == SWATHE_OK) status = sw_finish_rows(&draft, fits, alignment->nucleotide, out, err);
    free(group.sites), free(of_columns), sw_side_free(&a.side), sw_family_free(f);
    return status;
}

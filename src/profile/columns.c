#include "profile/columns.h"

#include "base/error.h"
#include "profile/background.h"
#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

swathe_status sw_count_chosen(const swathe_alignment *alignment, const swathe_columns_options *options, size_t *count,
                              swathe_error *err) {
    const size_t first = SW_MAX(options->first, 1), last = options->last ? options->last : alignment->columns;
    *count = last - first + 1;
    if (!alignment->columns) return sw_fail(err, SWATHE_ERR_FORMAT, "the alignment has no columns");
    if (first <= last && last <= alignment->columns) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "columns %zu to %zu: the alignment has 1 to %zu", first, last,
                   alignment->columns);
}

swathe_status sw_code_columns(const swathe_alignment *alignment, const swathe_columns_options *options,
                              sw_coded_columns *out, swathe_error *err) {
    const size_t first = SW_MAX(options->first, 1);
    *out = (sw_coded_columns){alignment->count, 0, first, sw_alphabet_of(alignment->nucleotide)->standard, NULL, NULL};
    const swathe_status status = sw_count_chosen(alignment, options, &out->count, err);
    if (status != SWATHE_OK) return status;
    out->codes = calloc(out->rows * out->count + 1, 1), out->weights = calloc(out->rows + 1, sizeof *out->weights);
    if (!out->codes || !out->weights) return sw_fail_memory(err);
    uint8_t code_of[256], *to = out->codes;
    sw_sorted_codes(alignment->nucleotide, (uint8_t)out->letters, code_of);
    for (size_t r = 0; r < out->rows; out->weights[r++] = 1)
        for (const char *at = alignment->rows[r].letters + first - 1, *end = at + out->count; at < end; at++)
            *to++ = code_of[(uint8_t)*at];
    if (!options->weigh_rows) return SWATHE_OK;
    if (!sw_weigh_table(out->codes, out->rows, out->count, out->letters, out->weights)) return sw_fail_memory(err);
    for (size_t r = 0; r < out->rows; r++) out->weights[r] *= (double)out->rows;
    return SWATHE_OK;
}

void sw_coded_columns_free(sw_coded_columns *columns) { free(columns->codes), free(columns->weights); }

static const char *letters_of(const swathe_alignment *alignment) {
    bool any_u = false, any_t = !alignment->nucleotide;
    for (size_t r = 0; !any_t && r < alignment->count; r++)
        any_t = strpbrk(alignment->rows[r].letters, "Tt"), any_u |= strpbrk(alignment->rows[r].letters, "Uu") != NULL;
    return any_u && !any_t ? "ACGU" : sw_sorted_letters(alignment->nucleotide);
}

/* A missing letter counts once, so that none is impossible. */
static void take_own_background(const swathe_alignment *alignment, double *background) {
    const size_t letters = sw_tally_letters(alignment, background);
    for (size_t a = 0; a < letters; a++) background[a] = fmax(background[a], 1);
    sw_normalise(background, letters);
}

swathe_status sw_profiler_init(const swathe_alignment *alignment, const swathe_columns_options *options,
                               sw_profiler *out, swathe_error *err) {
    *out = (sw_profiler){.whole.letters = letters_of(alignment), .pseudocounts = options->pseudocounts};
    if (!(options->pseudocounts >= 0 && isfinite(options->pseudocounts)))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "pseudocounts cannot be negative");
    const char *background = options->background ? options->background : "uniform";
    swathe_status status = SWATHE_OK;
    if (strcasecmp(background, "input") == 0) take_own_background(alignment, out->whole.background);
    else status = sw_background_parse(background, alignment->nucleotide, out->whole.background, err);
    if (status == SWATHE_OK) status = sw_code_columns(alignment, options, &out->coded, err);
    out->whole.count = out->coded.count, out->whole.first = out->coded.first;
    return status;
}

swathe_column_profile sw_profile_part(const sw_profiler *p, size_t part, swathe_column *room) {
    const sw_coded_columns *c = &p->coded;
    const size_t begin = part * SW_PART_COLUMNS, count = SW_MIN(SW_PART_COLUMNS, c->count - begin);
    const size_t letters = (size_t)c->letters;
    memset(room, 0, count * sizeof *room);
    for (size_t r = 0; r < c->rows; r++) {
        const uint8_t *codes = c->codes + r * c->count + begin;
        for (size_t k = 0; k < count; k++)
            if (codes[k] < letters) room[k].frequencies[codes[k]] += c->weights[r];
    }
    for (swathe_column *column = room; column < room + count; column++) {
        for (size_t a = 0; a < letters; a++) column->occupancy += column->frequencies[a] / (double)c->rows;
        for (size_t a = 0; column->occupancy && a < letters; a++)
            column->frequencies[a] += p->pseudocounts * p->whole.background[a];
        sw_normalise(column->frequencies, letters);
    }
    swathe_column_profile profile = p->whole;
    profile.columns = room, profile.count = count, profile.first += begin;
    return profile;
}

swathe_status swathe_columns_profile(const swathe_alignment *alignment, const swathe_columns_options *options,
                                     swathe_column_profile **out, swathe_error *err) {
    sw_profiler p;
    swathe_status status = sw_profiler_init(alignment, options, &p, err);
    swathe_column_profile *profile = *out =
        status == SWATHE_OK ? malloc(sizeof *profile + p.whole.count * sizeof *profile->columns) : NULL;
    if (profile) *profile = p.whole, profile->columns = (swathe_column *)(profile + 1);
    else if (status == SWATHE_OK) status = sw_fail_memory(err);
    for (size_t part = 0; profile && part < sw_parts_of(&p); part++)
        sw_profile_part(&p, part, profile->columns + part * SW_PART_COLUMNS);
    sw_coded_columns_free(&p.coded);
    return status;
}

char swathe_columns_consensus(const swathe_column_profile *profile, size_t column) {
    const double *frequencies = profile->columns[column].frequencies;
    size_t best = 0;
    for (size_t a = 1; profile->letters[a]; a++)
        if (frequencies[a] > frequencies[best]) best = a;
    return frequencies[best] ? profile->letters[best] : '-';
}

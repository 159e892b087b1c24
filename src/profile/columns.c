#include "profile/columns.h"

#include "base/error.h"
#include "profile/background.h"
#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* Returns each column's weighted counts for the caller to free, or NULL. With `weigh` it sets the weights first. */
static sw_column *count_columns(sw_coded_columns *c, bool weigh) {
    sw_aligned_row *rows = calloc(c->rows, sizeof *rows);
    sw_column *counts = rows ? calloc(c->count, sizeof *counts) : NULL;
    if (counts) {
        for (size_t r = 0; r < c->rows; r++) rows[r] = (sw_aligned_row){c->codes + r * c->count, 0, (uint32_t)c->count};
        const sw_aligned_rows aligned = {rows, c->rows, c->count, c->letters};
        sw_count_letters(&aligned, c->weights, counts);
        if (weigh) sw_weigh_rows(&aligned, (const sw_column *)counts, c->weights);
        for (size_t r = 0; weigh && r < c->rows; r++) c->weights[r] *= (double)c->rows;
    }
    free(rows);
    return counts;
}

swathe_status sw_code_columns(const swathe_alignment *alignment, const swathe_columns_options *options,
                              sw_coded_columns *out, swathe_error *err) {
    const size_t first = SW_MAX(options->first, 1), last = options->last ? options->last : alignment->columns;
    *out = (sw_coded_columns){
        alignment->count, last - first + 1, first, sw_alphabet_of(alignment->nucleotide)->standard, NULL, NULL};
    if (!alignment->columns) return sw_fail(err, SWATHE_ERR_FORMAT, "the alignment has no columns");
    if (first > last || last > alignment->columns)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "columns %zu to %zu: the alignment has 1 to %zu", first, last,
                       alignment->columns);
    out->codes = malloc(out->rows * out->count), out->weights = calloc(out->rows, sizeof *out->weights);
    if (!out->codes || !out->weights) return sw_fail_memory(err);
    uint8_t code_of[256], *to = out->codes;
    sw_sorted_codes(alignment->nucleotide, (uint8_t)out->letters, code_of);
    for (size_t r = 0; r < out->rows; out->weights[r++] = 1)
        for (const char *at = alignment->rows[r].letters + first - 1, *end = at + out->count; at < end; at++)
            *to++ = code_of[(uint8_t)*at];
    if (!options->weigh) return SWATHE_OK;
    sw_column *counts = count_columns(out, true);
    const swathe_status status = counts ? SWATHE_OK : sw_fail_memory(err);
    free(counts);
    return status;
}

void sw_coded_columns_free(sw_coded_columns *columns) { free(columns->codes), free(columns->weights); }

static const char *letters_of(const swathe_alignment *alignment) {
    bool any_u = false, any_t = !alignment->nucleotide;
    for (size_t r = 0; !any_t && r < alignment->count; r++)
        any_t = strpbrk(alignment->rows[r].letters, "Tt"), any_u |= strpbrk(alignment->rows[r].letters, "Uu") != NULL;
    return any_u && !any_t ? "ACGU" : sw_sorted_letters(alignment->nucleotide);
}

/* A missing letter counts once, so that none is impossible. */
static void take_own_background(const swathe_alignment *alignment, size_t letters, double *background) {
    sw_tally_letters(alignment, background);
    for (size_t a = 0; a < letters; a++) background[a] = fmax(background[a], 1);
    sw_normalise(background, letters);
}

static swathe_status fill_profile(const swathe_alignment *alignment, const swathe_columns_options *options,
                                  sw_coded_columns *coded, swathe_column_profile *profile, swathe_error *err) {
    const char *background = options->background ? options->background : "uniform";
    const size_t letters = (size_t)coded->letters;
    *profile =
        (swathe_column_profile){letters_of(alignment), {0}, (swathe_column *)(profile + 1), coded->count, coded->first};
    if (strcasecmp(background, "input") == 0) take_own_background(alignment, letters, profile->background);
    else if (sw_background_parse(background, alignment->nucleotide, profile->background, err) != SWATHE_OK)
        return SWATHE_ERR_ARGUMENT;
    sw_column *counts = count_columns(coded, false);
    if (!counts) return sw_fail_memory(err);
    for (size_t k = 0; k < coded->count; k++) {
        swathe_column *column = &profile->columns[k];
        for (size_t a = 0; a < letters; a++) column->occupancy += counts[k][a] / (double)coded->rows;
        for (size_t a = 0; column->occupancy && a < letters; a++)
            column->frequencies[a] = counts[k][a] + options->pseudocounts * profile->background[a];
        sw_normalise(column->frequencies, letters);
    }
    free(counts);
    return SWATHE_OK;
}

swathe_status swathe_columns_profile(const swathe_alignment *alignment, const swathe_columns_options *options,
                                     swathe_column_profile **out, swathe_error *err) {
    *out = NULL;
    if (!(options->pseudocounts >= 0 && isfinite(options->pseudocounts)))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "pseudocounts cannot be negative");
    sw_coded_columns coded;
    swathe_status status = sw_code_columns(alignment, options, &coded, err);
    if (status == SWATHE_OK) {
        *out = calloc(1, sizeof **out + coded.count * sizeof(swathe_column));
        status = *out ? fill_profile(alignment, options, &coded, *out, err) : sw_fail_memory(err);
    }
    if (status != SWATHE_OK) free(*out), *out = NULL;
    sw_coded_columns_free(&coded);
    return status;
}

char swathe_columns_consensus(const swathe_column_profile *profile, size_t column) {
    const double *frequencies = profile->columns[column].frequencies;
    size_t best = 0;
    for (size_t a = 1; profile->letters[a]; a++)
        if (frequencies[a] > frequencies[best]) best = a;
    return frequencies[best] ? profile->letters[best] : '-';
}

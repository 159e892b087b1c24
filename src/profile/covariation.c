/* The mutual information of each pair of columns, over the rows that have a standard letter in both. */
#include "base/error.h"
#include "base/triangle_rows.h"
#include "io/table.h"
#include "profile/columns.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <swathe/information.h>

/* Columns are tallied against this many at once: their codes lie side by side, and their tables stay in the cache. */
enum { STRIP = 8, CODES = SWATHE_MOST_LETTERS + 1, ROW_BYTES = 28 };

typedef struct {
    sw_coded_columns coded;
    double *pairs; /* above the diagonal, row after row */
    double *means, mean;
} covariation;

static double *pair_at(const covariation *v, size_t i, size_t j) {
    return v->pairs + i * (2 * v->coded.count - i - 1) / 2 + j - i - 1;
}

static double information_of(double table[CODES][CODES], size_t letters) {
    double joint[SWATHE_MOST_LETTERS * SWATHE_MOST_LETTERS];
    for (size_t a = 0; a < letters; a++) memcpy(joint + a * letters, table[a], letters * sizeof *joint);
    const double information = swathe_mutual_information(joint, letters, letters);
    return isnan(information) ? 0 : information;
}

typedef struct {
    const uint8_t *codes;
    double weight;
    size_t own; /* its code in the column being compared */
} present_row;

/* Compares column i with the later ones. Its own gaps cost nothing, and in large families most cells are gaps. */
static bool compare_column(void *context, size_t i) {
    const covariation *v = context;
    const sw_coded_columns *c = &v->coded;
    present_row *rows = calloc(c->rows, sizeof *rows), *end = rows;
    if (!rows) return false;
    for (size_t r = 0; r < c->rows; r++) {
        const uint8_t *codes = c->codes + r * c->count;
        if (codes[i] < c->letters) *end++ = (present_row){codes, c->weights[r], codes[i]};
    }
    double tables[STRIP][CODES][CODES];
    for (size_t first = i + 1; first < c->count; first += STRIP) {
        const size_t width = SW_MIN(STRIP, c->count - first);
        for (size_t k = 0; k < width; k++) memset(tables[k], 0, (size_t)c->letters * sizeof tables[k][0]);
        for (const present_row *row = rows; row < end; row++) {
            const present_row own = *row;
            for (size_t k = 0; k < width; k++) tables[k][own.own][own.codes[first + k]] += own.weight;
        }
        for (size_t k = 0; k < width; k++) *pair_at(v, i, first + k) = information_of(tables[k], (size_t)c->letters);
    }
    free(rows);
    return true;
}

static swathe_status measure(const swathe_alignment *alignment, const swathe_columns_options *options, covariation *v,
                             swathe_error *err) {
    size_t count;
    swathe_status status = sw_count_chosen(alignment, options, &count, err);
    if (status != SWATHE_OK) return status;
    if (count > SWATHE_MOST_COVARYING)
        return sw_fail(err, SWATHE_ERR_LIMIT, "covariation takes at most %d columns; choose a range",
                       SWATHE_MOST_COVARYING);
    if ((status = sw_code_columns(alignment, options, &v->coded, err)) != SWATHE_OK) return status;
    v->pairs = calloc(count * (count - 1) / 2 + 1, sizeof *v->pairs), v->means = calloc(count, sizeof *v->means);
    if (!v->pairs || !v->means) return sw_fail_memory(err);
    status =
        sw_for_triangle_rows(&(sw_triangle_rows){count, compare_column, v, options->threads, &options->observer}, err);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            const double share = *pair_at(v, i, j) / (double)(count - 1);
            v->means[i] += share, v->means[j] += share;
        }
        v->mean += v->means[i] / (double)count;
    }
    return status;
}

static double corrected_at(const covariation *v, size_t i, size_t j) {
    return *pair_at(v, i, j) - (v->mean ? v->means[i] * v->means[j] / v->mean : 0);
}

static void release(covariation *v) { sw_coded_columns_free(&v->coded), free(v->pairs), free(v->means); }

swathe_status swathe_columns_covariation(const swathe_alignment *alignment, const swathe_columns_options *options,
                                         double *information, double *corrected, swathe_error *err) {
    covariation v = {0};
    const swathe_status status = measure(alignment, options, &v, err);
    for (size_t i = 0, count = v.coded.count; status == SWATHE_OK && i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            if (information) information[i * count + j] = i == j ? 0 : *pair_at(&v, SW_MIN(i, j), SW_MAX(i, j));
            if (corrected) corrected[i * count + j] = i == j ? 0 : corrected_at(&v, SW_MIN(i, j), SW_MAX(i, j));
        }
    }
    release(&v);
    return status;
}

static bool put_pairs(void *context, size_t i, sw_text *text) {
    const covariation *v = context;
    char number[SW_CELL_ROOM];
    const size_t length = (size_t)snprintf(number, sizeof number, "%zu", v->coded.first + i);
    for (size_t j = i + 1; j < v->coded.count; j++) {
        const double measures[] = {*pair_at(v, i, j), corrected_at(v, i, j)};
        if (!sw_append(text, number, length) || !sw_append_counts(text, &(uint64_t){v->coded.first + j}, 1) ||
            !sw_append_measures(text, measures, SW_COUNT_OF(measures)) || !sw_push(text, '\n'))
            return false;
    }
    return true;
}

swathe_status sw_write_covariation(const swathe_alignment *alignment, const swathe_columns_options *options,
                                   const char *path, swathe_error *err) {
    covariation v = {0};
    swathe_status status = measure(alignment, options, &v, err);
    const sw_table table = {path,
                            "#first\tsecond\tmi\tcorrected\n",
                            v.coded.count,
                            v.coded.count * ROW_BYTES,
                            put_pairs,
                            &v,
                            options->threads,
                            &options->observer};
    if (status == SWATHE_OK) status = sw_table_write(&table, err);
    release(&v);
    return status;
}

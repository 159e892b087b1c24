#include "msa/scoring.h"

#include "base/error.h"
#include "score/alphabet.h"

#include <swathe/align.h>

#include <stdlib.h>

swathe_status sw_usual_matrix(bool nucleotide, swathe_matrix **out, swathe_error *err) {
    return nucleotide ? swathe_matrix_dna(SWATHE_USUAL_MATCH, SWATHE_USUAL_MISMATCH, out, err)
                      : swathe_matrix_load("BLOSUM62", out, err);
}

swathe_status sw_pair_scoring_init(sw_pair_scoring *s, const swathe_alignment *rows, const swathe_msa_options *options,
                                   swathe_error *err) {
    *s = (sw_pair_scoring){0};
    const swathe_status status = options->matrix ? SWATHE_OK : sw_usual_matrix(rows->nucleotide, &s->own, err);
    if (status != SWATHE_OK) return status;
    const swathe_matrix *m = s->matrix = options->matrix ? options->matrix : s->own;
    const swathe_gaps gaps = options->gaps ? *options->gaps : swathe_align_defaults(m).gaps;
    s->open = gaps.open, s->extend = gaps.extend;
    if (gaps.two_piece || gaps.table || SW_MIN(s->open, s->extend) < 0 ||
        SW_MAX(s->open, s->extend) > SWATHE_MOST_SCORE)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "a sum of pairs needs gap costs of one piece, from 0 to %d",
                       SWATHE_MOST_SCORE);
    for (int a = 0; a < m->size; a++)
        for (int b = 0; b < a; b++)
            if (sw_matrix_row(m, a)[b] != sw_matrix_row(m, b)[a])
                return sw_fail(err, SWATHE_ERR_ARGUMENT,
                               "a sum of pairs needs a symmetric matrix, and %c%c differs from %c%c", m->letters[a],
                               m->letters[b], m->letters[b], m->letters[a]);
    for (size_t r = 0; r < rows->count; r++)
        for (const char *letter = rows->rows[r].letters; *letter; letter++)
            if (!swathe_is_gap(*letter) && sw_scoring_code(s, *letter) == SW_NOT_A_LETTER)
                return sw_fail(err, SWATHE_ERR_FORMAT, "record %zu (%.80s): the matrix has no '%c'", r + 1,
                               rows->rows[r].name, *letter);
    return SWATHE_OK;
}

static void score_column(const sw_pair_scoring *s, const swathe_alignment *a, size_t column, int64_t *score) {
    int64_t counts[SW_MOST_LETTERS] = {0}, letters = 0;
    for (size_t r = 0; r < a->count; r++)
        if (!swathe_is_gap(a->rows[r].letters[column]))
            counts[sw_scoring_code(s, a->rows[r].letters[column])]++, letters++;
    for (int x = 0; x < s->matrix->size; x++)
        for (int y = 0; counts[x] && y <= x; y++)
            *score +=
                sw_matrix_row(s->matrix, x)[y] * (x == y ? counts[x] * (counts[x] - 1) / 2 : counts[x] * counts[y]);
    *score -= s->extend * letters * ((int64_t)a->count - letters);
}

typedef struct {
    size_t row, begin;
} open_gap;

/* A run of gaps is a gap against every row that has no run over all of it. `gaps` holds the runs that reach the column
 * before, oldest first, so those that began no later than one are the ones up to its last equal. */
static int64_t close_gaps(const swathe_alignment *a, size_t column, open_gap *gaps, size_t *count) {
    int64_t openings = 0;
    size_t kept = 0;
    for (size_t k = 0, covering = 0; k < *count; k++) {
        while (covering < *count && (covering <= k || gaps[covering].begin == gaps[k].begin)) covering++;
        if (column < a->columns && swathe_is_gap(a->rows[gaps[k].row].letters[column])) gaps[kept++] = gaps[k];
        else openings += (int64_t)(a->count - covering);
    }
    for (size_t r = 0; column < a->columns && r < a->count; r++) {
        const char *letter = a->rows[r].letters + column;
        if (swathe_is_gap(*letter) && !(column && swathe_is_gap(letter[-1]))) gaps[kept++] = (open_gap){r, column};
    }
    *count = kept;
    return openings;
}

swathe_status swathe_sum_of_pairs(const swathe_alignment *a, const swathe_msa_options *options, int64_t *score,
                                  swathe_error *err) {
    sw_pair_scoring s;
    open_gap *gaps = NULL;
    *score = 0;
    swathe_status status = sw_pair_scoring_init(&s, a, options, err);
    if (status == SWATHE_OK && (double)a->count * (double)a->count * (double)a->columns *
                                       (SW_MAX(s.matrix->gain, s.matrix->worst) + s.open + s.extend) >
                                   0x1p63)
        status = sw_fail(err, SWATHE_ERR_LIMIT, "the sum of pairs could be past the limit of 64 bits");
    if (status == SWATHE_OK && !(gaps = malloc((a->count + 1) * sizeof *gaps))) status = sw_fail_memory(err);
    for (size_t column = 0, count = 0; status == SWATHE_OK && column <= a->columns; column++) {
        if (column < a->columns) score_column(&s, a, column, score);
        *score -= s.open * close_gaps(a, column, gaps, &count);
    }
    free(gaps), swathe_matrix_free(s.own);
    return status;
}

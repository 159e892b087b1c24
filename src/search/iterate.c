#include "search/iterate.h"

#include "base/random.h"
#include "profile/profile.h"
#include "search/composition.h"

#include <math.h>
#include <stdlib.h>

enum { PSEUDOCOUNTS = 8, NEIGHBOURS = 10, SCALING_STEPS = 12 };

typedef struct {
    sw_aligned_row *rows;
    double *weights;
    sw_column *columns; /* counts, then frequencies, then log odds */
    int *distinct;
    int32_t *scores;
} workspace;

/* The variety of letters tells how many independent sequences the rows amount to. It is taken nearby, since hits may
 * cover only a part of the query. */
static double observations_at(const int *distinct, int32_t length, int32_t at) {
    const int32_t begin = sw_most(0, at - NEIGHBOURS), end = sw_least(length, at + NEIGHBOURS + 1);
    double sum = 0;
    for (int32_t i = begin; i < end; i++) sum += distinct[i];
    return fmax(0, sum / (end - begin) - 1);
}

static void find_log_odds(const sw_scoring *s, const sw_frame *frame, const workspace *w, size_t row_count) {
    const int32_t length = frame->named.encoded.length;
    const sw_aligned_rows aligned = {w->rows, row_count, (size_t)length, SW_AMINO_ACIDS};
    const sw_substitutions substitutions = sw_substitutions_of(s->matrix, s->ungapped.lambda);
    const double *background = sw_alphabet_of(false)->background;
    sw_count_letters(&aligned, NULL, w->columns);
    for (int32_t i = 0; i < length; i++) w->distinct[i] = sw_distinct_letters(w->columns[i], SW_AMINO_ACIDS);
    sw_weigh_rows(&aligned, (const sw_column *)w->columns, w->weights);
    /* Among hundreds of hits, these weights still let the large clusters drown the few distant ones. */
    for (size_t r = 0; r < row_count; r++) w->weights[r] *= w->weights[r];
    sw_count_letters(&aligned, w->weights, w->columns);
    for (int32_t i = 0; i < length; i++) {
        const bool seen =
            sw_add_pseudocounts(&substitutions, observations_at(w->distinct, length, i), PSEUDOCOUNTS, w->columns[i]);
        const int32_t *usual = sw_matrix_row(s->matrix, frame->named.encoded.codes[i]);
        for (int a = 0; a < SW_AMINO_ACIDS; a++)
            w->columns[i][a] = seen ? log(w->columns[i][a] / background[a]) / s->ungapped.lambda : usual[a];
    }
}

/* Rounds the log odds at the scale that gives them the matrix's lambda, so that its gap costs and statistics hold. */
static void round_scores(const sw_scoring *s, const sw_frame *frame, const workspace *w) {
    const size_t length = frame->scan.length;
    double least = 0.5, most = 1.5;
    for (int step = 0; step < SCALING_STEPS; step++) {
        const double scale = (least + most) / 2;
        for (size_t i = 0; i < length; i++) {
            const int32_t *usual = sw_matrix_row(s->matrix, frame->named.encoded.codes[i]);
            for (size_t a = 0; a < SW_PROTEIN_CODES; a++)
                w->scores[i * SW_PROTEIN_CODES + a] =
                    a < SW_AMINO_ACIDS ? (int32_t)lround(fmax(-INT8_MAX, fmin(INT8_MAX, scale * w->columns[i][a])))
                                       : usual[a];
        }
        if (sw_profile_lambda(w->scores, length, sw_alphabet_of(false)->background) > s->ungapped.lambda) least = scale;
        else most = scale;
    }
}

bool sw_update_profile(sw_queries *queries, const sw_scoring *s, sw_frame *frame, const sw_found *hits, size_t count) {
    sw_query *query = &queries->queries.at[frame->query];
    const double inclusion = s->options->inclusion;
    uint64_t included = 0;
    for (size_t i = 0; i < count; i++)
        if (hits[i].rate <= inclusion && (!i || hits[i].target != hits[i - 1].target))
            included += sw_mix(hits[i].target);
    query->finished = included == query->included;
    query->included = included;
    if (query->finished) return true;

    const size_t length = frame->scan.length;
    const workspace w = {malloc((count + 1) * sizeof *w.rows), malloc((count + 1) * sizeof *w.weights),
                         malloc(length * sizeof *w.columns), calloc(length, sizeof *w.distinct),
                         malloc(length * SW_PROTEIN_CODES * sizeof *w.scores)};
    bool done = w.rows && w.weights && w.columns && w.distinct && w.scores;
    if (done) {
        size_t rows = 0;
        w.rows[rows++] = (sw_aligned_row){frame->named.encoded.codes, 0, (uint32_t)length};
        for (size_t i = 0; i < count; i++)
            if (hits[i].rate <= inclusion)
                w.rows[rows++] = (sw_aligned_row){(const uint8_t *)hits[i].text + hits[i].codes,
                                                  hits[i].alignment.query_begin, hits[i].alignment.query_end};
        find_log_odds(s, frame, &w, rows);
        round_scores(s, frame, &w);
        done = sw_frame_set_profile(queries, frame, w.scores);
    }
    free(w.rows), free(w.weights), free(w.columns), free(w.distinct), free(w.scores);
    return done;
}

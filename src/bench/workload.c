#include "bench/workload.h"

#include "base/array.h"
#include "base/error.h"
#include "base/random.h"

#define DNA                                                                                                            \
    { 2, 3, 5, 2 }
#define EDITS                                                                                                          \
    { 0, 1, 0, 1 }
#define PROTEIN                                                                                                        \
    { 0, 0, 11, 1 }
#define LOCAL SWATHE_MODE_LOCAL
#define GLOBAL SWATHE_MODE_GLOBAL
#define SCORE SWATHE_DETAIL_SCORE
#define CIGAR SWATHE_DETAIL_CIGAR

const sw_bench_job sw_jobs[] = {
    {"reads-score", DNA, LOCAL, SCORE, false, 1024, 150, 150, 50, 50},
    {"reads-cigar", DNA, LOCAL, CIGAR, false, 1024, 150, 150, 50, 50},
    {"reads-global-score", DNA, GLOBAL, SCORE, false, 1024, 150, 150, 0, 50},
    {"reads-global-cigar", DNA, GLOBAL, CIGAR, false, 1024, 150, 150, 0, 50},
    {"reads-1%-global-cigar", DNA, GLOBAL, CIGAR, false, 1024, 150, 150, 0, 10},
    {"proteins-score", PROTEIN, LOCAL, SCORE, false, 1024, 100, 500, 0, 500},
    {"proteins-cigar", PROTEIN, LOCAL, CIGAR, false, 1024, 100, 500, 0, 500},
    {"one-read-score", DNA, LOCAL, SCORE, true, 256, 150, 150, 50, 50},
    {"one-read-cigar", DNA, LOCAL, CIGAR, true, 256, 150, 150, 50, 50},
    {"one-read-global-score", DNA, GLOBAL, SCORE, true, 256, 150, 150, 0, 50},
    {"one-read-global-cigar", DNA, GLOBAL, CIGAR, true, 256, 150, 150, 0, 50},
    {"one-read-1%-global-cigar", DNA, GLOBAL, CIGAR, true, 256, 150, 150, 0, 10},
    {"one-protein-score", PROTEIN, LOCAL, SCORE, true, 128, 100, 500, 0, 500},
    {"one-protein-cigar", PROTEIN, LOCAL, CIGAR, true, 128, 100, 500, 0, 500},
    {"10kb-score", DNA, GLOBAL, SCORE, true, 1, 10000, 10000, 0, 100},
    {"10kb-cigar", DNA, GLOBAL, CIGAR, true, 1, 10000, 10000, 0, 100},
    {"10kb-local-score", DNA, LOCAL, SCORE, true, 1, 10000, 10000, 1000, 100},
    {"10kb-local-cigar", DNA, LOCAL, CIGAR, true, 1, 10000, 10000, 1000, 100},
    {"10kb-edits-score", EDITS, GLOBAL, SCORE, true, 1, 10000, 10000, 0, 100},
    {"10kb-edits-cigar", EDITS, GLOBAL, CIGAR, true, 1, 10000, 10000, 0, 100},
    {"10kb-1%-cigar", DNA, GLOBAL, CIGAR, true, 4, 10000, 10000, 0, 10},
    {"10kb-1%-edits-cigar", EDITS, GLOBAL, CIGAR, true, 4, 10000, 10000, 0, 10},
    {"10kb-0.1%-cigar", DNA, GLOBAL, CIGAR, true, 4, 10000, 10000, 0, 1},
    {"random-50", DNA, LOCAL, SCORE, false, 1024, 50, 50, 0, 1000},
    {"random-250", DNA, LOCAL, SCORE, false, 128, 250, 250, 0, 1000},
    {"random-1000", DNA, LOCAL, SCORE, false, 64, 1000, 1000, 0, 1000},
    {0},
};

/* A fifth of the changes to DNA are gaps, and a twentieth of those to proteins. Each gap goes on with odds of 1 in 3.
 */
static size_t diverge(const sw_bench_job *job, const char *letters, sw_random *random, swathe_sequence from, char *to) {
    const uint32_t size = (uint32_t)strlen(letters);
    size_t length = 0;
    for (size_t i = 0; i < from.length && length < 2 * from.length; i++) {
        if (job->changes == 1000) to[length++] = letters[sw_random_below(random, size)];
        else if ((int)sw_random_below(random, 1000) >= job->changes) to[length++] = from.letters[i];
        else if (sw_random_below(random, size == 4 ? 5 : 20)) {
            uint32_t was = (uint32_t)(strchr(letters, from.letters[i]) - letters);
            to[length++] = letters[(was + 1 + sw_random_below(random, size - 1)) % size];
        } else if (sw_random_below(random, 2)) {
            while (!sw_random_below(random, 3)) i++;
        } else {
            to[length++] = from.letters[i];
            do to[length++] = letters[sw_random_below(random, size)];
            while (length < 2 * from.length && !sw_random_below(random, 3));
        }
    }
    return length;
}

static size_t draw_letters(const char *letters, sw_random *random, size_t length, char *to) {
    const uint32_t size = (uint32_t)strlen(letters);
    for (size_t i = 0; i < length; i++) to[i] = letters[sw_random_below(random, size)];
    return length;
}

static bool draw_pair(sw_workload *w, size_t i, sw_random *random) {
    const sw_bench_job *job = w->job;
    const char *letters = swathe_matrix_is_nucleotide(w->matrix) ? "ACGT" : "ACDEFGHIKLMNPQRSTVWY";
    const size_t length = (size_t)job->shortest + sw_random_below(random, (uint32_t)(job->longest - job->shortest + 1));
    char *query = sw_arena_take(&w->memory, length + 1),
         *target = sw_arena_take(&w->memory, 2 * length + (size_t)job->flanks + 2);
    if (!query || !target) return false;
    w->queries[i] = (swathe_sequence){query, draw_letters(letters, random, length, query)};
    size_t before = sw_random_below(random, (uint32_t)job->flanks + 1),
           end = draw_letters(letters, random, before, target);
    end += diverge(job, letters, random, w->queries[i], target + end);
    end += draw_letters(letters, random, (size_t)job->flanks - before, target + end);
    w->targets[i] = (swathe_sequence){target, end};
    query[length] = target[end] = '\0';
    w->cells += length * end;
    return true;
}

swathe_status sw_workload_make(const sw_bench_job *job, size_t count, sw_workload *w, swathe_error *err) {
    *w = (sw_workload){.job = job, .count = count};
    const sw_job_scoring *scoring = &job->scoring;
    swathe_status status = scoring->mismatch ? swathe_matrix_dna(scoring->match, scoring->mismatch, &w->matrix, err)
                                             : swathe_matrix_load("BLOSUM62", &w->matrix, err);
    if (status != SWATHE_OK) return status;
    w->options = swathe_align_defaults(w->matrix);
    w->options.gaps = (swathe_gaps){.open = scoring->open, .extend = scoring->extend};
    w->options.mode = job->mode, w->options.detail = job->detail;
    w->queries = sw_arena_take(&w->memory, count * sizeof *w->queries);
    w->targets = sw_arena_take(&w->memory, count * sizeof *w->targets);
    bool made = w->queries && w->targets;
    sw_random random = {1};
    for (size_t i = 0; made && i < count; i++) made = draw_pair(w, i, &random);
    return made ? SWATHE_OK : sw_fail_memory(err);
}

swathe_status sw_workload_solve(sw_workload *w, swathe_error *err) {
    swathe_align_options options = w->options;
    options.tier = SWATHE_TIER_SCALAR;
    if (!(w->expected = sw_arena_take(&w->memory, w->count * sizeof *w->expected))) return sw_fail_memory(err);
    swathe_status status = swathe_aligner_create(&options, &w->scalar, err);
    return status == SWATHE_OK ? swathe_align_batch(w->scalar, w->queries, w->targets, w->count, w->expected, err)
                               : status;
}

swathe_status sw_workload_align(const sw_workload *w, swathe_aligner *aligner, swathe_pairing *results,
                                swathe_error *err) {
    if (!w->job->one_at_a_time) return swathe_align_batch(aligner, w->queries, w->targets, w->count, results, err);
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; status == SWATHE_OK && i < w->count; i++)
        status = swathe_align(aligner, w->queries[i], w->targets[i], &results[i], err);
    return status;
}

void sw_workload_free(sw_workload *w) {
    swathe_aligner_free(w->scalar);
    swathe_matrix_free(w->matrix);
    sw_arena_free(&w->memory);
    *w = (sw_workload){0};
}

#include "peers.h"

#include <edlib.h>
#include <fcntl.h>
#include <htslib/kseq.h>
#include <parasail.h>
#include <ssw.h>
#include <stdio.h>
#include <unistd.h>
#include <utils/commons.h> /* WFA2's other headers need it first */
#include <wavefront/wavefront_align.h>

static bool is_protein(const sw_bench_job *job) { return !job->scoring.mismatch; }
static bool wants_cigar(const sw_bench_job *job) { return job->detail == SWATHE_DETAIL_CIGAR; }

static bool is_edit_distance(const sw_bench_job *job) {
    const sw_job_scoring *s = &job->scoring;
    return job->mode == SWATHE_MODE_GLOBAL && !s->match && s->mismatch == 1 && !s->open && s->extend == 1;
}

static void *zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) abort();
    return memory;
}

static parasail_matrix_t *matrix_for(const sw_bench_job *job) {
    return is_protein(job) ? parasail_matrix_copy(parasail_matrix_lookup("blosum62"))
                           : parasail_matrix_create("ACGT", job->scoring.match, -job->scoring.mismatch);
}

typedef struct {
    const sw_bench_job *job;
    parasail_matrix_t *matrix;
    parasail_function_t *function;
    parasail_cigar_t *cigar; /* the last pair's */
} parasail_state;

static bool parasail_takes(const sw_bench_job *job, const char *variant) { return (void)job, (void)variant, true; }

static void *parasail_start(const sw_bench_job *job, const char *variant) {
    char name[64];
    snprintf(name, sizeof name, "%s%s_%s", job->mode == SWATHE_MODE_LOCAL ? "sw" : "nw",
             wants_cigar(job) ? "_trace" : "", variant);
    parasail_state *s = zeroed(sizeof *s);
    *s = (parasail_state){job, matrix_for(job), parasail_lookup_function(name), NULL};
    return s;
}

static int32_t parasail_pair(void *state, swathe_sequence query, swathe_sequence target) {
    parasail_state *s = state;
    const sw_job_scoring *scoring = &s->job->scoring;
    const int m = (int)query.length, n = (int)target.length;
    parasail_result_t *result =
        s->function(query.letters, m, target.letters, n, scoring->open + scoring->extend, scoring->extend, s->matrix);
    const bool saturated = parasail_result_is_saturated(result);
    const int32_t score = saturated ? INT32_MIN : parasail_result_get_score(result);
    if (s->cigar) parasail_cigar_free(s->cigar);
    s->cigar = wants_cigar(s->job) && !saturated
                   ? parasail_result_get_cigar(result, query.letters, m, target.letters, n, s->matrix)
                   : NULL;
    parasail_result_free(result);
    return score;
}

static void parasail_end(void *state) {
    parasail_state *s = state;
    if (s->cigar) parasail_cigar_free(s->cigar);
    parasail_matrix_free(s->matrix);
    free(s);
}

KSEQ_INIT(int, read) /* NOLINT: htslib's code */

int parasail_loop(const sw_bench_job *job, const char *variant, const char *queries, const char *targets) {
    const int files[] = {open(queries, O_RDONLY), open(targets, O_RDONLY)};
    if (files[0] < 0 || files[1] < 0) return EXIT_FAILURE;
    kseq_t *query = kseq_init(files[0]), *target = kseq_init(files[1]);
    parasail_state *s = parasail_start(job, variant);
    while (kseq_read(query) >= 0 && kseq_read(target) >= 0) {
        int32_t score = parasail_pair(s, (swathe_sequence){query->seq.s, query->seq.l},
                                      (swathe_sequence){target->seq.s, target->seq.l});
        char *cigar = s->cigar ? parasail_cigar_decode(s->cigar) : NULL;
        printf("%s\t%s\t%d\t%s\n", query->name.s, target->name.s, score, cigar ? cigar : "");
        free(cigar);
    }
    parasail_end(s);
    kseq_destroy(query), kseq_destroy(target);
    return EXIT_SUCCESS;
}

typedef struct {
    const sw_bench_job *job;
    parasail_matrix_t *matrix;
    int8_t scores[32 * 32], *codes;
} ssw_state;

static bool ssw_takes(const sw_bench_job *job, const char *variant) {
    return (void)variant, job->mode == SWATHE_MODE_LOCAL;
}

static void *ssw_start(const sw_bench_job *job, const char *variant) {
    (void)variant;
    ssw_state *s = zeroed(sizeof *s);
    s->job = job, s->matrix = matrix_for(job), s->codes = zeroed(4 * (size_t)job->longest + (size_t)job->flanks);
    for (int i = 0; i < s->matrix->size * s->matrix->size; i++) s->scores[i] = (int8_t)s->matrix->matrix[i];
    return s;
}

static int32_t ssw_pair(void *state, swathe_sequence query, swathe_sequence target) {
    enum { WORDS_ONLY = 1, WITH_CIGAR = 2, LEAST_MASK = 15 }; /* these jobs' scores rarely fit in a byte */
    const ssw_state *s = state;
    const sw_job_scoring *scoring = &s->job->scoring;
    int8_t *target_codes = s->codes + query.length;
    for (size_t i = 0; i < query.length; i++) s->codes[i] = (int8_t)s->matrix->mapper[(uint8_t)query.letters[i]];
    for (size_t i = 0; i < target.length; i++) target_codes[i] = (int8_t)s->matrix->mapper[(uint8_t)target.letters[i]];
    s_profile *profile =
        ssw_init(s->codes, (int32_t)query.length, s->scores, s->matrix->size, s->job->changes == 1000 ? 2 : WORDS_ONLY);
    s_align *result =
        ssw_align(profile, target_codes, (int32_t)target.length, (uint8_t)(scoring->open + scoring->extend),
                  (uint8_t)scoring->extend, wants_cigar(s->job) ? WITH_CIGAR : 0, 0, 0, LEAST_MASK);
    const int32_t score = result ? result->score1 : INT32_MIN;
    if (result) align_destroy(result);
    init_destroy(profile);
    return score;
}

static void ssw_end(void *state) {
    ssw_state *s = state;
    parasail_matrix_free(s->matrix);
    free(s->codes);
    free(s);
}

typedef struct {
    const sw_bench_job *job;
    wavefront_aligner_t *aligner;
} wfa_state;

static bool wfa_takes(const sw_bench_job *job, const char *variant) {
    return (void)variant, job->mode == SWATHE_MODE_GLOBAL && !is_protein(job);
}

/* WFA2 minimises penalties. These give the same alignments as the job's scores do (Eizenga and Paten 2022). */
static void *wfa_start(const sw_bench_job *job, const char *variant) {
    const sw_job_scoring *scoring = &job->scoring;
    wavefront_aligner_attr_t options = wavefront_aligner_attr_default;
    options.distance_metric = is_edit_distance(job) ? edit : gap_affine;
    options.affine_penalties = (affine_penalties_t){.mismatch = scoring->match + scoring->mismatch,
                                                    .gap_opening = scoring->open,
                                                    .gap_extension = scoring->extend + scoring->match / 2};
    options.alignment_scope = wants_cigar(job) ? compute_alignment : compute_score;
    options.memory_mode = strcmp(variant, "biwfa") == 0 ? wavefront_memory_ultralow : wavefront_memory_high;
    options.heuristic.strategy = wf_heuristic_none;
    wfa_state *s = zeroed(sizeof *s);
    *s = (wfa_state){job, wavefront_aligner_new(&options)};
    return s;
}

static int32_t wfa_pair(void *state, swathe_sequence query, swathe_sequence target) {
    const wfa_state *s = state;
    wavefront_aligner_t *aligner = s->aligner;
    if (wavefront_align(aligner, query.letters, (int)query.length, target.letters, (int)target.length) != 0)
        return INT32_MIN;
    int penalty =
        !wants_cigar(s->job) ? aligner->cigar->score
        : is_edit_distance(s->job)
            ? cigar_score_edit(aligner->cigar)
            : cigar_score_gap_affine(aligner->cigar, &(affine_penalties_t){0, aligner->penalties.mismatch,
                                                                           aligner->penalties.gap_opening1,
                                                                           aligner->penalties.gap_extension1});
    return s->job->scoring.match / 2 * (int32_t)(query.length + target.length) - abs(penalty);
}

static void wfa_end(void *state) {
    wavefront_aligner_delete(((wfa_state *)state)->aligner);
    free(state);
}

static bool edlib_takes(const sw_bench_job *job, const char *variant) { return (void)variant, is_edit_distance(job); }

static void *edlib_start(const sw_bench_job *job, const char *variant) {
    (void)variant;
    EdlibAlignConfig *config = zeroed(sizeof *config);
    *config = edlibNewAlignConfig(-1, EDLIB_MODE_NW, wants_cigar(job) ? EDLIB_TASK_PATH : EDLIB_TASK_DISTANCE, NULL, 0);
    return config;
}

static int32_t edlib_pair(void *state, swathe_sequence query, swathe_sequence target) {
    EdlibAlignResult result =
        edlibAlign(query.letters, (int)query.length, target.letters, (int)target.length, *(EdlibAlignConfig *)state);
    const int32_t score = -result.editDistance;
    edlibFreeAlignResult(result);
    return score;
}

#define PEER(library, variant, end)                                                                                    \
    { #library, variant, library##_takes, library##_start, library##_pair, end }
#define PARASAIL(shape)                                                                                                \
    PEER(parasail, shape "_8", parasail_end), PEER(parasail, shape "_16", parasail_end),                               \
        PEER(parasail, shape "_32", parasail_end), PEER(parasail, shape "_sat", parasail_end)

const peer peers[] = {
    PARASAIL("striped"),        PARASAIL("scan"),
    PARASAIL("diag"),           PEER(ssw, "sse2", ssw_end),
    PEER(wfa, "high", wfa_end), PEER(wfa, "biwfa", wfa_end),
    PEER(edlib, "nw", free),    {0},
};

#include "bench/cases.h"

#include "base/error.h"
#include "base/machine.h"

#include <stdio.h>
#include <stdlib.h>

/* Each thread repeats the workload, so that starting the threads counts for little. */
enum { THREADED_ROUNDS = 16 };

typedef struct {
    swathe_aligner *aligner;
    swathe_pairing *results;
    swathe_status status;
    swathe_error error;
} worker;

typedef struct {
    const sw_workload *workload;
    worker workers[];
} alignment_state;

swathe_status sw_case_wrong(const sw_case *c, swathe_error *err) {
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s gave a wrong answer on tier %s", c->name, swathe_tier_name(c->tier));
}

swathe_status sw_case_inputs_for(sw_case_inputs *inputs, const sw_bench_job *job, swathe_error *err) {
    if (inputs->workload.job == job) return SWATHE_OK;
    sw_workload_free(&inputs->workload);
    swathe_status status = sw_workload_make(job, (size_t)job->count, &inputs->workload, err);
    if (status == SWATHE_OK) status = sw_workload_solve(&inputs->workload, err);
    if (status != SWATHE_OK) sw_workload_free(&inputs->workload);
    return status;
}

void sw_case_inputs_free(sw_case_inputs *inputs) {
    sw_workload_free(&inputs->workload);
    swathe_index_close(inputs->index);
}

static swathe_status run_alignments(sw_case *c, swathe_error *err) {
    alignment_state *state = c->state;
    if (!c->threads) return sw_workload_align(state->workload, state->workers->aligner, state->workers->results, err);
#pragma omp parallel for num_threads(c->threads)
    for (int i = 0; i < c->threads; i++) {
        worker *w = &state->workers[i];
        for (int round = 0; round < THREADED_ROUNDS && w->status == SWATHE_OK; round++)
            w->status = sw_workload_align(state->workload, w->aligner, w->results, &w->error);
    }
    for (const worker *w = state->workers; w < state->workers + c->threads; w++)
        if (w->status != SWATHE_OK) return sw_fail(err, w->status, "%s", w->error.message);
    return SWATHE_OK;
}

/* The scalar tier's results, from the shape and width that were asked for. Only the last call's CIGARs are left. */
static bool are_expected(const sw_case *c, const sw_workload *w, const swathe_pairing *results) {
    for (size_t i = 0; i < w->count; i++) {
        const swathe_pairing *a = &results[i], *b = &w->expected[i];
        if (a->score != b->score || a->query_begin != b->query_begin || a->query_end != b->query_end ||
            a->target_begin != b->target_begin || a->target_end != b->target_end ||
            a->cigar_length != b->cigar_length || (c->bits && (a->shape != c->shape || a->bits != c->bits)))
            return false;
        bool has_cigar = a->cigar_length && (!w->job->one_at_a_time || i + 1 == w->count);
        if (has_cigar && memcmp(a->cigar, b->cigar, a->cigar_length * sizeof *a->cigar) != 0) return false;
    }
    return true;
}

static swathe_status open_alignments(sw_case *c, sw_case_inputs *inputs, swathe_error *err) {
    const size_t workers = (size_t)SW_MAX(c->threads, 1);
    const sw_workload *workload = &inputs->workload;
    alignment_state *state = c->state = calloc(1, sizeof *state + workers * sizeof(worker));
    swathe_status status = state ? sw_case_inputs_for(inputs, c->job, err) : sw_fail_memory(err);
    if (status != SWATHE_OK) return status;
    state->workload = workload;
    c->items = (double)workload->cells * (c->threads ? c->threads * THREADED_ROUNDS : 1);
    swathe_align_options options = workload->options;
    options.tier = c->tier, options.shape = c->shape, options.bits = c->bits;
    for (worker *w = state->workers; status == SWATHE_OK && w < state->workers + workers; w++) {
        w->results = calloc(workload->count, sizeof *w->results);
        status = w->results ? swathe_aligner_create(&options, &w->aligner, err) : sw_fail_memory(err);
    }
    if (status == SWATHE_OK) status = run_alignments(c, err);
    for (size_t i = 0; status == SWATHE_OK && i < workers; i++)
        if (!are_expected(c, workload, state->workers[i].results)) status = sw_case_wrong(c, err);
    return status;
}

static void close_alignments(sw_case *c) {
    alignment_state *state = c->state;
    for (int i = 0; state && i < SW_MAX(c->threads, 1); i++) {
        swathe_aligner_free(state->workers[i].aligner);
        free(state->workers[i].results);
    }
    free(state);
}

const sw_case_kind sw_alignment_case = {"GCUPS", false, 1e9, open_alignments, run_alignments, close_alignments};

/* Adds the case for each available tier from `first` to `last`. */
static bool add(sw_cases *cases, sw_case c, swathe_tier first, swathe_tier last) {
    for (c.tier = first; c.tier <= last; c.tier++)
        if (swathe_tier_available(c.tier) && !sw_push(cases, c)) return false;
    return true;
}

#define name_case(c, ...) snprintf((c).name, sizeof(c).name, __VA_ARGS__)

static bool add_job(sw_cases *cases, const sw_bench_job *job, swathe_tier first, swathe_tier last) {
    static const char *const shapes[] = {NULL, "lanes", "striped", "diagonal"};
    sw_case c = {.kind = &sw_alignment_case, .job = job};
    name_case(c, "%s", job->name);
    bool added = add(cases, c, first, last);
    for (c.shape = SWATHE_SHAPE_LANES; job->changes == 1000 && c.shape <= SWATHE_SHAPE_DIAGONAL; c.shape++) {
        for (c.bits = 8; c.bits <= 32; c.bits *= 2) {
            name_case(c, "%s/%s-%d", job->name, shapes[c.shape], c.bits);
            added = added && add(cases, c, SW_MAX(first, SWATHE_TIER_SCALAR + 1), last);
        }
    }
    return added;
}

static bool add_threads(sw_cases *cases, int most, swathe_tier tier) {
    sw_case c = {.kind = &sw_alignment_case, .job = sw_jobs, .tier = tier};
    for (c.threads = 1; c.threads < most; c.threads *= 2) {
        name_case(c, "threads/%d", c.threads);
        if (!sw_push(cases, c)) return false;
    }
    c.threads = most;
    name_case(c, "all-threads");
    return sw_push(cases, c);
}

static bool add_latencies(sw_cases *cases) {
    enum { LARGEST = 1 << 29 };
    sw_case c = {.kind = &sw_latency_case};
    for (c.bytes = 1 << 14; c.bytes <= LARGEST && c.bytes <= sw_memory_allowed() / 2; c.bytes *= 8) {
        if (c.bytes == LARGEST) name_case(c, "memory-latency");
        else name_case(c, "latency/%zu%c", c.bytes >> (c.bytes >> 20 ? 20 : 10), c.bytes >> 20 ? 'M' : 'K');
        if (!sw_push(cases, c)) return false;
    }
    return true;
}

swathe_status sw_cases_list(int threads, sw_cases *cases, swathe_error *err) {
    swathe_tier last;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &last, err);
    if (status != SWATHE_OK) return status;
    const char *named = getenv("SWATHE_SIMD");
    const swathe_tier first = named && strcasecmp(named, swathe_tier_name(last)) == 0 ? last : SWATHE_TIER_SCALAR;
    bool added = true;
    for (const sw_bench_job *job = sw_jobs; job->name; job++) added = added && add_job(cases, job, first, last);
    added = added && add(cases, (sw_case){.name = "index-rank", .kind = &sw_rank_case}, first, last) &&
            add(cases, (sw_case){.name = "index-locate", .kind = &sw_locate_case}, first, last) &&
            add_threads(cases, sw_thread_count(threads), last) && add_latencies(cases);
    return added ? SWATHE_OK : sw_fail_memory(err);
}

#include "kmer/find/finder.h"

#include "base/error.h"

#include <stdlib.h>

enum { USUAL_MIN_LENGTH = 20, QUERIES_AT_A_TIME = 4096 };

static bool pulse(void *context, sw_probe probe) {
    sw_finder *f = context;
    f->cancelled = !f->listener.reached(f->listener.user, probe.query, probe.begin);
    return !f->cancelled;
}

swathe_status sw_finder_prepare(sw_finder *f, const swathe_index *index, const swathe_find_options *options,
                                swathe_error *err) {
    swathe_find_options *o = &f->options;
    if (options) *o = *options;
    if (o->mode > SWATHE_FIND_MEMS || o->mismatches < 0 || o->mismatches > SWATHE_FIND_MOST_MISMATCHES ||
        o->max_hits < 0 || o->min_length < 0)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "an option of the search is out of range");
    if (o->mode == SWATHE_FIND_MEMS && o->mismatches)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "maximal exact matches cannot have mismatches");
    if (o->mode != SWATHE_FIND_MEMS && o->min_length)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "a least length is only for maximal exact matches");
    if (o->mode != SWATHE_FIND_LOCATE && o->max_hits)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "a limit on hits is only for locating patterns");
    if (!o->min_length) o->min_length = USUAL_MIN_LENGTH;
    swathe_tier tier;
    const swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status != SWATHE_OK) return status;
    f->prober.index = index, f->prober.kernels = sw_fm_kernels_for(tier), f->prober.context = f,
    f->prober.pulse = pulse;
    f->read_kernels = sw_read_kernels_for(tier);
    f->prober.telling_length = sw_telling_length(index->reference.length);
    return SWATHE_OK;
}

swathe_status sw_finder_run(sw_finder *f, const sw_dna *queries, size_t count, sw_find_listener listener,
                            swathe_error *err) {
    f->queries = queries, f->listener = listener;
    f->current = (sw_probe){0};
    f->prober.abandoned = SIZE_MAX;
    f->prober.count = f->prober.row_count = f->hit_count = f->hits.count = f->occurrences.count = 0;
    if ((f->options.mode == SWATHE_FIND_MEMS ? sw_seek_mems : sw_seek_patterns)(f, count)) return SWATHE_OK;
    return f->cancelled ? sw_fail(err, SWATHE_ERR_CANCELLED, "cancelled") : sw_fail_memory(err);
}

void sw_finder_free(sw_finder *f) {
    free(f->hits.at);
    free(f->occurrences.at);
}

/* Numbers a batch's queries as the caller did. */
typedef struct {
    swathe_found *found;
    void *user;
    const swathe_observer *observer;
    size_t first, count;
} relay;

static bool pass_on(void *context, size_t query, const swathe_occurrence *occurrences, uint64_t count) {
    const relay *r = context;
    return r->found(r->user, r->first + query, occurrences, count);
}

static bool report(void *context, size_t query, uint32_t base) {
    (void)base;
    const relay *r = context;
    const size_t done = r->first + query;
    return sw_report(r->observer, (swathe_progress){"searching", "sequences", done, (double)done / (double)r->count},
                     NULL) == SWATHE_OK;
}

static swathe_status run_batch(sw_finder *f, const swathe_sequence *queries, size_t count, sw_arena *memory, relay *r,
                               swathe_error *err) {
    sw_arena_reset(memory);
    sw_dna *packed = sw_arena_take(memory, count * sizeof *packed);
    if (!packed) return sw_fail_memory(err);
    const swathe_status status = sw_dna_pack_foreign(f->read_kernels, memory, queries, r->first, count, packed, err);
    return status == SWATHE_OK ? sw_finder_run(f, packed, count, (sw_find_listener){pass_on, report, r}, err) : status;
}

swathe_status swathe_find(const swathe_index *index, const swathe_sequence *queries, size_t count,
                          const swathe_find_options *options, swathe_found *found, void *user, swathe_error *err) {
    sw_finder *f = calloc(1, sizeof *f);
    if (!f) return sw_fail_memory(err);
    sw_arena memory = {0};
    swathe_status status = sw_finder_prepare(f, index, options, err);
    for (relay r = {found, user, &f->options.observer, 0, count}; status == SWATHE_OK && r.first < count;
         r.first += QUERIES_AT_A_TIME)
        status = run_batch(f, queries, SW_MIN(count - r.first, QUERIES_AT_A_TIME), &memory, &r, err);
    sw_arena_free(&memory);
    sw_finder_free(f);
    free(f);
    return status;
}

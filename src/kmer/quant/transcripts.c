#include "kmer/quant/transcripts.h"

#include "base/error.h"
#include "base/machine.h"

#include <stdlib.h>

enum { PERCENT_FULL = 50, BYTES_PER_THREAD = 1 << 13, UNITIGS_PER_REPORT = 1 << 14, VISITS_PER_REPORT = 1 << 20 };

SPECIALISED void add_kmers(const swathe_transcripts *t, sw_kmer_range range, unsigned k) {
    sw_slot_search searches[SW_SLOTS_AT_A_TIME];
    for (uint32_t done = 0; done < range.count; done += SW_SLOTS_AT_A_TIME) {
        const uint32_t first = range.first + done, count = SW_MIN(range.count - done, SW_SLOTS_AT_A_TIME);
        for (uint32_t i = 0; i < count; i++) searches[i] = sw_lookup_begin(t, t->bases.at, first + i, k).search;
        for (uint32_t i = 0; i < count; i++) sw_slots_add(&t->positions, searches[i], first + i);
    }
    uint64_t bits[SW_SLOTS_AT_A_TIME];
    for (uint32_t done = 0, words = range.count + k - sw_sieve_length(k); done < words; done += SW_SLOTS_AT_A_TIME) {
        const uint32_t count = SW_MIN(words - done, SW_SLOTS_AT_A_TIME);
        for (uint32_t i = 0; i < count; i++) bits[i] = sw_sieve_bit(t, t->bases.at, range.first + done + i, k);
        for (uint32_t i = 0; i < count; i++)
            __atomic_fetch_or(t->sieve + bits[i] / 8, 1 << bits[i] % 8, __ATOMIC_RELAXED);
    }
}

swathe_status sw_transcripts_hash(swathe_transcripts *t, const swathe_quant_options *options, swathe_error *err) {
    uint64_t kmers = 0;
    for (size_t i = 0; i < t->unitigs.count; i++) kmers += t->unitigs.at[i].count;
    t->positions = sw_slots_plan(kmers, sw_position_count(t), PERCENT_FULL);
    t->positions.at = sw_pages_take(sw_slots_bytes(&t->positions));
    t->sieve = sw_pages_take(sw_sieve_bytes(t));
    if (!t->positions.at || !t->sieve) return sw_fail_memory(err);
    const int threads = sw_threads_for(options->threads, t->bases.count / BYTES_PER_THREAD);
    swathe_status status = SWATHE_OK;
    for (size_t begin = 0, end; begin < t->unitigs.count && status == SWATHE_OK; begin = end) {
        end = SW_MIN(begin + (size_t)threads * UNITIGS_PER_REPORT, t->unitigs.count);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 256)
        for (size_t i = begin; i < end; i++) {
            if (t->k == SWATHE_USUAL_K) add_kmers(t, t->unitigs.at[i], SWATHE_USUAL_K);
            else add_kmers(t, t->unitigs.at[i], t->k);
        }
        const swathe_progress progress = {"hashing", "unitigs", end, (double)end / (double)t->unitigs.count};
        status = sw_report(&options->observer, progress, err);
    }
    return status;
}

static void mark(sw_cuts *cuts, uint32_t position) { cuts[position / 32].marks |= 1U << position % 32; }

/* Returns the number of stretches, or 0 when out of memory. */
static uint32_t cut_stretches(swathe_transcripts *t) {
    const uint32_t words = sw_position_count(t) / 32 + 1;
    if (!(t->cuts = calloc(words, sizeof *t->cuts))) return 0;
    mark(t->cuts, 0);
    for (size_t i = 0; i < t->passages.count; i++) {
        mark(t->cuts, t->passages.at[i].kmers.first);
        mark(t->cuts, t->passages.at[i].kmers.first + t->passages.at[i].kmers.count);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < words; i++)
        t->cuts[i].before = count, count += (uint32_t)__builtin_popcount(t->cuts[i].marks);
    if (!(t->stretches = calloc((size_t)count + 1, sizeof *t->stretches))) return 0;
    for (uint32_t i = 0, next = 0; i < words; i++)
        for (uint32_t marks = t->cuts[i].marks; marks; marks &= marks - 1)
            t->stretches[next++].first = 32 * i + (uint32_t)__builtin_ctz(marks);
    t->stretches[count].first = sw_position_count(t);
    return count;
}

/* Counts each stretch's transcripts or, once there is room for the visits, fills them in from the last. `latest` is
 * zeroed scratch. Refuses too many. */
static swathe_status pass_through(swathe_transcripts *t, uint32_t *latest, const swathe_observer *observer,
                                  swathe_error *err) {
    uint64_t total = 0, reported = 0;
    for (size_t i = t->passages.count; i--;) {
        const sw_passage p = t->passages.at[i];
        const uint32_t end = p.kmers.first + p.kmers.count, kind = p.reverse ? SW_VISIT_REVERSE : SW_VISIT_FORWARD;
        const sw_visit visit = {p.transcript, kind, p.reverse ? p.offset + end - 1 : p.offset - p.kmers.first};
        for (size_t s = (size_t)(sw_stretch_at(t, p.kmers.first) - t->stretches); t->stretches[s].first < end; s++) {
            const bool is_new = latest[s] != p.transcript + 1;
            latest[s] = p.transcript + 1, total += is_new;
            if (!t->visits) t->stretches[s].visits += is_new;
            else if (is_new) t->visits[--t->stretches[s].visits] = visit;
            else t->visits[t->stretches[s].visits].kinds |= kind | SW_VISIT_REPEATED;
        }
        if (total >= INT32_MAX) return sw_fail(err, SWATHE_ERR_LIMIT, "the transcripts overlap in more than 2^31 ways");
        if (total - reported < VISITS_PER_REPORT) continue;
        reported = total;
        const double fraction = (t->visits ? 1 : 0.5) - (double)i / (double)t->passages.count / 2;
        const swathe_progress progress = {"indexing", "transcripts", (uint64_t)(fraction * (double)t->lengths.count),
                                          fraction};
        if (sw_report(observer, progress, err) != SWATHE_OK) return SWATHE_ERR_CANCELLED;
    }
    return SWATHE_OK;
}

swathe_status sw_transcripts_complete(swathe_transcripts *t, const swathe_observer *observer, swathe_error *err) {
    for (size_t at = 0; at < t->names.count; at += strlen(t->names.at + at) + 1)
        if (!sw_push(&t->name_offsets, at)) return sw_fail_memory(err);
    const uint32_t count = cut_stretches(t);
    uint32_t *latest = count ? calloc(count, sizeof *latest) : NULL;
    if (!latest) return sw_fail_memory(err);
    swathe_status status = pass_through(t, latest, observer, err);
    if (status == SWATHE_OK) {
        for (uint32_t s = 0; s < count; s++) t->stretches[s + 1].visits += t->stretches[s].visits;
        t->visits = malloc(((size_t)t->stretches[count].visits + 1) * sizeof *t->visits);
        status =
            t->visits ? pass_through(t, memset(latest, 0, count * sizeof *latest), observer, err) : sw_fail_memory(err);
    }
    free(latest);
    return status;
}

static swathe_status fill(swathe_transcripts *t, const char *path, const swathe_quant_options *options,
                          swathe_error *err) {
    sw_source *source;
    char magic[sizeof SW_TRANSCRIPTS_MAGIC];
    swathe_error reason;
    swathe_tier tier;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status == SWATHE_OK) status = sw_source_open(path, &source, err);
    if (status != SWATHE_OK) return status;
    t->kernels = sw_read_kernels_for(tier);
    const char *name = sw_source_name(source);
    status = sw_source_peek(source, magic, sizeof magic, &reason);
    if (status == SWATHE_OK && *magic != *SW_TRANSCRIPTS_MAGIC) return sw_transcripts_build(t, source, options, err);
    if (status == SWATHE_OK) status = sw_transcripts_load(t, source, &reason);
    sw_source_close(source);
    if (status == SWATHE_ERR_FORMAT) return sw_fail(err, status, "%s: %s", name, reason.message);
    if (status != SWATHE_OK) return sw_fail(err, status, "%s", reason.message);
    if (options->k && (unsigned)options->k != t->k)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: the index has k = %u, not %d", name, t->k, options->k);
    return sw_transcripts_hash(t, options, err);
}

swathe_status swathe_transcripts_open(const char *path, const swathe_quant_options *options, swathe_transcripts **out,
                                      swathe_error *err) {
    static const swathe_quant_options DEFAULTS;
    if (!options) options = &DEFAULTS;
    swathe_transcripts *t = calloc(1, sizeof *t);
    swathe_status status = t ? fill(t, path, options, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) status = sw_transcripts_complete(t, &options->observer, err);
    if (status != SWATHE_OK) swathe_transcripts_free(t);
    *out = status == SWATHE_OK ? t : NULL;
    return status;
}

void swathe_transcripts_free(swathe_transcripts *t) {
    if (!t) return;
    void *const arrays[] = {t->names.at,        t->lengths.at, t->bases.at,  t->unitigs.at, t->passages.at,
                            t->name_offsets.at, t->cuts,       t->stretches, t->visits};
    for (size_t i = 0; i < SW_COUNT_OF(arrays); i++) free(arrays[i]);
    sw_pages_free(t->positions.at, sw_slots_bytes(&t->positions));
    sw_pages_free(t->sieve, sw_sieve_bytes(t));
    free(t);
}

uint32_t swathe_transcript_count(const swathe_transcripts *t) { return (uint32_t)t->lengths.count; }
uint32_t swathe_transcript_length(const swathe_transcripts *t, uint32_t number) { return t->lengths.at[number]; }

const char *swathe_transcript_name(const swathe_transcripts *t, uint32_t number) {
    return t->names.at + t->name_offsets.at[number];
}

#include "kmer/graph/bins.h"

#include "io/file.h"
#include "io/output.h"
#include "io/scratch.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_SLAB_BYTES = 16 << 20, MOST_IN_RECORD = 63, READ_BYTES = 1 << 16, CACHE_LINE = 64 };

/* A worker's records, as they come. */
typedef struct {
    uint8_t *records;
    uint16_t *bins;
    size_t count;
    char apart[CACHE_LINE];
} slab;

/* A slab's records, by bin. */
typedef struct {
    uint8_t *records; /* NULL if they are in the file */
    uint64_t offset;
    uint32_t starts[SW_BINS + 1];
} run;

struct sw_bins {
    unsigned k;
    int workers;
    size_t record_bytes, slab_records;
    const sw_minimizer_kernels *kernels;
    sw_budget *budget;
    const char *folder;
    slab *slabs;
    pthread_mutex_t lock; /* over the rest */
    SW_ARRAY(run) runs;
    sw_output file;
    sw_text file_name;
    uint64_t bytes_in_memory, bytes_in_file;
};

static size_t slab_bytes(const sw_bins *b) { return b->slab_records * (b->record_bytes + sizeof(uint16_t)); }
static size_t run_bytes(const sw_bins *b, const run *r) { return r->starts[SW_BINS] * b->record_bytes; }

swathe_status sw_bins_new(unsigned k, int workers, sw_budget *budget, const char *scratch, sw_bins **out,
                          swathe_error *err) {
    swathe_tier tier;
    const swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status != SWATHE_OK) return status;
    sw_bins *b = *out = malloc(sizeof *b);
    if (!b) return sw_fail_memory(err);
    *b = (sw_bins){k,
                   workers,
                   sw_record_bytes(k),
                   SW_MIN(budget->limit / 16 / (size_t)workers, MOST_SLAB_BYTES) / sw_record_bytes(k),
                   sw_minimizer_kernels_for(tier),
                   budget,
                   sw_scratch_folder(scratch),
                   calloc((size_t)workers, sizeof *b->slabs),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!b->slabs || !sw_appendf(&b->file_name, "the temporary folder %s", b->folder)) return sw_fail_memory(err);
    return scratch && access(b->folder, W_OK) != 0 ? sw_fail_errno(err, b->file_name.at) : SWATHE_OK;
}

static void free_slabs(sw_bins *b) {
    for (int i = 0; b->slabs && i < b->workers; i++) sw_budget_give(b->budget, b->slabs[i].records, slab_bytes(b));
    free(b->slabs);
    b->slabs = NULL;
}

void sw_bins_free(sw_bins *b) {
    if (!b) return;
    free_slabs(b);
    for (size_t i = 0; i < b->runs.count; i++)
        sw_budget_give(b->budget, b->runs.at[i].records, run_bytes(b, b->runs.at + i));
    sw_budget_refund(b->budget, b->runs.count * sizeof(run));
    if (b->file.name) close(b->file.descriptor);
    free(b->runs.at);
    free(b->file_name.at);
    free(b);
}

static swathe_status spill(sw_bins *b, run *r, swathe_error *err) {
    if (!b->file.name && (b->file.descriptor = sw_scratch_open(b->folder)) < 0)
        return sw_fail_errno(err, b->file_name.at);
    b->file.name = b->file_name.at;
    const swathe_status status = sw_output_write(&b->file, r->records, run_bytes(b, r), err);
    sw_budget_give(b->budget, r->records, run_bytes(b, r));
    r->records = NULL, r->offset = b->bytes_in_file;
    b->bytes_in_file += run_bytes(b, r);
    return status;
}

/* Runs may fill a fifth of the budget. */
static swathe_status keep(sw_bins *b, run *r, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    pthread_mutex_lock(&b->lock);
    if (b->bytes_in_memory + run_bytes(b, r) > b->budget->limit / 5) status = spill(b, r, err);
    else b->bytes_in_memory += run_bytes(b, r);
    if (status == SWATHE_OK && !(sw_budget_charge(b->budget, sizeof *r) && sw_push(&b->runs, *r)))
        status = sw_fail_budget(b->budget, err);
    pthread_mutex_unlock(&b->lock);
    if (status != SWATHE_OK) sw_budget_give(b->budget, r->records, run_bytes(b, r));
    return status;
}

static swathe_status empty_slab(sw_bins *b, slab *s, swathe_error *err) {
    const size_t count = s->count, size = b->record_bytes;
    if (!count) return SWATHE_OK;
    s->count = 0;
    run r = {.records = sw_budget_take(b->budget, count * size)};
    if (!r.records) return sw_fail_budget(b->budget, err);
    uint32_t next[SW_BINS];
    for (size_t i = 0; i < count; i++) r.starts[s->bins[i] + 1]++;
    for (size_t bin = 0; bin < SW_BINS; bin++) r.starts[bin + 1] += next[bin] = r.starts[bin];
    for (size_t i = 0; i < count; i++) {
        uint8_t *to = r.records + next[s->bins[i]]++ * size;
        __builtin_prefetch(to + CACHE_LINE, 1);
        memcpy(to, s->records + i * size, 16);
        memcpy(to + size - 16, s->records + (i + 1) * size - 16, 16);
    }
    return keep(b, &r, err);
}

/* Deals `count` k-mers. The slab has room for two records from each. */
static void deal(const sw_bins *b, slab *s, const uint8_t *bases, uint32_t first, uint32_t count) {
    const size_t size = b->record_bytes;
    const uint32_t most = SW_MIN(MOST_IN_RECORD, 4 * ((uint32_t)size - 1) - b->k + 1);
    sw_dealing dealing;
    const size_t groups = b->kernels->deal(bases, first, count + 1, b->k - 1, &dealing);
    uint8_t *record = s->records + s->count * size;
    uint16_t *bin = s->bins + s->count;
    for (size_t group = 0; group < groups; group++) {
        const bool is_last = group + 1 == groups;
        const uint32_t end = dealing.starts[group + 1] - is_last;
        unsigned flags = group ? SW_FOREIGN_START : 0;
        for (uint32_t at = dealing.starts[group] - (group > 0); at < end; at += most, flags = 0, record += size) {
            for (size_t byte = 0; byte < size; byte += sizeof(uint64_t))
                memcpy(record + byte, &(uint64_t){sw_bases_at(bases, first + at + 4 * (int64_t)byte)},
                       sizeof(uint64_t));
            flags |= end - at <= most && !is_last ? SW_FOREIGN_END : 0;
            record[size - 1] = (uint8_t)(SW_MIN(end - at, most) << SW_RECORD_COUNT_SHIFT | flags);
            *bin++ = dealing.bins[dealing.starts[group]];
        }
    }
    s->count = (size_t)(bin - s->bins);
}

swathe_status sw_bins_add(sw_bins *b, int worker, const sw_dna *sequence, swathe_error *err) {
    slab *s = b->slabs + worker;
    if (!s->records) {
        if (!(s->records = sw_budget_take(b->budget, slab_bytes(b)))) return sw_fail_budget(b->budget, err);
        s->bins = (uint16_t *)(s->records + b->slab_records * b->record_bytes);
    }
    for (sw_clean_run known = {0}; sw_dna_next_run(sequence, b->k, &known);)
        for (uint32_t at = known.begin, end = known.end - b->k + 1; at < end; at += SW_MOST_DEALT - 1) {
            const swathe_status status =
                s->count + 2 * SW_MOST_DEALT > b->slab_records ? empty_slab(b, s, err) : SWATHE_OK;
            if (status != SWATHE_OK) return status;
            deal(b, s, sequence->bases, at, SW_MIN(end - at, SW_MOST_DEALT - 1));
        }
    return SWATHE_OK;
}

swathe_status sw_bins_seal(sw_bins *b, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (int i = 0; i < b->workers && status == SWATHE_OK; i++) status = empty_slab(b, b->slabs + i, err);
    free_slabs(b);
    return status;
}

swathe_status sw_bins_spill(sw_bins *b, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; i < b->runs.count && status == SWATHE_OK; i++)
        if (b->runs.at[i].records) status = spill(b, b->runs.at + i, err);
    return status;
}

uint64_t sw_bin_size(const sw_bins *b, unsigned bin) {
    uint64_t records = 0;
    for (size_t i = 0; i < b->runs.count; i++) records += b->runs.at[i].starts[bin + 1] - b->runs.at[i].starts[bin];
    return records;
}

swathe_status sw_bin_read(const sw_bins *b, unsigned bin, bool (*take)(void *, const uint8_t *, size_t), void *context,
                          swathe_error *err) {
    uint8_t buffer[READ_BYTES + SW_DNA_MARGIN];
    for (size_t i = 0; i < b->runs.count; i++) {
        const run *r = b->runs.at + i;
        const size_t end = r->starts[bin + 1] * b->record_bytes;
        for (size_t at = r->starts[bin] * b->record_bytes; at < end; at += READ_BYTES) {
            const size_t size = SW_MIN(end - at, READ_BYTES);
            if (!r->records && !sw_read_at(b->file.descriptor, buffer, size, r->offset + at))
                return sw_fail_errno(err, b->file.name);
            if (!take(context, r->records ? r->records + at : buffer, size / b->record_bytes))
                return sw_fail_budget(b->budget, err);
        }
    }
    return SWATHE_OK;
}

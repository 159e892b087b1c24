#include "job/finish/held.h"

#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "io/bgzf.h"
#include "io/scratch.h"
#include "job/shard/label.h"

#include <stdlib.h>

enum { RECORD_BITS = 18, MEMORY_PER_THREAD = 128 << 20, BLOCK_BYTES = 8 * SW_BGZF_FILL - 1024 };

/* By default, no more than half of what the index leaves of the machine's or the cgroup's memory. */
static uint64_t memory_budget(const sw_sink_plan *plan) {
    if (plan->output->memory) return plan->output->memory;
    const uint64_t allowed = sw_memory_allowed(), spare = allowed - SW_MIN(allowed, plan->memory_in_use);
    return SW_MIN((uint64_t)plan->threads * MEMORY_PER_THREAD, SW_MAX(spare / 2, MEMORY_PER_THREAD / 4));
}

swathe_status sw_held_open(sw_held *held, const sw_sink_plan *plan, swathe_error *err) {
    const char *folder = sw_scratch_folder(plan->output->scratch);
    const uint64_t memory = memory_budget(plan), for_duplicates = plan->output->mark_duplicates ? memory / 4 : 0;
    held->plan = plan;
    swathe_status status = sw_sorter_new(memory - for_duplicates, plan->threads, folder, &held->records, err);
    if (status != SWATHE_OK || !plan->output->mark_duplicates) return status;
    return sw_duplicates_new(plan->header, for_duplicates, plan->threads, folder, &held->duplicates, err);
}

void sw_held_free(sw_held *held) {
    sw_sorter_free(held->records);
    sw_duplicates_free(held->duplicates);
}

/* The order of `samtools sort`: records with no contig go last, and the forward strand first. */
static uint64_t coordinate_of(const sw_bam *record) {
    if (record->contig < 0) return UINT64_MAX - 1;
    return (uint64_t)record->contig << 33 | (uint64_t)((uint32_t)record->position + 1) << 1 |
           !!(record->flag & BAM_FREVERSE);
}

/* Sets the score of a primary record. A read 2 keeps what its mate, just before, has set. */
static void score_read(const sw_bam *record, const char *end, uint32_t *score) {
    const bool both_mapped = (record->flag & (BAM_FPAIRED | BAM_FUNMAP | BAM_FMUNMAP)) == BAM_FPAIRED;
    if (both_mapped && record->flag & BAM_FREAD2) return;
    *score = sw_duplicate_score(record);
    if (!both_mapped) return;
    do record = sw_bam_next(record);
    while ((const char *)record < end && !sw_bam_is_primary(record));
    if ((const char *)record < end) *score += sw_duplicate_score(record);
}

static swathe_status hold(sw_held *held, int worker, const sw_bam *record, size_t size, const sw_order_tag *tag,
                          swathe_error *err) {
    const sw_sort_key key = {held->plan->output->sort ? coordinate_of(record) : 0, tag->order};
    const size_t tag_size = held->plan->is_shard ? sizeof *tag : 0;
    void *content;
    swathe_status status = sw_sorter_add(held->records, worker, key, size + tag_size, &content, err);
    if (status != SWATHE_OK) return status;
    sw_bam *copy = memcpy(content, record, size);
    if (tag_size) memcpy((char *)copy + size, tag, sizeof *tag);
    copy->size = (uint32_t)(size + tag_size - sizeof copy->size);
    return held->duplicates ? sw_duplicates_add(held->duplicates, worker, record, key, tag->score, err) : SWATHE_OK;
}

swathe_status sw_held_take(sw_held *held, int worker, const char *records, size_t size, uint64_t first_read,
                           swathe_error *err) {
    const sw_sink_plan *plan = held->plan;
    sw_order_tag tag = SW_ORDER_TAG;
    uint64_t count = 0;
    uint32_t score = 0;
    SW_FOR_EACH_BAM(record, records, size) {
        const size_t kept = sw_bam_bytes(record) - (plan->is_shuffled ? sizeof tag : 0);
        if (plan->is_shuffled) {
            memcpy(&tag, (const char *)record + kept, sizeof tag);
        } else if (sw_bam_is_primary(record)) {
            if (held->duplicates || plan->is_shard) score_read(record, records + size, &score);
            tag.order = first_read++ << RECORD_BITS;
            tag.score = score;
        } else if (++tag.order % (1 << RECORD_BITS) == 0) {
            return sw_fail(err, SWATHE_ERR_LIMIT, "%s has too many records to sort; lower -c", record->name);
        }
        swathe_status status = hold(held, worker, record, kept, &tag, err);
        if (status != SWATHE_OK) return status;
        count++;
    }
    held->count += count;
    return SWATHE_OK;
}

typedef struct {
    sw_held *held;
    sw_alignment_writer *writer;
    uint64_t written;
    double gathering; /* seconds */
} release;

typedef struct {
    sw_alignment_block output;
    uint64_t count;
} block;

static swathe_status gather_block(void *context, void *item, bool *more, swathe_error *err) {
    release *r = context;
    const sw_held *held = r->held;
    const double began = sw_seconds();
    block *b = item;
    sw_text *records = &b->output.records;
    swathe_status status = SWATHE_OK;
    for (records->count = b->count = 0; records->count < BLOCK_BYTES; b->count++) {
        const sw_sort_entry *entry;
        bool is_duplicate = false;
        status = sw_sorter_next(held->records, &entry, err);
        if (status == SWATHE_OK && entry && held->duplicates)
            status = sw_duplicates_ask(held->duplicates, entry->key, &is_duplicate, err);
        if (status != SWATHE_OK || !entry) break;
        if (!sw_append(records, entry->content, entry->size)) return sw_fail_memory(err);
        if (is_duplicate) ((sw_bam *)(records->at + records->count - entry->size))->flag |= BAM_FDUP;
    }
    *more = b->count;
    r->gathering += sw_seconds() - began;
    return status;
}

static swathe_status encode_block(void *context, void *item, int worker, swathe_error *err) {
    (void)worker;
    return sw_alignments_encode(((release *)context)->writer, &((block *)item)->output, err);
}

static swathe_status write_block(void *context, void *item, swathe_error *err) {
    release *r = context;
    const block *b = item;
    r->written += b->count;
    const swathe_progress progress = {"writing", "records", r->written, (double)r->written / (double)r->held->count};
    swathe_status status = sw_alignments_write(r->writer, &b->output, err);
    return status == SWATHE_OK ? sw_report(r->held->plan->observer, progress, err) : status;
}

static void free_block(void *item) { sw_alignment_block_free(&((block *)item)->output); }

swathe_status sw_held_release(sw_held *held, sw_alignment_writer *writer, swathe_error *err) {
    release r = {held, writer, 0, 0};
    const sw_pipeline pipeline = {&r,           held->plan->threads, sizeof(block), gather_block,
                                  encode_block, write_block,         free_block};
    swathe_status status = sw_sorter_finish(held->records, err);
    const double began = sw_seconds();
    if (status == SWATHE_OK && held->duplicates)
        status = sw_duplicates_decide(held->duplicates, held->plan->observer, err);
    const double deciding = sw_seconds() - began;
    if (status == SWATHE_OK) status = sw_pipeline_run(&pipeline, err);
    if (held->plan->profile && r.written)
        sw_notify(held->plan->observer, SWATHE_NOTICE_INFO,
                  "afterwards, on one thread: %.0f ns a record to find duplicates, %.0f ns to merge the sorted runs",
                  1e9 * deciding / (double)r.written, 1e9 * r.gathering / (double)r.written);
    return status;
}

#include "job/shard/set.h"

#include "base/error.h"
#include "io/bgzf.h"
#include "io/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *name_of(const sw_shard *shard) { return sw_source_name(shard->source); }

static swathe_status fail_cut(const sw_shard *shard, swathe_error *err) {
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s: the shard is cut off; map it again", name_of(shard));
}

/* So that not even a stream gets any output. What this cannot see shows when the shard is read. */
static bool ends_too_soon(const sw_shard *shard) {
    static const char TEXT_END[] = SW_END_TAG_TEXT "\n";
    const int file = sw_source_file(shard->source);
    uint8_t head[SW_BGZF_HEADER], tail[sizeof SW_BGZF_END];
    struct stat about;
    if (file < 0 || fstat(file, &about) != 0 || !sw_read_at(file, head, sizeof head, 0) ||
        !sw_read_at(file, tail, sizeof tail, (uint64_t)about.st_size - sizeof tail))
        return false;
    if (sw_bgzf_size(head)) return memcmp(tail, SW_BGZF_END, sizeof tail) != 0;
    return head[0] == '@' && shard->label.end_tagged && !memmem(tail, sizeof tail, TEXT_END, sizeof TEXT_END - 2);
}

static swathe_status open_shard(sw_shard *shard, const char *path, swathe_error *err) {
    swathe_status status = sw_source_open(path, &shard->source, err);
    if (status == SWATHE_OK) status = sw_alignment_reader_try(shard->source, NULL, &shard->reader, err);
    if (status != SWATHE_OK) return status;
    const char *header = shard->reader ? sw_alignment_reader_header(shard->reader) : "";
    if ((status = sw_label_read(header, name_of(shard), &shard->label, err)) != SWATHE_OK) return status;
    const sw_span order = sw_header_field(sw_header_line(header, "@HD"), "SO"),
                  label = sw_header_line(header, SW_LABEL_START);
    if (!shard->label.sorted && sw_spans_equal(order, sw_span_of("coordinate")))
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: another program has sorted the shard; map it again",
                       name_of(shard));
    shard->met_end_tag = memmem(label.at, (size_t)label.length, SW_END_TAG_TEXT, strlen(SW_END_TAG_TEXT));
    return ends_too_soon(shard) ? fail_cut(shard, err) : SWATHE_OK;
}

/* How two shards' jobs differ, or NULL. */
static const char *difference(const sw_shard_label *a, const sw_shard_label *b) {
    if (a->input != b->input || a->striped != b->striped) return "other reads";
    if (a->index != b->index) return "another reference";
    if (a->count != b->count) return "another number of shards";
    return a->options != b->options || a->sorted != b->sorted ? "other options or another version" : NULL;
}

static int by_number(const void *a, const void *b) {
    return ((const sw_shard *)a)->label.number - ((const sw_shard *)b)->label.number;
}

static swathe_status check_set(const sw_shard_set *set, swathe_error *err) {
    const sw_shard *shards = set->shards;
    for (size_t i = 1; i < set->count; i++) {
        const char *other = difference(&shards[0].label, &shards[i].label);
        if (other)
            return sw_fail(err, SWATHE_ERR_FORMAT, "%s is of another job than %s: it was mapped with %s",
                           name_of(shards + i), name_of(shards), other);
    }
    for (size_t i = 1; i < set->count; i++)
        if (shards[i].label.number == shards[i - 1].label.number)
            return sw_fail(err, SWATHE_ERR_FORMAT, "shard %d/%d is repeated, as %s and %s", shards[i].label.number,
                           shards->label.count, name_of(shards + i - 1), name_of(shards + i));
    for (int number = 1; number <= shards->label.count; number++)
        if ((size_t)number > set->count || shards[number - 1].label.number != number)
            return sw_fail(err, SWATHE_ERR_FORMAT, "shard %d/%d is missing", number, shards->label.count);
    return SWATHE_OK;
}

/* Whether the record has what the sink relies on. */
static bool is_usable(const sw_shard_set *set, const sw_shard *shard, const sw_bam *record) {
    const bool has_mapped_mate = (record->flag & (BAM_FPAIRED | BAM_FMUNMAP)) == BAM_FPAIRED;
    if (record->contig < (record->flag & BAM_FUNMAP ? -1 : 0) || record->contig >= set->contigs ||
        record->mate_contig < (has_mapped_mate ? 0 : -1) || record->mate_contig >= set->contigs)
        return false;
    if (!shard->label.sorted) return true;
    const uint8_t *tag = sw_bam_tag(record, SW_ORDER_TAG.head);
    return tag == sw_bam_end(record) - sizeof(sw_order_tag) &&
           memcmp(tag, SW_ORDER_TAG.head, sizeof SW_ORDER_TAG.head) == 0;
}

static swathe_status advance(const sw_shard_set *set, sw_shard *shard, swathe_error *err) {
    swathe_status status = sw_alignment_reader_next(shard->reader, &shard->front, err);
    if (status != SWATHE_OK) return status;
    sw_bam *record = shard->front;
    if (!record) return shard->label.end_tagged && !shard->met_end_tag ? fail_cut(shard, err) : SWATHE_OK;
    const bool is_past_end = shard->met_end_tag;
    shard->met_end_tag =
        shard->label.end_tagged && sw_bam_tag(record, SW_END_TAG) == sw_bam_end(record) - strlen(SW_END_TAG);
    if (shard->met_end_tag) record->size -= strlen(SW_END_TAG);
    if (!is_past_end && is_usable(set, shard, record)) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s: record %" PRIu64 ": the shard has been changed; map it again",
                   name_of(shard), sw_alignment_reader_count(shard->reader));
}

swathe_status sw_shards_open(sw_shard_set *set, const char *const *paths, size_t count, swathe_error *err) {
    if (!count) return sw_fail(err, SWATHE_ERR_ARGUMENT, "no shard is given");
    set->shards = calloc(count, sizeof *set->shards);
    swathe_status status = set->shards ? SWATHE_OK : sw_fail_memory(err);
    for (; set->count < count && status == SWATHE_OK; set->count++)
        status = open_shard(set->shards + set->count, paths[set->count], err);
    if (status != SWATHE_OK) return status;
    qsort(set->shards, count, sizeof *set->shards, by_number);
    status = check_set(set, err);
    SW_FOR_EACH_LINE(line, sw_alignment_reader_header(set->shards->reader), "@SQ") { set->contigs++; }
    for (size_t i = 0; i < count && status == SWATHE_OK; i++) status = advance(set, set->shards + i, err);
    return status;
}

void sw_shards_close(sw_shard_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        sw_alignment_reader_close(set->shards[i].reader);
        sw_source_close(set->shards[i].source);
    }
    free(set->shards);
}

/* The shard that has the next record, or one that has ended. */
static sw_shard *whose_turn(sw_shard_set *set) {
    const sw_shard_label *label = &set->shards->label;
    if (label->striped && !label->sorted) return set->shards + sw_stripe_owner(set->reads, label->count) - 1;
    while (set->current + 1 < set->count && !set->shards[set->current].front) set->current++;
    return set->shards + set->current;
}

static bool starts_template(const sw_bam *record) { return sw_bam_is_primary(record) && !(record->flag & BAM_FREAD2); }

swathe_status sw_shards_read(sw_shard_set *set, sw_text *records, size_t size, swathe_error *err) {
    for (records->count = 0; records->count < size;) {
        sw_shard *shard = whose_turn(set);
        for (size_t i = 0; !shard->front && i < set->count; i++)
            if (set->shards[i].front) return fail_cut(shard, err);
        if (!shard->front) break;
        do {
            set->reads += sw_bam_is_primary(shard->front);
            if (!sw_append(records, shard->front, sw_bam_bytes(shard->front))) return sw_fail_memory(err);
            swathe_status status = advance(set, shard, err);
            if (status != SWATHE_OK) return status;
        } while (shard->front && !shard->label.sorted && !starts_template(shard->front));
    }
    return SWATHE_OK;
}

double sw_shards_fraction(const sw_shard_set *set) {
    double sum = 0;
    for (size_t i = 0; i < set->count && sum >= 0; i++) {
        const double own = sw_source_fraction(set->shards[i].source);
        sum = own < 0 ? -1 : sum + own;
    }
    return sum / (double)set->count;
}

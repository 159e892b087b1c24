#include "index/genome.h"

#include "base/error.h"
#include "base/pipeline.h"
#include "base/random.h"
#include "io/reader.h"
#include "io/sam_names.h"
#include "simd/reads.h"

#include <htslib/hts.h>
#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_CONTIGS = 1 << 14, BLOCK_LETTERS = 1 << 22, CHUNK_LETTERS = 1 << 12, MOST_USEFUL_THREADS = 3 };
static const uint64_t MOST_ENTRIES = INT32_MAX - 1; /* of contigs, segments or ambiguities */

typedef struct {
    sw_genome *genome;
    sw_reader *reader;
    const char *path;
    const sw_read_kernels *kernels;
    const swathe_observer *observer;
    sw_genome_check check;
    uint64_t letters;
    SW_ARRAY(uint64_t) header_lines;
    bool warned_of_names;
} genome_reader;

typedef struct {
    sw_batch batch;
    SW_ARRAY(sw_contig) contigs;
    double fraction;
} block;

/* A letter's code plus 1; 0 for an ambiguous one. */
static const uint8_t CODES[256] = {['A'] = 1, ['C'] = 2, ['G'] = 3, ['T'] = 4, ['U'] = 4};

static swathe_status read_block(void *context, void *item, bool *more, swathe_error *err) {
    genome_reader *reading = context;
    block *b = item;
    swathe_status status = sw_reader_fill(reading->reader, &b->batch, BLOCK_CONTIGS, BLOCK_LETTERS, err);
    b->fraction = sw_source_fraction(sw_reader_source(reading->reader));
    *more = b->batch.records.count > 0;
    return status;
}

static swathe_status digest_block(void *context, void *item, int worker, swathe_error *err) {
    (void)context, (void)worker;
    block *b = item;
    hts_md5_context *md5 = hts_md5_init();
    bool ready = md5 && sw_reserve(&b->contigs, b->batch.records.count);
    for (size_t i = 0; ready && i < b->batch.records.count; i++) {
        const size_t length = b->batch.records.at[i].length;
        char *letters = b->batch.text.at + b->batch.records.at[i].letters;
        hts_md5_reset(md5);
        for (size_t begin = 0; begin < length; begin += CHUNK_LETTERS) {
            size_t end = SW_MIN(begin + CHUNK_LETTERS, length);
            for (size_t at = begin; at < end; at++) letters[at] &= ~0x20; /* upper case */
            hts_md5_update(md5, letters + begin, end - begin);
        }
        unsigned char digest[16];
        hts_md5_final(digest, md5);
        b->contigs.at[i] = (sw_contig){.length = length};
        hts_md5_hex(b->contigs.at[i].md5, digest);
    }
    hts_md5_destroy(md5);
    return ready ? SWATHE_OK : sw_fail_memory(err);
}

/* Appends the first `count` bases of `word`, whose other bits are 0. */
static inline void append_bases(sw_genome *genome, uint64_t word, unsigned count) {
    uint64_t *last = genome->words.at + genome->length / SW_WORD_BASES;
    unsigned shift = genome->length % SW_WORD_BASES * 2;
    last[0] |= word << shift;
    last[1] = word >> 1 >> (63 - shift);
    genome->length += count;
}

static bool append_ambiguous(sw_genome *genome, char letter) {
    sw_ambiguity *last = genome->ambiguities.count ? &genome->ambiguities.at[genome->ambiguities.count - 1] : NULL;
    if (last && last->begin + last->length == genome->length && last->letter == (uint32_t)letter &&
        last->length < SW_LONG_AMBIGUOUS_RUN)
        last->length++;
    else if (!sw_push(&genome->ambiguities, (sw_ambiguity){genome->length, 1, (uint32_t)letter})) return false;
    append_bases(genome, sw_mix(genome->length) & 3, 1);
    return true;
}

/* Appends letters until a long ambiguous run or the end, and returns how many, or SIZE_MAX when out of memory. */
static size_t append_segment(const genome_reader *reading, const char *letters, size_t length) {
    sw_genome *genome = reading->genome;
    size_t at = 0;
    while (at < length) {
        uint64_t packed[CHUNK_LETTERS / SW_WORD_BASES + SW_WIDEST_VECTOR];
        if (length - at >= CHUNK_LETTERS && reading->kernels->pack(letters + at, CHUNK_LETTERS, (uint8_t *)packed)) {
            for (size_t i = 0; i < CHUNK_LETTERS / SW_WORD_BASES; i++) append_bases(genome, packed[i], SW_WORD_BASES);
            at += CHUNK_LETTERS;
            continue;
        }
        for (size_t end = SW_MIN(at + CHUNK_LETTERS, length); at < end;) {
            size_t run = 0;
            while (run < SW_LONG_AMBIGUOUS_RUN && at + run < length && !CODES[(uint8_t)letters[at + run]]) run++;
            if (run == SW_LONG_AMBIGUOUS_RUN) return at;
            if (!run) append_bases(genome, CODES[(uint8_t)letters[at++]] - 1U, 1);
            for (; run; run--)
                if (!append_ambiguous(genome, letters[at++])) return SIZE_MAX;
        }
    }
    return at;
}

static bool append_contig(const genome_reader *reading, const char *letters, size_t length) {
    sw_genome *genome = reading->genome;
    if (!sw_reserve(&genome->words, (genome->length + length) / SW_WORD_BASES + 3)) return false;

    for (size_t at = 0; at < length;) {
        sw_segment segment = {genome->length, genome->contigs.count - 1, at};
        size_t taken = append_segment(reading, letters + at, length - at);
        if (taken == SIZE_MAX || (taken && !sw_push(&genome->segments, segment))) return false;
        for (at += taken; at < length && !CODES[(uint8_t)letters[at]];) at++;
    }
    return true;
}

/* Why the record cannot be a contig, or NULL. */
static const char *fault_of(const sw_record *record, const char *text) {
    if (record->qualities) return "this is FASTQ, and a reference must be FASTA";
    if (!record->name_length) return "the contig has no name";
    for (size_t i = 0; i < record->name_length; i++)
        if ((uint8_t)text[record->name + i] < ' ') return "the contig's name holds a control character";
    if (!record->length) return "the contig is empty";
    size_t protein_only = 0, sampled = SW_MIN(record->length, (size_t)1000);
    for (size_t i = 0; i < sampled; i++) protein_only += strchr("EFILPQ", text[record->letters + i]) != NULL;
    return protein_only > 2 + sampled / 10 ? "this looks like protein, and a reference must be DNA" : NULL;
}

static void warn_of_name(genome_reader *reading, const char *name) {
    if (sw_sam_allows_reference_name(name, strlen(name)) || reading->warned_of_names) return;
    reading->warned_of_names = true;
    sw_notify(reading->observer, SWATHE_NOTICE_WARNING,
              "%s: SAM does not allow the contig name %.200s; it is kept, but other tools may refuse it, and a comma "
              "breaks the SA and XA tags",
              reading->path, name);
}

static swathe_status append_block(void *context, void *item, swathe_error *err) {
    genome_reader *reading = context;
    sw_genome *genome = reading->genome;
    block *b = item;
    const char *text = b->batch.text.at;
    for (size_t i = 0; i < b->batch.records.count; i++) {
        const sw_record *record = &b->batch.records.at[i];
        const char *fault = fault_of(record, text);
        if (fault) return sw_blame_record(reading->path, &b->batch, i, SWATHE_ERR_FORMAT, fault, err);
        b->contigs.at[i].name = genome->names.count;
        if (!sw_push(&genome->contigs, b->contigs.at[i]) || !sw_push(&reading->header_lines, record->line) ||
            !sw_append(&genome->names, text + record->name, record->name_length) || !sw_push(&genome->names, '\0') ||
            !append_contig(reading, text + record->letters, record->length))
            return sw_fail_memory(err);
        reading->letters += record->length;
        warn_of_name(reading, genome->names.at + b->contigs.at[i].name);
    }
    if (b->batch.text.capacity > 4 * (size_t)BLOCK_LETTERS) sw_batch_free(&b->batch); /* a chromosome's worth */
    if (genome->length > SW_MOST_BASES ||
        SW_MAX(genome->contigs.count, SW_MAX(genome->segments.count, genome->ambiguities.count)) > MOST_ENTRIES)
        return sw_fail(err, SWATHE_ERR_LIMIT, "%s: past the limit of 2^38 bases, or of 2^31 contigs or ambiguous runs",
                       reading->path);
    const uint64_t expected = b->fraction > 0 ? (uint64_t)((double)reading->letters / b->fraction) : 0;
    swathe_status status = reading->check.call(reading->check.context, expected, err);
    if (status != SWATHE_OK) return status;
    return sw_report(reading->observer, (swathe_progress){"reading", "bases", genome->length, b->fraction}, err);
}

static void release_block(void *item) {
    block *b = item;
    sw_batch_free(&b->batch);
    free(b->contigs.at);
}

static int by_name(const void *a, const void *b, void *context) {
    const sw_genome *genome = context;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    int order = strcmp(genome->names.at + genome->contigs.at[x].name, genome->names.at + genome->contigs.at[y].name);
    return order ? order : (x > y) - (x < y);
}

static swathe_status check_names_differ(const genome_reader *reading, swathe_error *err) {
    sw_genome *genome = reading->genome;
    uint32_t *order = malloc(genome->contigs.count * sizeof *order);
    if (!order) return sw_fail_memory(err);
    for (uint32_t i = 0; i < genome->contigs.count; i++) order[i] = i;
    qsort_r(order, genome->contigs.count, sizeof *order, by_name, genome);
    swathe_status status = SWATHE_OK;
    for (size_t i = 1; i < genome->contigs.count && status == SWATHE_OK; i++) {
        const char *name = genome->names.at + genome->contigs.at[order[i]].name;
        if (strcmp(name, genome->names.at + genome->contigs.at[order[i - 1]].name) == 0)
            status = sw_fail(err, SWATHE_ERR_FORMAT,
                             "%s: record %" PRIu32 " (%.80s), line %" PRIu64 ": the name repeats that of line %" PRIu64,
                             reading->path, order[i] + 1, name, reading->header_lines.at[order[i]],
                             reading->header_lines.at[order[i - 1]]);
    }
    free(order);
    return status;
}

static swathe_status finish(const genome_reader *reading, swathe_error *err) {
    sw_genome *genome = reading->genome;
    if (!genome->contigs.count) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: the file has no contigs", reading->path);
    if (!sw_push(&genome->segments, (sw_segment){.begin = genome->length}) ||
        !sw_push(&genome->ambiguities, (sw_ambiguity){.begin = UINT64_MAX / 4}))
        return sw_fail_memory(err);
    return check_names_differ(reading, err);
}

swathe_status sw_genome_read(sw_genome *genome, const char *path, int threads, swathe_tier tier,
                             const swathe_observer *observer, sw_genome_check check, swathe_error *err) {
    bool letters[256] = {false};
    for (int c = 'A'; c <= 'Z'; c++) letters[c] = letters[c | 0x20] = true;
    genome_reader reading = {
        .genome = genome, .kernels = sw_read_kernels_for(tier), .observer = observer, .check = check};
    /* Appending ORs into the last word, and clears the one after it. */
    if (!sw_push(&genome->words, 0)) return sw_fail_memory(err);
    swathe_status status = sw_reader_open(path, (sw_reader_rules){SW_MOST_BASES, letters}, &reading.reader, err);
    if (status != SWATHE_OK) return status;
    reading.path = sw_source_name(sw_reader_source(reading.reader));
    sw_pipeline pipeline = {
        &reading,     SW_MIN(threads, MOST_USEFUL_THREADS), sizeof(block), read_block, digest_block, append_block,
        release_block};
    status = sw_pipeline_run(&pipeline, err);
    if (status == SWATHE_OK) status = finish(&reading, err);
    sw_reader_close(reading.reader);
    free(reading.header_lines.at);
    return status;
}

void sw_genome_free(sw_genome *genome) {
    free(genome->contigs.at);
    free(genome->names.at);
    free(genome->segments.at);
    free(genome->ambiguities.at);
    free(genome->words.at);
    *genome = (sw_genome){0};
}

#include "index/build.h"

#include "base/error.h"
#include "base/machine.h"
#include "index/genome.h"
#include "index/phrases.h"
#include "index/sample.h"
#include "index/sort.h"
#include "index/transform.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_BUCKET_BASES = 8, MOST_KEY_BASES = 15, SPARSEST_UNASKED = 5, SHORTEST_UNASKED_K = 12, MEBIBYTE = 1 << 20 };
enum { LEAST_BUCKET_BASES = 4, USUAL_BUCKET = 2000 }; /* a smaller bucket needs more passes of the radix sort */
enum { AMPLE_PASSES = 32, TIGHT_PASSES = 64 };
/* The program itself, and huge pages that are only partly used. */
static const uint64_t OVERHEAD_BYTES = 40 * (uint64_t)MEBIBYTE;

typedef struct {
    const swathe_index_options *options;
    swathe_tier tier;
    sw_genome genome;
    sw_suffixes suffixes;
    sw_buckets buckets;
    sw_index_header header;
    swathe_index *index;
    const char *fasta, *stored_path;
    uint64_t ceiling;                        /* bytes */
    uint64_t largest_bucket, sorted_at_once; /* suffixes; the second is of the largest buckets, one per thread */
    uint64_t room;                           /* for sw_transform */
} builder;

static unsigned usual_k(uint64_t symbols) {
    if (symbols >> 32) return symbols >> 35 ? SW_MOST_K : 14;
    unsigned k = SW_LEAST_K;
    while (k < 13 && (uint64_t)3 << 2 * (k + 1) <= symbols) k++;
    return k;
}

/* A small genome can afford the whole suffix array, which spares the mapper a walk for every hit. */
static unsigned usual_sample_shift(uint64_t symbols) {
    return symbols < 300000000 ? 0 : symbols >> 30 == 0 ? 1 : symbols >> 32 == 0 ? 2 : 3;
}

/* Chooses the usual index for a genome of this length, with the contigs read so far. */
static void describe(builder *b, uint64_t length) {
    const sw_genome *genome = &b->genome;
    sw_suffixes *suffixes = &b->suffixes;
    const uint64_t symbols = suffixes->text.length = 2 * length;
    const int sample = b->options->sample;
    b->header = (sw_index_header){
        .version = SW_INDEX_VERSION,
        .k = usual_k(symbols),
        .sample_shift = sample ? (unsigned)__builtin_ctz((unsigned)sample) : usual_sample_shift(symbols),
        .signpost_shift = sw_signpost_shift(length, genome->segments.count + genome->ambiguities.count),
        .length = length,
        .contig_count = genome->contigs.count,
        .name_bytes = genome->names.count,
        .segment_count = SW_MAX(genome->segments.count, 1) - 1,
        .ambiguity_count = SW_MAX(genome->ambiguities.count, 1) - 1,
        .path_bytes = strlen(b->stored_path)};
    sw_index_lay_out(b->index, &b->header, NULL);
    /* A bucket has at least 64 k-mers, so threads share no word of their table. */
    suffixes->bucket_bases = SW_MIN(b->header.k - 3, MOST_BUCKET_BASES);
    while (suffixes->bucket_bases > LEAST_BUCKET_BASES && symbols >> 2 * suffixes->bucket_bases < USUAL_BUCKET)
        suffixes->bucket_bases--;
    suffixes->key_bases = SW_MIN((64 - SW_SPARE_BITS - b->index->fm.samples.bits) / 2, MOST_KEY_BASES);
    sw_cover_make(&suffixes->cover, symbols);
}

static swathe_status prepare_text(builder *b, swathe_error *err) {
    sw_genome *genome = &b->genome;
    sw_suffixes *suffixes = &b->suffixes;
    describe(b, genome->length);
    bool made = sw_sort_text_make(&suffixes->text, genome->words.at, genome->length, suffixes->threads);
    free(genome->words.at);
    genome->words.at = NULL;
    if (!made || !sw_buckets_count(&b->buckets, suffixes, false)) return sw_fail_memory(err);
    b->largest_bucket = sw_buckets_largest(&b->buckets, suffixes, 1);
    b->sorted_at_once = sw_buckets_largest(&b->buckets, suffixes, suffixes->threads);
    return SWATHE_OK;
}

/* What the sort takes besides the room of sw_transform. The contig tables are held twice for a moment. */
static uint64_t standing_bytes(const builder *b) {
    const sw_suffixes *suffixes = &b->suffixes;
    uint64_t tables = b->index->bytes - sw_transform_bytes(&b->index->fm) - b->header.length * 3 / 8;
    uint64_t scratch = b->sorted_at_once + (uint64_t)suffixes->threads * SW_SCRATCH_KEPT;
    return OVERHEAD_BYTES + 2 * tables + sw_sort_text_bytes(suffixes->text.length) + sw_rank_bytes(suffixes) +
           2 * sw_buckets_bytes(suffixes) + scratch * sizeof(uint64_t);
}

/* The peak when the last pass of the sort has room for one in `passes` of the suffixes. */
static uint64_t peak_bytes(builder *b, uint64_t passes) {
    const sw_suffixes *suffixes = &b->suffixes;
    sw_index_lay_out(b->index, &b->header, NULL);
    uint64_t entries = SW_MAX(suffixes->text.length / passes, b->largest_bucket);
    uint64_t after_sort = SW_MAX(entries * sizeof(uint64_t), b->header.length / 4);
    return standing_bytes(b) + SW_MAX(sw_ranking_bytes(suffixes), sw_transform_bytes(&b->index->fm) + after_sort);
}

/* Thins the suffix array, and then the k-mer table, until the build fits the budget or they can be no thinner. Returns
 * the least memory that it then takes. */
static uint64_t thin_to_fit(builder *b, uint64_t budget) {
    uint64_t least;
    while ((least = peak_bytes(b, TIGHT_PASSES)) > budget) {
        bool can_thin = !b->options->sample && b->header.sample_shift < SPARSEST_UNASKED;
        if (b->header.k > SHORTEST_UNASKED_K && (!can_thin || b->header.sample_shift > 3)) b->header.k--;
        else if (can_thin) b->header.sample_shift++;
        else break;
    }
    return least;
}

static swathe_status refuse(const builder *b, const char *how_surely, uint64_t least, swathe_error *err) {
    return sw_fail(err, SWATHE_ERR_MEMORY, "%s: indexing needs %s %" PRIu64 "M of memory, but %s %" PRIu64 "M",
                   b->fasta, how_surely, least / MEBIBYTE + 1,
                   b->options->memory ? "--memory allows" : "this machine allows", b->ceiling / MEBIBYTE);
}

/* Stops reading a large file as soon as the part read is too much. The whole is then judged by the file's size, as if
 * it had no long runs of N, and generous room for poly-A. */
static swathe_status check_so_far(void *context, uint64_t expected_letters, swathe_error *err) {
    enum { WORTH_STOPPING = 1 << 28, POLY_A_SHARE = 400 };
    builder *b = context;
    if (expected_letters < b->genome.length + WORTH_STOPPING) return SWATHE_OK;
    describe(b, b->genome.length);
    if (thin_to_fit(b, b->ceiling) <= b->ceiling) return SWATHE_OK;
    describe(b, expected_letters);
    b->largest_bucket = b->suffixes.text.length / POLY_A_SHARE;
    b->sorted_at_once = 3 * b->largest_bucket;
    return refuse(b, "about", thin_to_fit(b, 0), err);
}

static swathe_status plan(builder *b, swathe_error *err) {
    const sw_index_header usual = b->header;
    const uint64_t budget = b->options->memory ? b->ceiling : SW_MIN(b->ceiling, peak_bytes(b, AMPLE_PASSES));
    const uint64_t least = thin_to_fit(b, budget);
    if (least > budget) return refuse(b, "at least", least, err);
    if (b->header.sample_shift != usual.sample_shift)
        sw_notify(&b->options->observer, SWATHE_NOTICE_INFO,
                  "to fit the memory, the index keeps 1 in %u suffixes in place of 1 in %u; mapping will be slower",
                  1U << b->header.sample_shift, 1U << usual.sample_shift);
    b->room = budget - standing_bytes(b);
    return SWATHE_OK;
}

static swathe_status make_image(builder *b, swathe_error *err) {
    swathe_index *index = b->index;
    const sw_genome *genome = &b->genome;
    sw_reference *reference = &index->reference;
    void *image = sw_pages_take(index->bytes);
    if (!image) return sw_fail_memory(err);
    sw_index_lay_out(index, &b->header, image);
    *index->header = b->header;
    memcpy(index->stored_path, b->stored_path, b->header.path_bytes);
    memcpy(reference->contigs, genome->contigs.at, genome->contigs.count * sizeof(sw_contig));
    memcpy(reference->names, genome->names.at, genome->names.count);
    memcpy(reference->segments, genome->segments.at, genome->segments.count * sizeof(sw_segment));
    memcpy(reference->ambiguities, genome->ambiguities.at, genome->ambiguities.count * sizeof(sw_ambiguity));
    sw_place_signposts(reference);
    sw_genome_free(&b->genome);
    return SWATHE_OK;
}

static swathe_status build(builder *b, swathe_error *err) {
    const swathe_observer *observer = &b->options->observer;
    sw_suffixes *suffixes = &b->suffixes;
    swathe_index *index = b->index;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &b->tier, err);
    if (status == SWATHE_OK)
        status = sw_genome_read(&b->genome, b->fasta, suffixes->threads, b->tier, observer,
                                (sw_genome_check){check_so_far, b}, err);
    if (status == SWATHE_OK) status = prepare_text(b, err);
    if (status == SWATHE_OK) status = plan(b, err);
    if (status == SWATHE_OK) status = make_image(b, err);
    if (status == SWATHE_OK) status = sw_rank_sample(suffixes, observer, err);
    if (status == SWATHE_OK) status = sw_transform(&index->fm, suffixes, &b->buckets, b->room, observer, err);
    sw_pages_free(suffixes->ranks, sw_rank_bytes(suffixes));
    if (status == SWATHE_OK) sw_sort_text_unmake(&suffixes->text, (void *)index->reference.bases, suffixes->threads);
    sw_sort_text_free(&suffixes->text);
    if (status != SWATHE_OK) return status;
    const sw_fm_kernels *kernels = sw_fm_kernels_for(b->tier);
    index->header->sentinel_row = index->fm.sentinel_row;
    kernels->count(&index->fm);
    return sw_mark_phrases(index, usual_k(2 * b->header.length), kernels, suffixes->threads, observer, err);
}

swathe_status sw_index_build(const char *fasta, const char *stored_path, const swathe_index_options *options,
                             swathe_index **out, swathe_error *err) {
    *out = NULL;
    if (options->sample < 0 || options->sample > 1 << SW_MOST_SAMPLE_SHIFT || (options->sample & (options->sample - 1)))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--sample %d: expected 1, 2, 4, 8, 16, 32 or 64", options->sample);
    builder b = {.options = options,
                 .fasta = fasta,
                 .stored_path = stored_path,
                 .ceiling = options->memory ? options->memory : sw_memory_allowed() / 10 * 9,
                 .suffixes.threads = sw_thread_count(options->threads),
                 .index = calloc(1, sizeof *b.index)};
    swathe_status status = b.index ? build(&b, err) : sw_fail_memory(err);
    sw_genome_free(&b.genome);
    sw_buckets_free(&b.buckets);
    if (status == SWATHE_OK) *out = b.index;
    else swathe_index_close(b.index);
    return status;
}

/* Streams sequences through a scan. Long ones are cut into pieces that overlap, so that all threads share them. */
#include "motif/scan.h"

#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "io/file.h"
#include "io/output.h"
#include "profile/background.h"
#include "score/census.h"

#include <inttypes.h>
#include <stdlib.h>

static const size_t LONGEST_SEQUENCE = (size_t)1 << 36;
enum { WORTH_A_THREAD = 1 << 24 /* bytes times motifs */, MOTIFS_WORTH_A_THREAD = 4, SMALLEST_BLOCK = 1 << 10 };

typedef struct {
    sw_scan_plan plan;
    const swathe_scan_options *options;
    sw_reader *reader;
    sw_batch batch;
    size_t record, taken; /* the next in the batch, and how much of it has gone */
    sw_output output;
    uint64_t letters;
    _Atomic size_t block_letters; /* fewer where hits are dense, so that blocks are seldom crowded */
} scanner;

swathe_scan_options swathe_scan_defaults(void) { return (swathe_scan_options){.pvalue = 1e-4, .pseudocounts = 0.1}; }

static const char *file_of(const scanner *s) { return sw_source_name(sw_reader_source(s->reader)); }

static swathe_status choose_alphabet(scanner *s, swathe_error *err) {
    const swathe_motif *first = &s->plan.motifs->at[0];
    const swathe_scan_alphabet given = s->options->alphabet;
    const sw_census census = sw_census_of_batch(&s->batch);
    const bool dna = !first->pattern ? strlen(first->profile.letters) == SW_BASES
                     : given         ? given == SWATHE_SCAN_DNA
                                     : sw_census_is_dna(census);
    if (given && dna != (given == SWATHE_SCAN_DNA))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the motifs are of %s", dna ? "DNA" : "proteins");
    swathe_error reason;
    if (!given && sw_census_check(census, dna, &reason) != SWATHE_OK)
        return sw_blame_record(file_of(s), &s->batch, 0, SWATHE_ERR_FORMAT, reason.message, err);
    s->plan.strands = dna && !s->options->one_strand && !s->plan.motifs->one_strand ? 2 : 1;
    swathe_matrix *any;
    swathe_status status = dna ? swathe_matrix_dna(1, 1, &any, err) : swathe_matrix_load("BLOSUM62", &any, err);
    if (status == SWATHE_OK) status = sw_matrix_standardise(any, &s->plan.alphabet, err);
    swathe_matrix_free(any);
    return status;
}

static swathe_status prepare_patterns(sw_scan_plan *plan, swathe_error *err) {
    if (!(plan->patterns = calloc(plan->motifs->count, sizeof *plan->patterns))) return sw_fail_memory(err);
    for (size_t m = 0; m < plan->motifs->count; m++) {
        swathe_error reason;
        const swathe_status status =
            sw_pattern_parse(plan->motifs->at[m].pattern, plan->alphabet, &plan->patterns[m].pattern, &reason);
        if (status != SWATHE_OK)
            return sw_fail(err, status, "%s%s", reason.message,
                           plan->alphabet->nucleotide ? " (the sequences are DNA)" : "");
        sw_choose_anchor(&plan->patterns[m], plan->alphabet->nucleotide);
    }
    return SWATHE_OK;
}

/* On two strands a base is as frequent as its complement, so that one p-value serves both. */
static bool prepare_scorer(const scanner *s, size_t m, const double *given) {
    const swathe_motif *motif = &s->plan.motifs->at[m];
    const double *own = given ? given : motif->profile.background;
    double background[SWATHE_MOST_LETTERS];
    for (size_t a = 0; a < SWATHE_MOST_LETTERS; a++)
        background[a] = s->plan.strands == 2 && a < SW_BASES ? (own[a] + own[3 - a]) / 2 : own[a];
    return sw_scorer_init(motif, background, s->options, &s->plan.scorers[m]);
}

static swathe_status prepare_matrices(scanner *s, swathe_error *err) {
    const swathe_scan_options *options = s->options;
    const swathe_motifs *motifs = s->plan.motifs;
    double given[SWATHE_MOST_LETTERS] = {0};
    if (options->background &&
        sw_background_parse(options->background, s->plan.alphabet->nucleotide, given, err) != SWATHE_OK)
        return SWATHE_ERR_ARGUMENT;
    if (!(s->plan.scorers = calloc(motifs->count, sizeof *s->plan.scorers))) return sw_fail_memory(err);
    bool ok = true;
#pragma omp parallel for num_threads(sw_threads_for(options->threads, motifs->count / MOTIFS_WORTH_A_THREAD)) schedule(dynamic) reduction(&& : ok)
    for (size_t m = 0; m < motifs->count; m++) ok = ok && prepare_scorer(s, m, options->background ? given : NULL);
    if (!ok) return sw_fail_memory(err);
    size_t mute = 0, first = 0;
    for (size_t m = motifs->count; m--;)
        if (s->plan.scorers[m].most_loss < 0) mute++, first = m;
    if (mute)
        sw_notify(&options->observer, SWATHE_NOTICE_WARNING,
                  "motifs too short for any window to reach a p-value of %g: %zu, such as %.100s", options->pvalue,
                  mute, motifs->at[first].name);
    return SWATHE_OK;
}

static bool take_piece(scanner *s, sw_scan_block *b, size_t most) {
    const sw_record *r = &s->batch.records.at[s->record];
    const size_t own = SW_MIN(r->length - s->taken, most), before = SW_MIN(s->taken, SW_SCAN_OVERLAP);
    const size_t length = before + SW_MIN(r->length - s->taken, own + SW_SCAN_OVERLAP), begin = b->letters.count;
    const sw_scan_piece piece = {(uint32_t)begin,
                                 (uint32_t)(begin + before),
                                 (uint32_t)(begin + before + own),
                                 (uint32_t)(begin + length),
                                 s->batch.first_number + s->record,
                                 s->taken - before,
                                 b->names.count,
                                 r->name_length};
    if ((s->taken += own) == r->length) s->record++, s->taken = 0;
    return sw_push(&b->pieces, piece) && sw_append(&b->names, s->batch.text.at + r->name, r->name_length) &&
           sw_append(&b->letters, s->batch.text.at + r->letters + piece.offset, length) && sw_push(&b->letters, 'A');
}

static swathe_status refill(scanner *s, swathe_error *err) {
    s->record = 0;
    return sw_reader_fill(s->reader, &s->batch, SW_SCAN_BLOCK, SW_SCAN_BLOCK, err);
}

static swathe_status read_block(void *context, void *memory, bool *more, swathe_error *err) {
    scanner *s = context;
    sw_scan_block *b = memory;
    const size_t most = s->block_letters;
    b->letters.count = b->names.count = b->pieces.count = 0;
    const swathe_status status = s->record == s->batch.records.count ? refill(s, err) : SWATHE_OK;
    while (status == SWATHE_OK && s->record < s->batch.records.count && b->letters.count < most)
        if (!take_piece(s, b, SW_MIN(most, SW_SCAN_PIECE))) return sw_fail_memory(err);
    b->fraction = sw_source_fraction(sw_reader_source(s->reader));
    *more = b->pieces.count;
    return status;
}

static swathe_status fail_letter(const scanner *s, const sw_scan_block *b, swathe_error *err) {
    const size_t at = (size_t)((uint8_t *)rawmemchr(b->codes.at, SW_NOT_A_LETTER) - b->codes.at);
    const sw_scan_piece *piece = b->pieces.at;
    while (piece->end <= at) piece++;
    const char letter = b->letters.at[at];
    return sw_fail(err, SWATHE_ERR_FORMAT,
                   "%s: record %" PRIu64 " (%.*s): '%c' at position %" PRIu64 " is not in the alphabet %s", file_of(s),
                   piece->record, (int)SW_MIN(piece->name_length, 80), b->names.at + piece->name,
                   letter > 0 ? letter : '?', piece->offset + at - piece->begin + 1, s->plan.alphabet->letters);
}

static bool scan_slice(const scanner *s, sw_scan_block *b, size_t begin, size_t width) {
    b->slice = (sw_scan_slice){begin, SW_MIN(begin + width, b->letters.count)};
    return sw_scan_for_hits(&s->plan, b) && sw_scan_describe(&s->plan, b);
}

/* The code after the alphabet's last parts the pieces, and pads the end as far as a sieve reads. */
static swathe_status scan_block(void *context, void *memory, int worker, swathe_error *err) {
    const scanner *s = context;
    sw_scan_block *b = memory;
    const swathe_matrix *alphabet = s->plan.alphabet;
    const size_t count = b->letters.count, padding = SW_SIEVE_STEP + SW_SCAN_OVERLAP + 1;
    (void)worker;
    if (!sw_reserve(&b->codes, b->codes.count = count + padding)) return sw_fail_memory(err);
    if (sw_pair_kernels_for(s->plan.tier)->encode(&alphabet->codes, b->letters.at, count, b->codes.at) ==
        SW_NOT_A_LETTER)
        return fail_letter(s, b, err);
    memset(b->codes.at + count, alphabet->size, padding);
    for (size_t p = 0; p < b->pieces.count; p++) b->codes.at[b->pieces.at[p].end] = (uint8_t)alphabet->size;
    return sw_scan_recode(&s->plan, b) && scan_slice(s, b, 0, count) ? SWATHE_OK : sw_fail_memory(err);
}

/* How many places would be about a quarter full, if hits stay as dense as in this slice. */
static size_t width_to_follow(const sw_scan_block *b) {
    const double width = (double)(b->slice.end - b->slice.begin);
    const double full = SW_MAX((double)b->hits.count / SW_SCAN_MOST_HITS, (double)b->lines.count / SW_SCAN_MOST_BYTES);
    return (size_t)SW_MIN(SW_MAX(width / (4 * full + 1e-9), 1), SW_SCAN_BLOCK);
}

/* A crowded block is scanned again here, in slices that each fit in memory. */
static swathe_status write_block(void *context, void *memory, swathe_error *err) {
    scanner *s = context;
    sw_scan_block *b = memory;
    for (;;) {
        const size_t width = width_to_follow(b);
        if (!b->crowded) {
            s->letters += b->slice.end - b->slice.begin;
            swathe_status status = sw_output_write(&s->output, b->lines.at, b->lines.count, err);
            if (status == SWATHE_OK)
                status = sw_report(&s->options->observer,
                                   (swathe_progress){"scanning", "letters", s->letters, b->fraction}, err);
            s->block_letters = SW_MAX(width, SMALLEST_BLOCK);
            if (status != SWATHE_OK || b->slice.end == b->letters.count) return status;
        }
        if (!scan_slice(s, b, b->crowded ? b->slice.begin : b->slice.end, width)) return sw_fail_memory(err);
    }
}

static void release_block(void *memory) {
    sw_scan_block *b = memory;
    free(b->letters.at), free(b->names.at), free(b->lines.at), free(b->pieces.at);
    free(b->codes.at), free(b->recoded.at), free(b->passed.at), free(b->hits.at), free(b->sorted.at);
}

static int threads_for(const scanner *s, const char *path) {
    uint64_t size;
    const bool known = strcmp(path, "-") != 0 && sw_is_regular_file(path, &size);
    return sw_threads_for(s->options->threads, known ? size * s->plan.motifs->count / WORTH_A_THREAD + 1 : UINT64_MAX);
}

static swathe_status check_request(const swathe_motifs *motifs, const swathe_scan_options *o, swathe_error *err) {
    if (!motifs->count) return sw_fail(err, SWATHE_ERR_ARGUMENT, "there are no motifs");
    if (!(o->pvalue > 0 && o->pvalue <= 1))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the p-value must be above 0, and at most 1");
    if (!(o->pseudocounts >= 0 && o->pseudocounts < 1e15))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "pseudocounts cannot be negative");
    return SWATHE_OK;
}

swathe_status swathe_motifs_scan(const swathe_motifs *motifs, const char *sequences, const swathe_scan_options *options,
                                 swathe_error *err) {
    scanner s = {.plan.motifs = motifs, .options = options, .block_letters = SW_SCAN_BLOCK};
    swathe_status status = check_request(motifs, options, err);
    if (status == SWATHE_OK) status = swathe_tier_resolve(SWATHE_TIER_AUTO, &s.plan.tier, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(options->output, sequences, err);
    if (status == SWATHE_OK)
        status = sw_reader_open(sequences, (sw_reader_rules){.longest = LONGEST_SEQUENCE}, &s.reader, err);
    if (status == SWATHE_OK) status = refill(&s, err);
    if (status == SWATHE_OK && !s.batch.records.count)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no sequences", file_of(&s));
    if (status == SWATHE_OK) status = choose_alphabet(&s, err);
    if (status == SWATHE_OK)
        status = motifs->at[0].pattern ? prepare_patterns(&s.plan, err) : prepare_matrices(&s, err);
    if (status == SWATHE_OK) status = sw_output_open(&s.output, options->output, err);
    if (status == SWATHE_OK)
        status = sw_output_write(&s.output, sw_scan_header(&s.plan), strlen(sw_scan_header(&s.plan)), err);
    if (status == SWATHE_OK)
        status = sw_pipeline_run(&(sw_pipeline){&s, threads_for(&s, sequences), sizeof(sw_scan_block), read_block,
                                                scan_block, write_block, release_block},
                                 err);
    for (size_t m = 0; s.plan.scorers && m < motifs->count; m++) sw_scorer_free(&s.plan.scorers[m]);
    free(s.plan.scorers), free(s.plan.patterns), swathe_matrix_free(s.plan.alphabet);
    sw_batch_free(&s.batch), sw_reader_close(s.reader);
    return sw_output_close(&s.output, status, err);
}

#include "search/scoring.h"

#include "base/error.h"

#include <swathe/align.h>

swathe_search_options swathe_search_defaults(void) {
    return (swathe_search_options){.match = SWATHE_SEARCH_USUAL,
                                   .mismatch = SWATHE_SEARCH_USUAL,
                                   .gap_open = SWATHE_SEARCH_USUAL,
                                   .gap_extend = SWATHE_SEARCH_USUAL,
                                   .evalue = 10,
                                   .mask = true,
                                   .correct_composition = true,
                                   .word = 11,
                                   .genetic_code = 1,
                                   .rounds = 1,
                                   .inclusion = 0.002};
}

static int or_usual(int given, int usual) { return given == SWATHE_SEARCH_USUAL ? usual : given; }
static bool scores_matches(const swathe_search_options *o) {
    return o->match != SWATHE_SEARCH_USUAL || o->mismatch != SWATHE_SEARCH_USUAL;
}

static const char *fault_in(const swathe_search_options *o) {
    if ((unsigned)o->kind > SWATHE_SEARCH_TRANSLATED || (unsigned)o->format > SWATHE_SEARCH_TEXT)
        return "the kind of search or the format is unknown";
    if (!(o->evalue > 0 && o->inclusion > 0)) return "an E-value must be above 0";
    if (o->rounds < 1 || o->word < 6 || o->word > 12) return "there must be a round, and a word has 6 to 12 bases";
    if (o->matrix && scores_matches(o)) return "a matrix replaces the match and mismatch scores";
    if (o->save_profile && o->rounds < 2) return "a profile to save needs at least 2 rounds";
    return NULL;
}

swathe_status sw_search_check_options(const swathe_search_options *options, swathe_error *err) {
    const char *fault = fault_in(options);
    return fault ? sw_fail(err, SWATHE_ERR_ARGUMENT, "%s", fault) : SWATHE_OK;
}

static swathe_status check_sample(sw_sample sample, bool dna, swathe_error *err) {
    return sw_blame_file(sample.name, sw_census_check(sample.census, dna, err), err);
}

static swathe_status choose_kind(sw_scoring *s, sw_sample queries, sw_sample database, swathe_error *err) {
    const swathe_search_options *o = s->options;
    const bool for_dna = scores_matches(o) || (o->matrix && o->matrix->nucleotide);
    const bool for_proteins = o->matrix && !o->matrix->nucleotide, iterates = o->rounds > 1 || o->queries_are_profiles;
    s->kind = o->kind                                              ? o->kind
              : for_dna                                            ? SWATHE_SEARCH_DNA
              : iterates                                           ? SWATHE_SEARCH_PROTEIN
              : !for_proteins && sw_census_is_dna(database.census) ? SWATHE_SEARCH_DNA
              : sw_census_is_dna(queries.census)                   ? SWATHE_SEARCH_TRANSLATED
                                                                   : SWATHE_SEARCH_PROTEIN;
    if (s->kind == SWATHE_SEARCH_DNA ? for_proteins : for_dna)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the scores are for %s, but the search compares %s",
                       for_dna ? "DNA" : "proteins", for_dna ? "proteins" : "DNA");
    if (iterates && s->kind != SWATHE_SEARCH_PROTEIN)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "rounds and profiles are for protein queries, not DNA");
    swathe_status status = check_sample(database, s->kind == SWATHE_SEARCH_DNA, err);
    if (status == SWATHE_OK) status = check_sample(queries, s->kind != SWATHE_SEARCH_PROTEIN, err);
    if (status == SWATHE_OK && !o->kind && s->kind == SWATHE_SEARCH_TRANSLATED)
        sw_notify(&o->observer, SWATHE_NOTICE_INFO,
                  "%s is DNA and %s is protein: translating the queries in six frames", queries.name, database.name);
    return status;
}

static swathe_status choose_matrix(sw_scoring *s, swathe_error *err) {
    const swathe_search_options *o = s->options;
    if (o->matrix) return sw_matrix_standardise(o->matrix, &s->matrix, err);
    if (s->kind != SWATHE_SEARCH_DNA) return swathe_matrix_load("BLOSUM62", &s->matrix, err);
    return swathe_matrix_dna(or_usual(o->match, SWATHE_USUAL_MATCH), or_usual(o->mismatch, SWATHE_USUAL_MISMATCH),
                             &s->matrix, err);
}

swathe_status sw_scoring_choose(const swathe_search_options *options, sw_sample queries, sw_sample database,
                                sw_scoring *s, swathe_error *err) {
    *s = (sw_scoring){.options = options};
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &s->tier, err);
    if (status == SWATHE_OK) status = sw_genetic_code(options->genetic_code, s->genetic_code, err);
    if (status == SWATHE_OK) status = choose_kind(s, queries, database, err);
    if (status == SWATHE_OK) status = choose_matrix(s, err);
    if (status != SWATHE_OK) return status;
    s->gaps = swathe_align_defaults(s->matrix).gaps;
    s->gaps.open = or_usual(options->gap_open, s->gaps.open);
    s->gaps.extend = or_usual(options->gap_extend, s->gaps.extend);
    if (!s->matrix->fits_bytes || (int64_t)s->gaps.open + s->gaps.extend > INT8_MAX)
        return sw_fail(err, SWATHE_ERR_LIMIT, "in a search, scores and the cost of a one-letter gap may be at most %d",
                       INT8_MAX);
    for (int a = 0; a < s->matrix->size; a++) memcpy(s->rows[a], s->matrix->byte_scores[a], SW_SCAN_CODES);
    memset(s->rows[SW_MASKED_ROW], -1, SW_SCAN_CODES);
    status = sw_ungapped_statistics(s->matrix, &s->ungapped, err);
    if (status == SWATHE_OK) status = swathe_statistics_of(s->matrix, &s->gaps, &s->gapped, err);
    if (status == SWATHE_OK && options->pattern)
        status = sw_pattern_parse(options->pattern, s->matrix, &s->pattern, err);
    return status;
}

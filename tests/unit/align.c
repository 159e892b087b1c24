/* Pairwise alignment against worked examples, and its edges and refusals. */
#include "align/report.h"
#include "support/alignments.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST = 600 };

static const char HUMAN_ACTIN[] = "ATGTGTGAAGAAGAGGACAGCACTGCCTTGGTGTGTGACAATGGCTCTGGGCTCT-GT-A";
static const char CHICKEN_ACTIN[] = "ATGTGTGACGAGGACGAGACCACCGCGCTCGTGTGCGACAACGGCTC-CGGC-CTGGTGA";
static const char HUMAN_HEXOKINASE[] =
    "GSGKGAAMVTAVAYRLAEQHRQIEETLAHFHLTKDMLLEVKKRMRAEMELGLRKQTHNNAVVKMLPSFVRRTPDGTENGDFLALDLGGTNFRVLLVKIRSGKKRTVEMHN"
    "KIYAIPIEIMQGTG-EELFDHIVSCISDFLDYMGIKGPR--MPLGFTFSFPCQQTSLDAGILITWTKGFKATDCVGHDVVTLLRDAIKRREEFDLDVVAVVNDTVGTMMT"
    "CAYEEPTCEVGLIVGTGSNACYMEEMKNVEMVEGD-------QGQMCINMEWGAFGDNGCLDDIRTHYDRLVDEYSLNAGKQRYEKMISGMYLGEIVRNILIDFTKKGFL"
    "FRGQISETLKTRGIFETKFLSQIESDRLALLQ-VRAILQQ-LGLNSTCDDSILVKTVCGVVSRRAAQLCGAGMAAVVDKIRENRGLDRLNVTVGVDGTLYKLHPHFSRIM"
    "HQTVKEL------SPKCNVSFLLSEDGSGKGAALITAVGVRLRTEASS";
static const char YEAST_HEXOKINASE[] =
    "GPKKPQARKGSMADVPKELMDEIHQLEDMFTVDSETLRKVVKHFIDELNKGLTKKGGN---IPMIPGWVMEFPTGKESGNYLAIDLGGTNLRVVLVKLSGN--HTFDTTQ"
    "SKYKLPHDMRTTKHQEELWSFIADSLKDFMVEQELLNTKDTLPLGFTFSYPASQNKINEGILQRWTKGFDIPNVEGHDVVPLLQNEISKRE-LPIEIVALINDTVGTLIA"
    "SYYTDPETKMGVIFGTGVNGAFYDVVSDIEKLEGKLADDIPSNSPMAINCEYGSF-DNEHLVLPRTKYDVAVDEQSPRPGQQAFEKMTSGYYLGELLRLVLLELNEKGLM"
    "LKDQDLSKLKQPYIMDTSYPARIEDDPFENLEDTDDIFQKDFGVKTTLPERKLIRRLCELIGTRAARLAVCGIAAICQKRGYKTG------HIAADGSVYNKYPGFKEAA"
    "AKGLRDIYGWTGDASKDPITIVPAEDGSGAGAAVIAALSEKRIAEGKS";

static swathe_align_options options_of(const swathe_matrix *matrix, swathe_mode mode, int open, int extend) {
    swathe_align_options options = swathe_align_defaults(matrix);
    options.mode = mode, options.gaps = (swathe_gaps){.open = open, .extend = extend};
    return options;
}

static void add_column(char (*rows)[2 * LONGEST], char upper, char lower) {
    const size_t length = strlen(rows[0]);
    rows[0][length] = upper, rows[1][length] = lower;
}

/* As "UPPER/LOWER". Unless it is local, free ends are drawn as gaps. */
static const char *drawn(const char *query, const char *target, const swathe_pairing *a, bool local) {
    static char both[4 * LONGEST];
    char rows[2][2 * LONGEST] = {"", ""};
    for (uint32_t i = 0; !local && i < a->query_begin; i++) add_column(rows, query[i], '-');
    for (uint32_t i = 0; !local && i < a->target_begin; i++) add_column(rows, '-', target[i]);
    for (sw_walk w = sw_walk_start(a); sw_walk_next(&w);)
        add_column(rows, w.in_query ? query[w.row - 1] : '-', w.in_target ? target[w.column - 1] : '-');
    for (uint32_t i = a->query_end; !local && query[i]; i++) add_column(rows, query[i], '-');
    for (uint32_t i = a->target_end; !local && target[i]; i++) add_column(rows, '-', target[i]);
    snprintf(both, sizeof both, "%s/%s", rows[0], rows[1]);
    return both;
}

/* The optimal alignments are exactly those given, and each shape finds one of them. `second` may be NULL. */
static void assert_optimal(swathe_align_options options, const char *query, const char *target, int32_t score,
                           const char *first, const char *second) {
    const bool local = options.mode == SWATHE_MODE_LOCAL;
    for (options.shape = SWATHE_SHAPE_AUTO; options.shape <= SWATHE_SHAPE_DIAGONAL; options.shape++) {
        swathe_aligner *aligner = aligner_with(options);
        swathe_pairing one;
        assert_ok(swathe_align(aligner, text(query), text(target), &one, NULL));
        assert_int_equal(one.score, score);
        const char *rows = drawn(query, target, &one, local);
        assert_string_equal(rows, second && strcmp(rows, first) != 0 ? second : first);
        const swathe_pairing *ties;
        size_t count;
        assert_ok(swathe_align_ties(aligner, text(query), text(target), 10, &ties, &count, NULL));
        assert_int_equal(count, second ? 2 : 1);
        const size_t at = second && strcmp(drawn(query, target, ties, local), first) != 0;
        assert_string_equal(drawn(query, target, &ties[at], local), first);
        if (second) assert_string_equal(drawn(query, target, &ties[1 - at], local), second);
        swathe_aligner_free(aligner);
    }
}

static void assert_table(swathe_align_options options, const int32_t *wanted) {
    swathe_aligner *aligner = aligner_with(options);
    swathe_pairing result;
    const int32_t *cells;
    assert_ok(swathe_align_table(aligner, text("ATCGG"), text("AGTCG"), &result, &cells, NULL));
    assert_memory_equal(cells, wanted, 36 * sizeof *cells);
    swathe_aligner_free(aligner);
}

static void linear_gaps_on_dna(void **state) {
    (void)state;
    swathe_matrix *unit = dna(1, 1), *transitions;
    assert_optimal(options_of(unit, SWATHE_MODE_GLOBAL, 0, 2), "ATCGG", "AGTCG", 0, "A-TCGG/AGTC-G", "A-TCGG/AGTCG-");
    assert_optimal(options_of(unit, SWATHE_MODE_OVERLAP, 0, 2), "ATCGG", "AGTCG", 2, "A-TCGG/AGTCG-", "-ATCGG/AGTCG-");
    assert_table(options_of(unit, SWATHE_MODE_GLOBAL, 0, 2),
                 (int32_t[]){0,  -2, -4, -6, -8, -10, -2, 1,  -1, -3, -5, -7, -4,  -1, 0,  0,  -2, -4,
                             -6, -3, -2, -1, 1,  -1,  -8, -5, -2, -3, -1, 2,  -10, -7, -4, -3, -3, 0});
    assert_ok(swathe_matrix_create("ACGT", (int32_t[]){2, -2, -1, -2, -2, 2, -2, -1, -1, -2, 2, -2, -2, -1, -2, 2},
                                   &transitions, NULL));
    assert_optimal(options_of(transitions, SWATHE_MODE_LOCAL, 0, 3), "ATCGG", "AGTCG", 6, "TCG/TCG", NULL);
    assert_table(options_of(transitions, SWATHE_MODE_LOCAL, 0, 3),
                 (int32_t[]){0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0,
                             0, 0, 0, 0, 4, 1, 0, 0, 2, 0, 1, 6, 0, 0, 2, 0, 0, 3});
    swathe_matrix_free(unit), swathe_matrix_free(transitions);
}

static void linear_gaps_on_proteins(void **state) {
    (void)state;
    swathe_matrix *m = named("blosum62");
    assert_optimal(options_of(m, SWATHE_MODE_GLOBAL, 0, 6), "PELICAN", "TRELLISANT", 3, "P-E-LICAN-/TRELLISANT",
                   "P-EL-ICAN-/TRELLISANT");
    assert_optimal(options_of(m, SWATHE_MODE_OVERLAP, 0, 6), "PELICAN", "TRELLISANT", 14, "-PE-LICAN-/TRELLISANT",
                   "-PEL-ICAN-/TRELLISANT");
    assert_optimal(options_of(m, SWATHE_MODE_LOCAL, 0, 6), "PELICAN", "TRELLISANT", 17, "LICAN/LISAN", NULL);
    swathe_matrix_free(m);
}

static void affine_gaps(void **state) {
    (void)state;
    swathe_matrix *m = dna(2, 1);
    assert_optimal(options_of(m, SWATHE_MODE_GLOBAL, 4, 1), "GGGACAGGG", "GGGCGG", 2, "GGGACAGGG/GGG---CGG",
                   "GGGACAGGG/GGGC---GG");
    assert_optimal(options_of(m, SWATHE_MODE_GLOBAL, 1, 1), "AATTAAC", "AAAAG", 4, "AATTAAC/AA--AAG", NULL);
    assert_optimal(options_of(m, SWATHE_MODE_LOCAL, 1, 1), "AATTAAC", "AAAAG", 5, "AATTAA/AA--AA", NULL);
    swathe_matrix_free(m);
}

/* The result of one call, as "score query_begin-query_end target_begin-target_end CIGAR", or its error. */
static const char *outcome(swathe_align_options options, const char *query, const char *target) {
    static swathe_error err;
    swathe_aligner *aligner;
    swathe_pairing a;
    if (swathe_aligner_create(&options, &aligner, &err) == SWATHE_OK &&
        swathe_align(aligner, text(query), text(target), &a, &err) == SWATHE_OK) {
        int at =
            sprintf(err.message, "%d %u-%u %u-%u ", a.score, a.query_begin, a.query_end, a.target_begin, a.target_end);
        for (uint32_t i = 0; i < a.cigar_length; i++)
            at += sprintf(err.message + at, "%u%c", swathe_cigar_length(a.cigar[i]), swathe_cigar_letter(a.cigar[i]));
    }
    swathe_aligner_free(aligner);
    return err.message;
}

static void logarithmic_gaps_in_millionths(void **state) {
    (void)state;
    swathe_matrix *m = dna(2000000, 1000000);
    int32_t costs[9];
    for (int i = 0; i < 9; i++) costs[i] = (int32_t)lround(1e6 * (5 + log2(i + 1)));
    swathe_align_options options = swathe_align_defaults(m);
    options.gaps = (swathe_gaps){.table = costs, .table_length = 9};
    assert_string_equal(outcome(options, "GGGACAGGG", "GGGCGG"), "2415037 0-9 0-6 3M3I3M");
    swathe_matrix_free(m);
}

/* Two gapped rows, as letters and a CIGAR. */
typedef struct {
    char query[LONGEST], target[LONGEST];
    uint32_t cigar[LONGEST];
    swathe_pairing alignment;
} drawing;

static void undraw(const char *upper, const char *lower, int32_t score, drawing *d) {
    swathe_pairing *a = &d->alignment;
    *d = (drawing){.alignment = {.score = score, .cigar = d->cigar}};
    for (; *upper; upper++, lower++) {
        swathe_cigar_kind kind = *upper == '-'   ? SWATHE_CIGAR_DELETION
                                 : *lower == '-' ? SWATHE_CIGAR_INSERTION
                                                 : SWATHE_CIGAR_MATCH;
        if (*upper != '-') d->query[a->query_end++] = *upper;
        if (*lower != '-') d->target[a->target_end++] = *lower;
        if (!a->cigar_length || swathe_cigar_kind_of(d->cigar[a->cigar_length - 1]) != kind)
            d->cigar[a->cigar_length++] = kind;
        d->cigar[a->cigar_length - 1] += swathe_cigar_make(0, 1);
    }
}

static void actin(void **state) {
    (void)state;
    swathe_matrix *m = dna(1, 1);
    const swathe_align_options options = options_of(m, SWATHE_MODE_GLOBAL, 0, 2);
    drawing d;
    undraw(HUMAN_ACTIN, CHICKEN_ACTIN, 24, &d);
    assert_rescores(&options, text(d.query), text(d.target), &d.alignment);
    assert_int_equal(strtol(outcome(options, d.query, d.target), NULL, 10), 25);
    swathe_aligner *aligner = aligner_with(options);
    const swathe_pairing *ties;
    size_t count;
    assert_ok(swathe_align_ties(aligner, text(d.query), text(d.target), 10, &ties, &count, NULL));
    assert_int_equal(count, 4);
    swathe_aligner_free(aligner), swathe_matrix_free(m);
}

static void hexokinase(void **state) {
    (void)state;
    swathe_matrix *m = named("BLOSUM45");
    const swathe_align_options options = options_of(m, SWATHE_MODE_LOCAL, 15, 2);
    drawing d;
    undraw(HUMAN_HEXOKINASE, YEAST_HEXOKINASE, 742, &d);
    assert_rescores(&options, text(d.query), text(d.target), &d.alignment);
    assert_int_equal(strtol(outcome(options, d.query, d.target), NULL, 10), 742);
    swathe_aligner *aligner = aligner_with(options);
    sw_named query = {0}, target = {0};
    assert_ok(sw_aligner_encode(aligner, text(d.query), &aligner->codes, &query.encoded, NULL));
    assert_ok(sw_aligner_encode(aligner, text(d.target), &aligner->codes, &target.encoded, NULL));
    const sw_column_counts counts = sw_count_columns(m, &(sw_hit){&query, &target, d.alignment});
    assert_memory_equal(&counts, (&(sw_column_counts){488, 164, 270, 31}), sizeof counts);
    swathe_aligner_free(aligner), swathe_matrix_free(m);
}

/* With nothing to gain or lose every alignment ties, and two lengths of n have the Delannoy number of them. */
static void every_alignment_can_tie(void **state) {
    (void)state;
    swathe_matrix *m = dna(0, 0);
    swathe_aligner *aligner = aligner_with(options_of(m, SWATHE_MODE_GLOBAL, 0, 0));
    const swathe_pairing *ties;
    size_t count;
    assert_ok(swathe_align_ties(aligner, text("ACGTAC"), text("GGATCC"), 10000, &ties, &count, NULL));
    assert_int_equal(count, 8989);
    swathe_aligner_free(aligner), swathe_matrix_free(m);
}

static void empty_sequences_and_leftmost_gaps(void **state) {
    (void)state;
    swathe_matrix *m = dna(2, 3);
    const swathe_align_options global = options_of(m, SWATHE_MODE_GLOBAL, 5, 2),
                               fit = options_of(m, SWATHE_MODE_FIT, 5, 2);
    assert_string_equal(outcome(global, "", ""), "0 0-0 0-0 ");
    assert_string_equal(outcome(global, "ACG", ""), "-11 0-3 0-0 3I");
    assert_string_equal(outcome(global, "", "AC"), "-9 0-0 0-2 2D");
    assert_string_equal(outcome(fit, "", "AC"), "0 0-0 0-0 ");
    assert_string_equal(outcome(fit, "AC", ""), "-9 0-2 0-0 2I");
    assert_string_equal(outcome(options_of(m, SWATHE_MODE_LOCAL, 5, 2), "AAA", "CCC"), "0 0-0 0-0 ");
    assert_string_equal(outcome(global, "gacacacuT", "GACACTU"), "5 0-9 0-7 1M2I6M");
    swathe_matrix_free(m);
}

static void bands_and_drops_limit_the_path(void **state) {
    (void)state;
    swathe_matrix *m = dna(2, 3);
    swathe_align_options options = options_of(m, SWATHE_MODE_EXTEND, 5, 2);
    const char *query = "ACGTACGGAAAAATGCATGCCGTAGC", *target = "ACGTACGGCCCCCTGCATGCCGTAGC";
    options.xdrop = 15;
    assert_string_equal(outcome(options, query, target), "27 0-26 0-26 26M");
    options.xdrop = 14;
    assert_string_equal(outcome(options, query, target), "16 0-8 0-8 8M");
    options.xdrop = SWATHE_UNLIMITED, options.band = 5;
    assert_string_equal(outcome(options, query, "ACGTACGGTGCATGCCGTAGC"), "27 0-26 0-21 8M5I13M");
    options.band = 4;
    assert_string_equal(outcome(options, query, "ACGTACGGTGCATGCCGTAGC"), "16 0-8 0-8 8M");
    swathe_matrix_free(m);
}

static void the_best_few_find_each_copy(void **state) {
    (void)state;
    swathe_matrix *m = dna(2, 3);
    swathe_aligner *aligner = aligner_with(options_of(m, SWATHE_MODE_LOCAL, 5, 2));
    const swathe_pairing *found;
    size_t count;
    assert_ok(swathe_align_best_local(aligner, text("GATTACAGGC"), text("CCGATTACATTTTGATTACAGGCTTGATTCCAGGC"), 3,
                                      &found, &count, NULL));
    assert_int_equal(count, 3);
    static const int wanted[3][2] = {{20, 13}, {15, 25}, {14, 2}};
    for (size_t i = 0; i < 3; i++)
        assert_true(found[i].score == wanted[i][0] && (int)found[i].target_begin == wanted[i][1]);
    assert_ok(swathe_align_best_local(aligner, text("AC"), text("ACTA"), 10, &found, &count, NULL));
    assert_int_equal(count, 2);
    swathe_aligner_free(aligner), swathe_matrix_free(m);
}

static void assert_score(const swathe_matrix *matrix, const char *pair, int32_t wanted) {
    int32_t score = 0;
    assert_true(swathe_matrix_score(matrix, pair[0], pair[1], &score));
    assert_int_equal(score, wanted);
}

static void matrices_hold_their_published_scores(void **state) {
    (void)state;
    static const struct {
        const char *name, *pair;
        int32_t score;
    } known[] = {{"BLOSUM62", "WW", 11},       {"BLOSUM62", "de", 2}, {"BLOSUM62", "UA", 0},
                 {"PAM250", "WW", 17},         {"PAM250", "CW", -8},  {"GONNET", "WW", 14},
                 {"GONNET-TENTHS", "WW", 142}, {"NUC.4.4", "AR", 1},  {"NUC.4.4", "uT", 5}};
    for (size_t i = 0; i < SW_COUNT_OF(known); i++) {
        swathe_matrix *m = named(known[i].name);
        assert_score(m, known[i].pair, known[i].score);
        swathe_matrix_free(m);
    }
    for (size_t i = 0; swathe_matrix_builtin(i); i++) swathe_matrix_free(named(swathe_matrix_builtin(i)));
    swathe_matrix *m = dna(8, 4);
    assert_score(m, "AR", 2), assert_score(m, "CR", -4), assert_score(m, "NN", -1), assert_score(m, "AD", 0);
    swathe_matrix_free(m);
}

static void assert_says(const char *message, const char *part) {
    if (!strstr(message, part)) fail_msg("\"%s\" lacks \"%s\"", message, part);
}

static void faults_are_named(void **state) {
    (void)state;
    swathe_matrix *m = dna(2, 3), *huge = dna(SWATHE_MOST_SCORE, 1), *none;
    swathe_error err;
    assert_says(outcome(swathe_align_defaults(m), "ACGT", "ACJT"), "the target: 'J' at position 3");
    assert_says(outcome(options_of(m, SWATHE_MODE_GLOBAL, -1, 1), "A", "A"), "gap open -1");
    assert_says(outcome(options_of(m, SWATHE_MODE_GLOBAL, 1, INT32_MAX), "A", "A"),
                "gap extend 2147483647 could overflow");
    const char *forty = "ACGTACGTACGTACGTACGTACGTACGTACGTACGTACGT";
    assert_says(outcome(swathe_align_defaults(huge), forty, forty), "at lengths 40 and 40");
    assert_says(outcome(options_of(m, SWATHE_MODE_GLOBAL, 0, SWATHE_MOST_SCORE), forty, "A"), "could overflow");
    assert_string_equal(outcome(swathe_align_defaults(huge), forty + 9, forty + 9), "520093696 0-31 0-31 31M");
    assert_int_equal(swathe_matrix_identity("ABa", 1, 1, &none, &err), SWATHE_ERR_ARGUMENT);
    assert_says(err.message, "'A' twice");
    swathe_aligner *aligner = aligner_with(swathe_align_defaults(m));
    swathe_pairing results[2];
    const swathe_sequence targets[] = {text("A"), {"A", (size_t)SWATHE_ALIGN_LONGEST + 1}};
    assert_int_equal(swathe_align_many(aligner, text("A"), targets, 2, results, &err), SWATHE_ERR_LIMIT);
    assert_says(err.message, "target 2: its length, 268435456");
    swathe_aligner_free(aligner), swathe_matrix_free(m), swathe_matrix_free(huge);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_gaps_on_dna),
        cmocka_unit_test(linear_gaps_on_proteins),
        cmocka_unit_test(affine_gaps),
        cmocka_unit_test(logarithmic_gaps_in_millionths),
        cmocka_unit_test(actin),
        cmocka_unit_test(hexokinase),
        cmocka_unit_test(every_alignment_can_tie),
        cmocka_unit_test(empty_sequences_and_leftmost_gaps),
        cmocka_unit_test(bands_and_drops_limit_the_path),
        cmocka_unit_test(the_best_few_find_each_copy),
        cmocka_unit_test(matrices_hold_their_published_scores),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

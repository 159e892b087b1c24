/* The parts of search and of matrix building, against worked examples. */
#include "matrix/pam.h"
#include "profile/profile.h"
#include "search/words.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, SWATHE_OK)
#define assert_near(got, wanted, within) assert_true(fabs((got) - (wanted)) <= (within))

static swathe_matrix *load(const char *name) {
    swathe_matrix *matrix;
    assert_ok(swathe_matrix_load(name, &matrix, NULL));
    return matrix;
}

static void encode(const swathe_matrix *matrix, const char *letters, uint8_t *codes) {
    sw_encode_bytewise(&matrix->codes, letters, strlen(letters), codes);
}

static void ungapped_statistics_are_the_known_ones(void **state) {
    (void)state;
    static const struct {
        int match, mismatch;
        double lambda, bits, k;
    } cases[] = {{1, 2, 1.332706, 1.621722, 0.621},
                 {5, 4, 0.191529, 0.514644, 0.176},
                 {1, 1, 1.098612, 0.792481, 1 / 3.0},
                 {2, 2, 0.549306, 0.792481, 1 / 3.0}};
    swathe_statistics s;
    for (size_t i = 0; i < SW_COUNT_OF(cases); i++) {
        swathe_matrix *matrix;
        assert_ok(swathe_matrix_dna(cases[i].match, cases[i].mismatch, &matrix, NULL));
        assert_ok(swathe_statistics_of(matrix, NULL, &s, NULL));
        assert_near(s.lambda, cases[i].lambda, 1e-6);
        assert_near(s.entropy / M_LN2, cases[i].bits, 1e-6);
        assert_near(s.k, cases[i].k, 1e-3);
        swathe_matrix_free(matrix);
    }
    swathe_matrix *blosum = load("BLOSUM62");
    assert_ok(swathe_statistics_of(blosum, NULL, &s, NULL));
    assert_near(s.lambda, 0.3176, 1e-4);
    assert_near(s.k, 0.134, 1e-3);
    assert_near(s.entropy, 0.4012, 1e-4);
    swathe_matrix_free(blosum);
    assert_near(swathe_bit_score(&(swathe_statistics){.lambda = 0.203, .k = 0.041}, 742), 221.9, 0.05);
}

static void simulation_agrees_with_the_published_values(void **state) {
    (void)state;
    swathe_matrix *blosum = load("BLOSUM62"), *changed;
    const swathe_gaps gaps = {.open = 11, .extend = 1};
    swathe_statistics published, simulated;
    assert_ok(swathe_statistics_of(blosum, &gaps, &published, NULL));
    assert_true(published.source == SWATHE_STATISTICS_PUBLISHED && published.lambda == 0.267 && published.k == 0.041);
    blosum->scores[blosum->codes.of_byte['C'] * blosum->size + blosum->codes.of_byte['W']]--; /* a rare pair */
    assert_ok(swathe_matrix_create(blosum->letters, blosum->scores, &changed, NULL));
    assert_ok(swathe_statistics_of(changed, &gaps, &simulated, NULL));
    assert_int_equal(simulated.source, SWATHE_STATISTICS_SIMULATED);
    assert_near(simulated.lambda, 0.267, 0.008);
    assert_near(log(swathe_pair_evalue(&simulated, 70, 300, 300) / swathe_pair_evalue(&published, 70, 300, 300)), 0,
                0.4);
    swathe_matrix_free(blosum), swathe_matrix_free(changed);
}

static void pam_of_three_letters(void **state) {
    (void)state;
    const sw_pair_counts counts = {sw_alphabet_of(false), {{{492, 6, 2}, {6, 292, 2}, {2, 2, 196}}}};
    const double frequencies[] = {0.5, 0.3, 0.2}, one[] = {0.992, 0.006, 0.002};
    const double hundred[3][3] = {{0.8348, -0.5871, -1.8056}, {-0.5871, 1.2792, -0.9565}, {-1.8056, -0.9565, 3.3181}};
    sw_square changes;
    assert_ok(sw_pam_changes(&counts, 1, &changes, NULL));
    for (int b = 0; b < 3; b++) assert_near(changes.at[0][b], one[b], 1e-9);
    assert_ok(sw_pam_changes(&counts, 100, &changes, NULL));
    for (int i = 0; i < 9; i++)
        assert_near(10 * log10(changes.at[i / 3][i % 3] / frequencies[i % 3]), hundred[i / 3][i % 3], 1e-4);
}

static void henikoff_weights_and_pseudocounts(void **state) {
    (void)state;
    static const char *const texts[] = {"CGGSLLNANTVLTAAHC", "CGGSLIDNKWILTAAHC", "CGGSLIRQGWVMTAAHC",
                                        "CGGSLIREDFVLTAAHC"};
    const double wanted[] = {0.264706, 0.254902, 0.245098, 0.235294};
    swathe_matrix *matrix = load("BLOSUM62");
    uint8_t codes[4][17];
    sw_aligned_row rows[4];
    sw_column counts[17];
    double weights[4], total = 0;
    for (int r = 0; r < 4; r++) encode(matrix, texts[r], codes[r]), rows[r] = (sw_aligned_row){codes[r], 0, 17};
    const sw_aligned_rows aligned = {rows, 4, 17, SW_AMINO_ACIDS};
    sw_count_letters(&aligned, NULL, counts);
    sw_weigh_rows(&aligned, (const sw_column *)counts, weights);
    for (int r = 0; r < 4; r++) assert_near(weights[r], wanted[r], 1e-6);

    /* With no weight on the observations, a column of one letter gives back the matrix's row. */
    const sw_substitutions substitutions = sw_substitutions_of(matrix, 0.3176);
    const double *background = sw_alphabet_of(false)->background;
    assert_true(sw_add_pseudocounts(&substitutions, 0, 10, counts[0]));
    for (int b = 0; b < SW_AMINO_ACIDS; b++) {
        total += counts[0][b];
        assert_near(log(counts[0][b] / background[b]) / 0.3176, sw_matrix_row(matrix, codes[0][0])[b], 0.5);
    }
    assert_near(total, 1, 1e-12);
    swathe_matrix_free(matrix);
}

static void prosite_patterns(void **state) {
    (void)state;
    static const char EXAMPLE[] = "[CL]-x(2,5)-V-[LIM]-x(3)-{GP}";
    static const struct {
        const char *pattern, *letters;
        int begin, length;
    } cases[] = {{EXAMPLE, "CAAVLAAAK", 0, 9},  {EXAMPLE, "CAAVLAAAG", 0, 0},    {EXAMPLE, "CAVLAAAK", 0, 0},
                 {EXAMPLE, "CAAVLVLAGK", 0, 0}, {EXAMPLE, "CAAVLVLAGKK", 0, 11}, {"<M-K.", "MKMK", 0, 2},
                 {"<M-K.", "MKMK", 2, 0},       {"M-x(1,3)>", "MKMK", 0, 4},     {"MK>", "MKMK", 0, 0},
                 {"K-[G>]", "MK", 1, 1},        {"K-[G>]", "KG", 0, 2},          {"K-[G>]", "KA", 0, 0}};
    swathe_matrix *matrix = load("BLOSUM62");
    sw_pattern pattern;
    uint8_t codes[16];
    for (size_t i = 0; i < SW_COUNT_OF(cases); i++) {
        assert_ok(sw_pattern_parse(cases[i].pattern, matrix, &pattern, NULL));
        encode(matrix, cases[i].letters, codes);
        assert_int_equal(sw_pattern_match(&pattern, codes, (int32_t)strlen(cases[i].letters), cases[i].begin),
                         cases[i].length);
    }
    static const char *const bad[] = {"", "[AC", "[]", "A(3", "A(4,2)", "A()", "x(0,3)", "A-7", "A>C", "A-x(300)"};
    for (size_t i = 0; i < SW_COUNT_OF(bad); i++)
        assert_int_not_equal(sw_pattern_parse(bad[i], matrix, &pattern, NULL), SWATHE_OK);
    swathe_matrix_free(matrix);
}

static void neighbours_of_a_word(void **state) {
    (void)state;
    const swathe_search_options options = swathe_search_defaults();
    const sw_sample protein = {"", {.letters = 1}};
    sw_scoring scoring;
    sw_queries queries = {0};
    sw_word_tables tables = {0};
    assert_ok(sw_scoring_choose(&options, protein, protein, &scoring, NULL));
    assert_ok(sw_queries_add(&queries, &scoring, "q", 1, (swathe_sequence){"PQG", 3}, NULL));
    assert_true(sw_word_tables_build(&tables, &scoring, &queries, 1));
    int at_least_13 = 0;
    for (int i = 0; i < 8000; i++) {
        const int a = i / 400, b = i / 20 % 20, c = i % 20, word = (a << SW_PROTEIN_BITS | b) << SW_PROTEIN_BITS | c;
        const sw_frame *frame = queries.frames.at;
        const int score = sw_frame_scores(&scoring, frame, 0)[a] + sw_frame_scores(&scoring, frame, 1)[b] +
                          sw_frame_scores(&scoring, frame, 2)[c];
        assert_int_equal(tables.at->starts[word + 1] - tables.at->starts[word], score >= 12);
        if (score >= 12) assert_int_equal(tables.at->entries[tables.at->starts[word]], 2 << 8 | score);
        at_least_13 += score >= 13;
    }
    assert_int_equal(at_least_13, 9);
    sw_word_tables_free(&tables), sw_queries_free(&queries), swathe_matrix_free(scoring.matrix);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ungapped_statistics_are_the_known_ones),
        cmocka_unit_test(simulation_agrees_with_the_published_values),
        cmocka_unit_test(pam_of_three_letters),
        cmocka_unit_test(henikoff_weights_and_pseudocounts),
        cmocka_unit_test(prosite_patterns),
        cmocka_unit_test(neighbours_of_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The steps of finding a motif, against worked examples and sums over every arrangement of sites. */
#include "motif/fit.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const sw_motif_model FIRST_GUESS = {3, {{.1, .1, .1, .7}, {.6, .1, .1, .2}, {.2, .2, .2, .4}}, 1, 0};

/* With a uniform background and no prior. `options` must outlive the fitter. */
static void fit_to(sw_motif_fitter *f, char *const *texts, size_t count, const swathe_motif_options *options) {
    swathe_row rows[10];
    for (size_t i = 0; i < count; i++) rows[i] = (swathe_row){"", texts[i]};
    const swathe_alignment sequences = {.rows = rows, .count = count, .nucleotide = true};
    assert_true(sw_motif_fitter_init(f, &sequences, options, SWATHE_TIER_SCALAR, (sw_random){1}, false));
    for (size_t a = 0; a < 4; a++) f->text.background[a] = 0.25;
    f->prior = 1e-9;
}

static void a_round_of_em_gives_the_worked_columns(void **state) {
    (void)state;
    char *const texts[] = {"CCAGA", "GTTAA", "GTACC", "TTATT", "CAGAT", "TTTTG", "ATACT", "CTATG", "AGCTC", "GTAGA"};
    const double wanted[3][4] = {
        {.0571, .1614, .1187, .6628}, {.6955, .0591, .0400, .2054}, {.1551, .2469, .2222, .3759}};
    const swathe_motif_options options = {.sites = SWATHE_SITES_ONE, .one_strand = true};
    sw_motif_fitter f;
    sw_motif_model model = FIRST_GUESS;
    fit_to(&f, texts, 10, &options);
    sw_em_round(&f, &model, true);
    for (size_t i = 0; i < 12; i++) assert_true(fabs(model.columns[i / 4][i % 4] - wanted[i / 4][i % 4]) < 6e-5);
    sw_motif_fitter_free(&f);
}

enum { DRAWS = 20000, LENGTH = 11 };

/* The posteriors, and the shares of many draws, must both be those `wanted`: by start, then by strand. */
static void check_sites(sw_motif_fitter *f, const double wanted[LENGTH][2]) {
    double weighed[LENGTH][2] = {{0}}, drawn[LENGTH][2] = {{0}};
    for (int round = 0; round <= DRAWS; round++) {
        f->sites.count = 0;
        sw_place_sites(f, &FIRST_GUESS, 0, 1, round);
        for (size_t i = 0; i < f->sites.count; i++)
            (round ? drawn : weighed)[f->sites.at[i].at][f->sites.at[i].reverse] += f->sites.at[i].weight;
    }
    for (size_t i = 0; i < LENGTH; i++)
        for (size_t s = 0; s < 2; s++)
            assert_true(fabs(weighed[i][s] - wanted[i][s]) < 1e-3 && fabs(drawn[i][s] / DRAWS - wanted[i][s]) < 0.015);
    sw_motif_fitter_free(f);
}

static void one_site_has_its_worked_chances(void **state) {
    (void)state;
    const swathe_motif_options options = {.sites = SWATHE_SITES_ONE, .one_strand = true};
    sw_motif_fitter f;
    fit_to(&f, (char *[]){"GTTTG"}, 1, &options);
    check_sites(&f, (const double[LENGTH][2]){{2 / 23.0}, {14 / 23.0}, {7 / 23.0}});
    fit_to(&f, (char *[]){"CAGAT"}, 1, &options);
    check_sites(&f, (const double[LENGTH][2]){{6 / 19.0}, {1 / 19.0}, {12 / 19.0}});
}

/* Sums the weights of all ways to go on from `at`, and adds to each site the weights of those that have it. */
static double arrangements(const uint8_t *codes, size_t at, double so_far, double chance, double totals[LENGTH][2]) {
    if (at == LENGTH) return so_far;
    double sum = arrangements(codes, at + 1, so_far * (1 - chance), chance, totals);
    for (size_t s = 0; s < 2 && at + 3 <= LENGTH; s++) {
        double odds = chance / 2;
        for (size_t j = 0; j < 3; j++) odds *= 4 * FIRST_GUESS.columns[j][s ? 3 - codes[at + 2 - j] : codes[at + j]];
        const double with = arrangements(codes, at + 3, so_far * odds, chance, totals);
        totals[at][s] += with, sum += with;
    }
    return sum;
}

static void any_number_of_sites_is_the_sum_over_arrangements(void **state) {
    (void)state;
    const swathe_motif_options options = {.sites = SWATHE_SITES_ANY};
    sw_motif_fitter f;
    fit_to(&f, (char *[]){"TATATTACATA"}, 1, &options);
    double wanted[LENGTH][2] = {{0}};
    const double total = arrangements(f.text.codes, 0, 1, 1 / 7.0, wanted); /* 1 site in 9 windows leaves 7 steps */
    for (size_t i = 0; i < LENGTH; i++) wanted[i][0] /= total, wanted[i][1] /= total;
    check_sites(&f, (const double(*)[2])wanted);
}

static void shuffles_keep_their_words(void **state) {
    (void)state;
    sw_random random = {1};
    for (size_t order = 0; order <= 3; order++) {
        const sw_motif_text text = {.letters = 4, .order = order, .contexts = (size_t)1 << 2 * order};
        uint8_t codes[2][200];
        for (size_t length = 0; length <= sizeof codes[0]; length += 1 + length / 4) {
            int counts[256] = {0};
            for (size_t i = 0; i < length; i++) codes[0][i] = codes[1][i] = (uint8_t)sw_random_below(&random, 4);
            sw_shuffle_stretch(&text, codes[1], length, &random);
            for (size_t k = 0; k < 2; k++)
                for (size_t i = 0, word = 0; i < length; i++)
                    counts[word = (4 * word + codes[k][i]) % (4 * text.contexts)] += i < order ? 0 : k ? 1 : -1;
            for (size_t word = 0; word < 256; word++) assert_int_equal(counts[word], 0);
            assert_true(length < 100 || memcmp(codes[0], codes[1], length) != 0);
        }
    }
}

static bool stop_when_counted_down(void *reports_left, const swathe_progress *progress) {
    assert_int_equal(progress->done, 0);
    assert_true(*(int *)reports_left > 0);
    return --*(int *)reports_left > 0;
}

static void a_search_can_be_stopped_midway(void **state) {
    (void)state;
    swathe_row rows[] = {{"a", "CCAGATTGACGTCAGG"}, {"b", "GTTGACGTCATAACCA"}, {"c", "GTACCATTGACGTCAT"}};
    const swathe_alignment sequences = {.rows = rows, .count = 3, .nucleotide = true};
    for (int reports = 1; reports < 40; reports += 3) {
        int left = reports;
        swathe_motif_options options = swathe_motif_defaults();
        options.method = reports % 2 ? SWATHE_MOTIF_EM : SWATHE_MOTIF_GIBBS, options.threads = 1;
        options.observer = (swathe_observer){stop_when_counted_down, .user = &left};
        swathe_motifs *motifs;
        assert_int_equal(swathe_motifs_find(&sequences, &options, &motifs, NULL), SWATHE_ERR_CANCELLED);
        assert_null(motifs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_of_em_gives_the_worked_columns), cmocka_unit_test(one_site_has_its_worked_chances),
        cmocka_unit_test(any_number_of_sites_is_the_sum_over_arrangements), cmocka_unit_test(shuffles_keep_their_words),
        cmocka_unit_test(a_search_can_be_stopped_midway)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

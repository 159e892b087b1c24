/* Random pairs: scores equal parasail's, every CIGAR rescores, and no shape, width, tier or budget changes a result. */
#include "base/array.h"
#include "base/random.h"
#include "support/alignments.h"

#include <parasail.h>

enum { MOST_PAIRS = 70 };

typedef struct {
    sw_random random;
    swathe_align_options options;
    swathe_matrix *matrix;
    const char *letters;
    size_t count;
    swathe_sequence queries[MOST_PAIRS], targets[MOST_PAIRS];
} trial;

static int below(trial *t, int bound) { return (int)sw_random_below(&t->random, (uint32_t)bound); }
static char draw_letter(trial *t) { return t->letters[below(t, (int)strlen(t->letters))]; }

/* Exactly as long as it is, so that ASan sees a read past its end. */
static swathe_sequence draw_sequence(trial *t, int length, const swathe_sequence *relative) {
    char *letters = malloc((size_t)SW_MAX(length, 1));
    assert_non_null(letters);
    const int rarity = 1 + below(t, 40), longest_gap = below(t, 4) ? 4 : length / 3 + 1;
    for (int i = 0, at = below(t, 3) ? 0 : below(t, length + 1) - length / 2; i < length; i++, at++) {
        if (!below(t, rarity * longest_gap)) at += below(t, 2 * longest_gap + 1) - longest_gap;
        bool copies = relative && at >= 0 && (size_t)at < relative->length && below(t, rarity);
        letters[i] = copies ? relative->letters[at] : draw_letter(t);
    }
    return (swathe_sequence){letters, (size_t)length};
}

static trial draw_trial(int seed, int shortest, int longest, int most_pairs) {
    static const char *const alphabets[] = {"ACGT",
                                            "ACGTACGTN",
                                            "AC",
                                            "ACGTACGTRYSWKMBDHVN",
                                            "ARNDCQEGHILKMFPSTWYVBZX*",
                                            "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-*/=<>"};
    trial made = {.random = {(uint64_t)seed}}, *t = &made;
    const int alphabet = below(t, 6), scale = below(t, 8) ? 1 : below(t, 2) ? 20 : 300;
    t->letters = alphabets[alphabet];
    if (alphabet == 5) assert_ok(swathe_matrix_identity(t->letters, scale * 3, scale, &t->matrix, NULL));
    else
        t->matrix =
            alphabet == 4 ? named(below(t, 2) ? "BLOSUM62" : "PAM250") : dna(scale * below(t, 6), scale * below(t, 7));
    t->options = swathe_align_defaults(t->matrix);
    t->options.gaps = (swathe_gaps){.open = scale * below(t, 12), .extend = scale * below(t, 4)};
    t->options.mode = (swathe_mode)below(t, 5);
    if (t->options.mode == SWATHE_MODE_GLOBAL && below(t, 2)) t->options.free_ends = (unsigned)below(t, 16);
    t->count = 1 + (size_t)below(t, most_pairs);
    const int range = 1 + below(t, longest - shortest);
    for (size_t i = 0; i < t->count; i++) {
        int length = shortest + below(t, range + 1);
        t->queries[i] = draw_sequence(t, length, NULL);
        t->targets[i] = draw_sequence(t, below(t, 2) ? length : shortest + below(t, range + 1), &t->queries[i]);
    }
    return made;
}

static void draw_extras(trial *t) {
    swathe_align_options *o = &t->options;
    if (!below(t, 3)) o->band = below(t, 3) ? below(t, 30) : below(t, 1500);
    if (!below(t, 3)) o->gaps.two_piece = true, o->gaps.open2 = below(t, 30), o->gaps.extend2 = below(t, 2);
    if (o->mode == SWATHE_MODE_EXTEND && below(t, 2)) o->xdrop = below(t, 100);
}

static void release(trial *t) {
    for (size_t i = 0; i < t->count; i++) free((char *)t->queries[i].letters), free((char *)t->targets[i].letters);
    swathe_matrix_free(t->matrix);
}

static parasail_matrix_t *parasail_twin(const swathe_matrix *matrix) {
    const char *letters = swathe_matrix_letters(matrix);
    parasail_matrix_t *twin = parasail_matrix_create(letters, 0, 0);
    int32_t score = 0;
    for (int a = 0; letters[a]; a++)
        for (int b = 0; letters[b] && swathe_matrix_score(matrix, letters[a], letters[b], &score); b++)
            parasail_matrix_set_value(twin, a, b, score);
    return twin;
}

static int32_t parasail_score(const swathe_align_options *o, const parasail_matrix_t *matrix, swathe_sequence q,
                              swathe_sequence t) {
    const int m = (int)q.length, n = (int)t.length, first = o->gaps.open + o->gaps.extend, next = o->gaps.extend;
    const unsigned free = free_ends_of(o);
    parasail_result_t *result =
        o->mode == SWATHE_MODE_LOCAL ? parasail_sw(q.letters, m, t.letters, n, first, next, matrix)
        : o->mode == SWATHE_MODE_EXTEND
            ? parasail_nw_table(q.letters, m, t.letters, n, first, next, matrix)
            : parasail_sg_flags(q.letters, m, t.letters, n, first, next, matrix, !!(free & SWATHE_FREE_QUERY_START),
                                !!(free & SWATHE_FREE_QUERY_END), !!(free & SWATHE_FREE_TARGET_START),
                                !!(free & SWATHE_FREE_TARGET_END));
    int32_t score = parasail_result_get_score(result);
    if (o->mode == SWATHE_MODE_EXTEND) {
        const int *cells = parasail_result_get_score_table(result);
        score = 0;
        for (int i = 0; i < m * n; i++) score = SW_MAX(score, cells[i]);
    }
    parasail_result_free(result);
    /* parasail never ends on the border, where one whole sequence comes before the other. */
    if (free & SWATHE_FREE_QUERY_END)
        score = SW_MAX(score, free & SWATHE_FREE_TARGET_START ? 0 : -gap_cost(&o->gaps, n));
    if (free & SWATHE_FREE_TARGET_END)
        score = SW_MAX(score, free & SWATHE_FREE_QUERY_START ? 0 : -gap_cost(&o->gaps, m));
    return score;
}

static void compare_with_parasail(int trials, int shortest, int longest, int most_pairs) {
    size_t compared = 0;
    for (int seed = 1; seed <= trials; seed++) {
        trial t = draw_trial(seed, shortest, longest, most_pairs);
        swathe_aligner *aligner = aligner_with(t.options);
        parasail_matrix_t *twin = parasail_twin(t.matrix);
        swathe_pairing results[MOST_PAIRS];
        assert_ok(swathe_align_batch(aligner, t.queries, t.targets, t.count, results, NULL));
        for (size_t i = 0; i < t.count; i++, compared++) {
            int32_t wanted = parasail_score(&t.options, twin, t.queries[i], t.targets[i]);
            if (results[i].score != wanted)
                fail_msg("seed %d, pair %zu: %d, not %d", seed, i, results[i].score, wanted);
            assert_rescores(&t.options, t.queries[i], t.targets[i], &results[i]);
        }
        parasail_matrix_free(twin);
        swathe_aligner_free(aligner);
        release(&t);
    }
    print_message("%zu pairs\n", compared);
}

static void short_pairs_score_as_in_parasail(void **state) {
    (void)state, compare_with_parasail(600, 1, 250, MOST_PAIRS);
}
static void long_pairs_score_as_in_parasail(void **state) { (void)state, compare_with_parasail(30, 2500, 3500, 1); }

static bool agree(swathe_detail detail, const swathe_pairing *a, const swathe_pairing *b) {
    if (a->score != b->score) return false;
    if (detail != SWATHE_DETAIL_SCORE && (a->query_end != b->query_end || a->target_end != b->target_end)) return false;
    return detail != SWATHE_DETAIL_CIGAR ||
           (a->query_begin == b->query_begin && a->target_begin == b->target_begin &&
            a->cigar_length == b->cigar_length && memcmp(a->cigar, b->cigar, a->cigar_length * sizeof *a->cigar) == 0);
}

static void compare_kernels(int trials, int shortest, int longest, int most_pairs) {
    for (int seed = 1; seed <= trials; seed++) {
        trial t = draw_trial(seed, shortest, longest, most_pairs);
        draw_extras(&t);
        swathe_pairing wanted[MOST_PAIRS], got[MOST_PAIRS];
        swathe_align_options options = t.options;
        options.tier = SWATHE_TIER_SCALAR;
        swathe_aligner *scalar = aligner_with(options), *whole = aligner_with(options);
        assert_ok(swathe_align_batch(scalar, t.queries, t.targets, t.count, wanted, NULL));
        for (size_t i = 0; i < t.count; i++) assert_rescores(&options, t.queries[i], t.targets[i], &wanted[i]);
        const int32_t *cells;
        if (options.xdrop == SWATHE_UNLIMITED) {
            assert_ok(swathe_align_table(whole, t.queries[0], t.targets[0], got, &cells, NULL));
            if (!agree(SWATHE_DETAIL_ENDS, wanted, got)) fail_msg("seed %d: the whole table differs", seed);
            assert_rescores(&options, t.queries[0], t.targets[0], got);
        }
        for (int round = 0; round < 6; round++) {
            do options.tier = (swathe_tier)below(&t, SWATHE_TIER_COUNT);
            while (!swathe_tier_available(options.tier) || options.tier == SWATHE_TIER_SCALAR);
            options.shape = (swathe_shape)below(&t, 4);
            options.bits = (int[]){0, 8, 16, 32}[below(&t, 4)];
            options.detail = round < 4 ? SWATHE_DETAIL_CIGAR : (swathe_detail)(round - 3);
            options.trace_memory = round ? t.options.trace_memory : (size_t)below(&t, 20000);
            swathe_aligner *aligner = aligner_with(options);
            /* After perfect matches the aligner guesses the narrowest bands. */
            if (round % 2) assert_ok(swathe_align_batch(aligner, t.queries, t.queries, t.count, got, NULL));
            assert_ok(swathe_align_batch(aligner, t.queries, t.targets, t.count, got, NULL));
            for (size_t i = 0; i < t.count; i++)
                if (!agree(options.detail, &wanted[i], &got[i]))
                    fail_msg("seed %d, round %d, pair %zu: shape %d at %d bits", seed, round, i, got[i].shape,
                             got[i].bits);
            swathe_aligner_free(aligner);
        }
        swathe_aligner_free(scalar);
        swathe_aligner_free(whole);
        release(&t);
    }
}

static void tiny_pairs_are_the_same_in_every_kernel(void **state) {
    (void)state, compare_kernels(500, 0, 12, MOST_PAIRS);
}
static void short_pairs_are_the_same_in_every_kernel(void **state) { (void)state, compare_kernels(250, 0, 300, 40); }
static void long_pairs_are_the_same_in_every_kernel(void **state) { (void)state, compare_kernels(60, 600, 3000, 1); }

/* The query with a few changes, some of them gaps. */
static swathe_sequence draw_near(trial *t, swathe_sequence query) {
    char *letters = malloc(2 * query.length + 1);
    assert_non_null(letters);
    const int rarity = 10 << below(t, 7);
    size_t length = 0;
    for (size_t i = 0; i < query.length; i++) {
        const int change = below(t, rarity) ? -1 : below(t, 4);
        if (change == 0) i += (size_t)below(t, 9);
        if (change == 1) letters[length++] = draw_letter(t);
        if (change) letters[length++] = change > 1 ? draw_letter(t) : query.letters[i];
    }
    return (swathe_sequence){letters, length};
}

static void near_identical_pairs_are_the_same_by_wavefront(void **state) {
    (void)state;
    size_t gapped_by_wavefront = 0;
    for (int seed = 1; seed <= 1500; seed++) {
        trial t = draw_trial(seed, 0, seed % 50 ? 200 : 3000, 6);
        t.options.mode = SWATHE_MODE_GLOBAL, t.options.free_ends = 0, t.options.tier = SWATHE_TIER_SCALAR;
        swathe_aligner *scalar = aligner_with(t.options);
        do t.options.tier = (swathe_tier)below(&t, SWATHE_TIER_COUNT);
        while (!swathe_tier_available(t.options.tier));
        swathe_aligner *chosen = aligner_with(t.options);
        for (size_t i = 0; i < t.count; i++) {
            free((char *)t.targets[i].letters);
            t.targets[i] = draw_near(&t, t.queries[i]);
            swathe_pairing wanted, got;
            assert_ok(swathe_align(scalar, t.queries[i], t.targets[i], &wanted, NULL));
            assert_ok(swathe_align(chosen, t.queries[i], t.targets[i], &got, NULL));
            if (!agree(SWATHE_DETAIL_CIGAR, &wanted, &got)) fail_msg("seed %d, pair %zu", seed, i);
            gapped_by_wavefront += got.shape == SWATHE_SHAPE_WAVEFRONT && got.cigar_length > 1;
        }
        swathe_aligner_free(scalar);
        swathe_aligner_free(chosen);
        release(&t);
    }
    assert_true(gapped_by_wavefront > 100);
}

static size_t draw_from(sw_random *random, const char *four_letters, char *to, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = four_letters[sw_random_below(random, 4)];
    return count;
}

/* Some have a long gap and its opposite, which lead out of the first band; some are unrelated. */
static void edit_distances_are_the_same_by_tiles(void **state) {
    (void)state;
    enum { LONGEST = 4500, SEEDS = 120 };
    static char query[LONGEST], target[3 * LONGEST];
    size_t by_tiles = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        sw_random random = {seed};
        const bool is_long = seed % 20 < 2;
        const uint32_t rows = is_long ? LONGEST - (uint32_t)seed : 256 + 32 * sw_random_below(&random, 8) + seed % 3;
        const uint32_t rarity = 1 + sw_random_below(&random, 8), gap = seed % 2 ? rows / 4 : 0;
        const char *alphabet = seed % 5 == 3 ? "AAAC" : "ACGT";
        draw_from(&random, alphabet, query, rows);
        size_t columns = 0;
        for (uint32_t i = gap; i < rows; i++) {
            const uint32_t added = sw_random_below(&random, rarity) ? 3 : sw_random_below(&random, 3);
            if (added == 3) target[columns++] = query[i];
            else columns += draw_from(&random, alphabet, target + columns, added);
        }
        columns += draw_from(&random, alphabet, target + columns, gap * (seed % 3));
        const int match = seed % 4 ? 0 : 2; /* which loses in the same proportions */
        swathe_matrix *matrix = dna(match, 1);
        swathe_align_options options = swathe_align_defaults(matrix);
        options.gaps = (swathe_gaps){.extend = 1 + match / 2}, options.tier = SWATHE_TIER_SCALAR;
        options.detail = seed % 7 ? SWATHE_DETAIL_CIGAR : SWATHE_DETAIL_ENDS;
        swathe_aligner *scalar = aligner_with(options);
        swathe_pairing wanted, got;
        const swathe_sequence pair[] = {{query, rows}, {target, columns}};
        assert_ok(swathe_align(scalar, pair[0], pair[1], &wanted, NULL));
        for (options.tier = SWATHE_TIER_SCALAR + 1; options.tier < SWATHE_TIER_COUNT; options.tier++) {
            if (!swathe_tier_available(options.tier)) continue;
            swathe_aligner *chosen = aligner_with(options);
            assert_ok(swathe_align(chosen, pair[0], pair[1], &got, NULL));
            if (!agree(options.detail, &wanted, &got)) fail_msg("seed %d", (int)seed);
            by_tiles += got.shape == SWATHE_SHAPE_TILES;
            swathe_aligner_free(chosen);
        }
        swathe_aligner_free(scalar), swathe_matrix_free(matrix);
    }
    assert_true(by_tiles > SEEDS / 4);
}

static void one_query_against_many_equals_a_loop(void **state) {
    (void)state;
    for (int seed = 1; seed <= 150; seed++) {
        trial t = draw_trial(seed, 0, 200, MOST_PAIRS);
        draw_extras(&t);
        swathe_aligner *alone = aligner_with(t.options);
        t.options.shape = SWATHE_SHAPE_LANES;
        swathe_aligner *together = aligner_with(t.options);
        swathe_pairing wanted, got[MOST_PAIRS];
        assert_ok(swathe_align_many(together, t.queries[0], t.targets, t.count, got, NULL));
        for (size_t i = 0; i < t.count; i++) {
            assert_ok(swathe_align(alone, t.queries[0], t.targets[i], &wanted, NULL));
            if (!agree(SWATHE_DETAIL_CIGAR, &wanted, &got[i])) fail_msg("seed %d, target %zu", seed, i);
        }
        swathe_aligner_free(alone);
        swathe_aligner_free(together);
        release(&t);
    }
}

static void a_table_of_affine_costs_changes_nothing(void **state) {
    (void)state;
    for (int seed = 1; seed <= 300; seed++) {
        trial t = draw_trial(seed, 0, 40, 10);
        draw_extras(&t);
        t.options.xdrop = SWATHE_UNLIMITED;
        int32_t costs[40];
        for (int32_t i = 0; i < 40; i++) costs[i] = gap_cost(&t.options.gaps, i + 1);
        swathe_align_options tabled = t.options;
        tabled.gaps = (swathe_gaps){.table = costs, .table_length = t.options.gaps.two_piece ? 40 : 2};
        swathe_aligner *by_formula = aligner_with(t.options), *by_table = aligner_with(tabled);
        swathe_pairing wanted[MOST_PAIRS], got[MOST_PAIRS];
        assert_ok(swathe_align_many(by_formula, t.queries[0], t.targets, t.count, wanted, NULL));
        assert_ok(swathe_align_many(by_table, t.queries[0], t.targets, t.count, got, NULL));
        for (size_t i = 0; i < t.count; i++) {
            assert_true(agree(SWATHE_DETAIL_ENDS, &wanted[i], &got[i]));
            assert_rescores(&t.options, t.queries[0], t.targets[i], &got[i]);
        }
        swathe_aligner_free(by_formula);
        swathe_aligner_free(by_table);
        release(&t);
    }
}

/* Tries every global alignment, counting those that reach the best score. */
static void enumerate(const trial *t, size_t row, size_t column, char last, int32_t score, int32_t *best,
                      size_t *ties) {
    const swathe_sequence *query = t->queries, *target = t->targets;
    int32_t pair;
    if (row == query->length && column == target->length && score >= *best)
        *ties = score > *best ? 1 : *ties + 1, *best = score;
    if (row < query->length && column < target->length &&
        swathe_matrix_score(t->matrix, query->letters[row], target->letters[column], &pair))
        enumerate(t, row + 1, column + 1, 'M', score + pair, best, ties);
    for (size_t length = 1; length <= 6; length++) {
        int32_t after = score - gap_cost(&t->options.gaps, (int32_t)length);
        if (last != 'I' && row + length <= query->length) enumerate(t, row + length, column, 'I', after, best, ties);
        if (last != 'D' && column + length <= target->length)
            enumerate(t, row, column + length, 'D', after, best, ties);
    }
}

static void ties_are_all_that_enumeration_finds(void **state) {
    (void)state;
    for (int seed = 1; seed <= 600; seed++) {
        trial t = draw_trial(seed, 0, 6, 1);
        int32_t costs[6], best = INT32_MIN;
        for (size_t i = 0; i < 6; i++) costs[i] = below(&t, 9);
        if (seed % 2) t.options.gaps = (swathe_gaps){.table = costs, .table_length = 6};
        t.options.mode = SWATHE_MODE_GLOBAL, t.options.free_ends = 0;
        size_t wanted = 0, count;
        enumerate(&t, 0, 0, 'M', 0, &best, &wanted);
        swathe_aligner *aligner = aligner_with(t.options);
        const swathe_pairing *ties;
        assert_ok(swathe_align_ties(aligner, t.queries[0], t.targets[0], wanted, &ties, &count, NULL));
        assert_int_equal(count, wanted);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(ties[i].score, best);
            assert_rescores(&t.options, t.queries[0], t.targets[0], &ties[i]);
            assert_true(!i || !agree(SWATHE_DETAIL_CIGAR, &ties[i - 1], &ties[i]));
        }
        assert_int_equal(swathe_align_ties(aligner, t.queries[0], t.targets[0], wanted - 1, &ties, &count, NULL),
                         SWATHE_ERR_LIMIT);
        swathe_aligner_free(aligner);
        release(&t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_pairs_score_as_in_parasail),
        cmocka_unit_test(long_pairs_score_as_in_parasail),
        cmocka_unit_test(tiny_pairs_are_the_same_in_every_kernel),
        cmocka_unit_test(short_pairs_are_the_same_in_every_kernel),
        cmocka_unit_test(long_pairs_are_the_same_in_every_kernel),
        cmocka_unit_test(near_identical_pairs_are_the_same_by_wavefront),
        cmocka_unit_test(edit_distances_are_the_same_by_tiles),
        cmocka_unit_test(one_query_against_many_equals_a_loop),
        cmocka_unit_test(a_table_of_affine_costs_changes_nothing),
        cmocka_unit_test(ties_are_all_that_enumeration_finds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

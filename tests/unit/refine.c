/* Refinement raises its score, which is worked out here from the definition: pair by pair, leaving nothing out. */
#include "base/random.h"
#include "msa/clusters.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST = 100, LENGTH = 40 };

/* Each row is an earlier one with a quarter of its letters changed, lost or doubled. */
static void evolve(sw_random *random, size_t count, char letters[MOST][2 * LENGTH + 1], swathe_row *rows) {
    for (size_t r = 0; r < count; r++) {
        const char *parent = r ? letters[sw_random_below(random, (uint32_t)r)] : NULL;
        size_t length = 0;
        for (size_t i = 0; (parent ? parent[i] : i < LENGTH) && length + 1 < 2 * LENGTH; i++) {
            const uint32_t fate = parent ? sw_random_below(random, 40) : 2;
            if (fate == 0 || fate >= 10) letters[r][length++] = parent[i];
            if (fate != 1 && fate < 10) letters[r][length++] = "ARNDCQEGHILKMFPSTWYV"[sw_random_below(random, 20)];
        }
        letters[r][length] = '\0';
        rows[r] = (swathe_row){"", letters[r]};
    }
}

static double agreement_of_units(const sw_cluster_tree *tree, size_t u, size_t v) {
    const sw_chances *a = &tree->nodes[u].support, *b = &tree->nodes[v].support;
    const uint32_t *of_a = tree->places + tree->units->starts[u], *of_b = tree->places + tree->units->starts[v];
    double sum = 0;
    for (size_t z = 0; z < a->rows; z++)
        for (const sw_chance *x = sw_row_begin(a, z); x < sw_row_end(a, z); x++)
            for (const sw_chance *y = sw_row_begin(b, z); y < sw_row_end(b, z); y++)
                if (of_a[x->column] == of_b[y->column]) sum += tree->units->column_weights[z] * x->chance * y->chance;
    return sum;
}

/* Each join adds the weighted mean over the pairs of units that it brings together. */
static double defined_score(const sw_cluster_tree *tree) {
    const sw_units *units = tree->units;
    double score = 0;
    for (const sw_join *join = units->joins; join < units->joins + units->count - 1; join++) {
        const sw_cluster *a = tree->nodes + join->child[0], *b = tree->nodes + join->child[1];
        for (size_t u = 0; u < units->count; u++)
            for (size_t v = 0; a->members >> u & 1 && v < units->count; v++)
                if (b->members >> v & 1)
                    score +=
                        units->weights[u] / a->weight * units->weights[v] / b->weight * agreement_of_units(tree, u, v);
    }
    return score;
}

/* Returns whether the score rose. */
static bool check_family(uint64_t seed, size_t count) {
    char letters[MOST][2 * LENGTH + 1];
    swathe_row rows[MOST];
    evolve(&(sw_random){seed}, count, letters, rows);
    const swathe_alignment sequences = {.rows = rows, .count = count};
    const swathe_msa_options options = {.threads = 1};
    sw_family family;
    sw_units units;
    sw_cluster_tree tree;
    assert_int_equal(sw_family_init(&family, &sequences, false, &options, NULL), SWATHE_OK);
    assert_int_equal(sw_units_init(&units, &family), SWATHE_OK);
    assert_int_equal(sw_cluster_tree_build(&tree, &units), SWATHE_OK);
    const double first = defined_score(&tree);
    for (int round = 0; round < 3; round++) {
        const double before = sw_cluster_tree_score(&tree);
        assert_int_equal(sw_cluster_tree_refine(&tree, 1), SWATHE_OK);
        assert_true(sw_cluster_tree_score(&tree) >= before);
    }
    const double last = defined_score(&tree);
    assert_true(last >= first);
    assert_true(fabs(sw_cluster_tree_score(&tree) / last - 1) < 0.01);
    sw_cluster_tree_free(&tree), sw_units_free(&units), sw_family_free(&family);
    return last > first;
}

static void test_single_sequences(void **state) {
    (void)state;
    int raised = 0;
    for (uint64_t seed = 0; seed < 20; seed++) raised += check_family(seed, 3 + seed);
    assert_true(raised >= 7);
}

static void test_groups(void **state) {
    (void)state;
    int raised = 0;
    for (uint64_t seed = 0; seed < 3; seed++) raised += check_family(seed, MOST);
    assert_true(raised >= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_single_sequences), cmocka_unit_test(test_groups)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The calls for information, distances, trees and codons that the program does not use. */
#include <swathe/columns.h>
#include <swathe/dnds.h>
#include <swathe/information.h>
#include <swathe/tree.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_near(got, wanted) assert_true(fabs((got) - (wanted)) < 1e-6)

static void information_has_its_worked_values(void **state) {
    (void)state;
    const double skewed[] = {4, 2, 1, 1}, uniform[] = {0.25, 0.25, 0.25, 0.25}, none[] = {0, 0, 0, 0};
    assert_near(swathe_entropy(skewed, 4), 1.75);
    assert_near(swathe_relative_entropy(skewed, uniform, 4), 0.25);
    assert_near(swathe_cross_entropy(skewed, uniform, 4), 2);
    assert_near(swathe_bhattacharyya_distance(skewed, uniform, 4), 0.043840);
    assert_near(swathe_bhattacharyya_angle(skewed, uniform, 4), 0.293950);
    assert_true(isnan(swathe_entropy(none, 4)) && isnan(swathe_mutual_information(none, 2, 2)));
    const double coin_and_die[] = {6, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1}, channel[] = {99, 1, 1, 99};
    assert_near(swathe_entropy(coin_and_die, 12), 2.292481);
    assert_near(swathe_conditional_entropy(coin_and_die, 6, 2), 1.292481);
    assert_near(swathe_mutual_information(coin_and_die, 6, 2), 0.654858);
    assert_near(swathe_mutual_information(channel, 2, 2), 0.919207);
    const double exclusive_or[] = {1, 0, 0, 1, 0, 1, 1, 0};
    assert_near(swathe_conditional_mutual_information(exclusive_or, 2, 2, 2), 1);
}

static swathe_alignment *three_genes(void) {
    const swathe_row rows[] = {
        {"x", "ATGCCTCAATCTACACGGCTT"}, {"y", "ATGCCCCATAGTACATGCCTT"}, {"z", "ATGCCCCATAGTACATGCCTA"}};
    swathe_alignment *alignment;
    assert_int_equal(swathe_alignment_create(rows, 3, &alignment, NULL), SWATHE_OK);
    return alignment;
}

static void a_tree_grows_from_distances_in_memory(void **state) {
    (void)state;
    swathe_alignment *alignment = three_genes();
    double distances[9], variances[9];
    assert_int_equal(
        swathe_distances(alignment, &(swathe_distance_options){.model = SWATHE_MODEL_P}, distances, variances, NULL),
        SWATHE_OK);
    assert_near(distances[2], 7 / 21.0);
    assert_near(variances[6], 2 / 9.0 / 21);
    const char *const names[] = {"x", "y", "z"};
    const swathe_tree_options options = {.method = SWATHE_TREE_UPGMA};
    swathe_tree *tree;
    assert_int_equal(swathe_tree_of_matrix(distances, names, 3, &options, &tree, NULL), SWATHE_OK);
    assert_true(tree->rooted && tree->count == 5 && tree->nodes[4].parent == 2);
    assert_string_equal(tree->nodes[1].name, "x");
    assert_near(tree->nodes[1].length, 6.5 / 42);
    swathe_tree_free(tree);
    distances[1] = 1;
    assert_int_equal(swathe_tree_of_matrix(distances, names, 3, &options, &tree, NULL), SWATHE_ERR_FORMAT);
    assert_null(tree);
    swathe_alignment_free(alignment);
}

static void pairs_of_rows_and_columns_come_in_order(void **state) {
    (void)state;
    swathe_alignment *alignment = three_genes();
    swathe_dnds pairs[3];
    assert_int_equal(swathe_dnds_pairs(alignment, &(swathe_dnds_options){.stops_are_nonsynonymous = true}, pairs, NULL),
                     SWATHE_OK);
    assert_near(pairs[0].synonymous.distance, 0.400562);
    assert_near(pairs[1].synonymous.changes, 2.5);
    assert_near(pairs[2].ratio, 0);
    double information[9], corrected[9];
    assert_int_equal(swathe_columns_covariation(alignment, &(swathe_columns_options){.first = 10, .last = 12},
                                                information, corrected, NULL),
                     SWATHE_OK);
    assert_near(information[3], 0.918296);
    assert_near(corrected[1], 0.918296 / 4);
    assert_near(information[2] + information[4], 0);
    swathe_alignment_free(alignment);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(information_has_its_worked_values),
                                       cmocka_unit_test(a_tree_grows_from_distances_in_memory),
                                       cmocka_unit_test(pairs_of_rows_and_columns_come_in_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

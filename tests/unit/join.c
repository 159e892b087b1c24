/* Every join is the one that the definition asks for, as worked out over the whole matrix in doubles. */
#include "phylo/join.h"
#include "base/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST = 70 };

typedef struct {
    double d[2 * MOST][2 * MOST], height[2 * MOST], size[2 * MOST]; /* the size is 0 once joined */
} table;

static void check_join(table *t, size_t made, size_t left, bool neighbours, sw_join join) {
    double u[2 * MOST] = {0}, least = INFINITY;
    for (size_t i = 0; neighbours && left > 2 && i < made; i++)
        for (size_t j = 0; j < made; j++) u[i] += t->size[j] ? t->d[i][j] / (double)(left - 2) : 0;
    for (size_t i = 0; i < made; i++)
        for (size_t j = 0; j < i; j++)
            if (t->size[i] && t->size[j]) least = fmin(least, t->d[i][j] - u[i] - u[j]);
    const size_t a = join.child[0], b = join.child[1];
    assert_true(a != b && a < made && b < made && t->size[a] && t->size[b]);
    assert_true(fabs(t->d[a][b] - u[a] - u[b] - (least)) < 1e-5);
    assert_true(fabs(join.length[0] - ((t->d[a][b] + u[a] - u[b]) / 2 - t->height[a])) < 1e-5);
    assert_true(fabs(join.length[1] - ((t->d[a][b] + u[b] - u[a]) / 2 - t->height[b])) < 1e-5);
    t->size[made] = t->size[a] + t->size[b];
    t->height[made] = neighbours ? 0 : t->d[a][b] / 2;
    for (size_t k = 0; k < made; k++)
        t->d[made][k] = t->d[k][made] = neighbours
                                            ? (t->d[a][k] + t->d[b][k] - t->d[a][b]) / 2
                                            : (t->d[a][k] * t->size[a] + t->d[b][k] * t->size[b]) / t->size[made];
    t->size[a] = t->size[b] = 0;
}

static void joins_follow_the_definition(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        sw_random random = {seed};
        const size_t count = 1 + sw_random_below(&random, MOST);
        const uint32_t levels = seed % 3 ? 1000000 : 3; /* few levels give many ties */
        const bool neighbours = seed % 2;
        table t = {0};
        sw_triangle distances;
        sw_join joins[MOST];
        assert_true(sw_triangle_init(&distances, count));
        for (size_t i = 0; i < count; t.size[i++] = 1)
            for (size_t j = 0; j < i; j++)
                t.d[i][j] = t.d[j][i] = *sw_triangle_at(&distances, i, j) =
                    (float)sw_random_below(&random, levels) / (float)levels;
        assert_int_equal(sw_join_all(&distances, neighbours, NULL, joins, NULL), SWATHE_OK);
        for (size_t k = 0; k + 1 < count; k++) check_join(&t, count + k, count - k, neighbours, joins[k]);
        sw_triangle_free(&distances);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(joins_follow_the_definition)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

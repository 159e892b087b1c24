/* Work that is all in one block, or one step, still reports before its end, and can be stopped there. */
#include "support/fixtures.h"

#include <swathe/align_files.h>
#include <swathe/find.h>
#include <swathe/graph.h>
#include <swathe/search.h>

enum { LENGTH = 200000 };

typedef struct {
    const char *stage;
    double fraction;
} watcher;

static bool stop_in_stage(void *user, const swathe_progress *progress) {
    watcher *w = user;
    w->fraction = progress->fraction;
    return strcmp(progress->stage, w->stage) != 0;
}

/* Records of `length` letters, LENGTH in all. The text lasts until the next call. */
static const char *random_fasta(uint64_t seed, const char *alphabet, size_t length) {
    static char fasta[2 * LENGTH];
    sw_random random = {seed};
    char *end = fasta;
    for (size_t i = 0; i < LENGTH / length; i++, end += length) {
        end += sprintf(end, "\n>s%zu\n", i);
        draw_letters(&random, alphabet, end, length);
    }
    *end = '\0';
    return fasta + 1;
}

static memory_file file_of(const char *text) { return memory_file_of(text, strlen(text)); }

static void assert_stopped_early(swathe_status status, const watcher *w, const swathe_error *err) {
    assert_int_equal(status, SWATHE_ERR_CANCELLED);
    assert_true(w->fraction < 1);
    assert_non_null(strstr(err->message, w->stage));
}

static void one_long_pair(void **state) {
    (void)state;
    const memory_file query = file_of(random_fasta(1, "ACGT", LENGTH)),
                      target = file_of(random_fasta(2, "ACGT", LENGTH));
    swathe_matrix *matrix;
    swathe_error err;
    watcher w = {"aligning", 1};
    assert_ok(swathe_matrix_dna(2, 3, &matrix, &err), err);
    const swathe_align_files_options options = {.align = swathe_align_defaults(matrix),
                                                .output = "/dev/null",
                                                .threads = 1,
                                                .observer = {stop_in_stage, .user = &w}};
    assert_stopped_early(swathe_align_files(query.path, target.path, &options, &err), &w, &err);
    swathe_matrix_free(matrix);
}

static void many_queries_in_one_block(void **state) {
    (void)state;
    const memory_file queries = file_of(random_fasta(1, "ACDEFGHIKLMNPQRSTVWY", 500));
    const memory_file database = file_of(random_fasta(2, "ACDEFGHIKLMNPQRSTVWY", LENGTH));
    swathe_search_options options = swathe_search_defaults();
    swathe_error err;
    watcher w = {"searching", 1};
    options.exhaustive = true, options.threads = 1, options.output = "/dev/null";
    options.observer = (swathe_observer){stop_in_stage, .user = &w};
    assert_stopped_early(swathe_search_files(queries.path, database.path, &options, &err), &w, &err);
}

static void the_matches_of_one_run(void **state) {
    (void)state;
    const memory_file query = file_of(random_fasta(1, "A", LENGTH));
    swathe_index *index = index_of_fasta(random_fasta(1, "A", LENGTH), NULL);
    swathe_error err;
    watcher w = {"searching", 1};
    const swathe_find_options options = {SWATHE_FIND_MEMS, .threads = 1, .observer = {stop_in_stage, .user = &w}};
    assert_stopped_early(swathe_find_files(index, query.path, "/dev/null", &options, &err), &w, &err);
    swathe_index_close(index);
}

static void cleaning_a_dense_graph(void **state) {
    (void)state;
    const memory_file genome = file_of(random_fasta(1, "ACGT", LENGTH));
    swathe_graph *graph;
    watcher w = {"cleaning", 1};
    const swathe_graph_options options = {
        .k = 9, .contigs = true, .threads = 1, .observer = {stop_in_stage, .user = &w}};
    assert_int_equal(swathe_graph_read(&(const char *){genome.path}, 1, &options, &graph, NULL), SWATHE_ERR_CANCELLED);
    assert_null(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_long_pair),
        cmocka_unit_test(many_queries_in_one_block),
        cmocka_unit_test(the_matches_of_one_run),
        cmocka_unit_test(cleaning_a_dense_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

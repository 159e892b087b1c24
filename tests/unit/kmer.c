/* The C API of exact search, suffix trees, graphs and pseudoalignment. The program's tests hold their results to brute
 * force; these cover what only the library offers, and hold suffix sorting to libdivsufsort. */
#include "support/fixtures.h"

#include <swathe/find.h>
#include <swathe/quant.h>
#include <swathe/repeats.h>

#include <divsufsort.h>

enum { LONGEST = 20000 };

static swathe_sequence sequence_of(const char *letters) { return (swathe_sequence){letters, strlen(letters)}; }

/* Few letters and copied stretches make the sorter recurse deeply. */
static void draw_text(sw_random *random, char *text, size_t length) {
    const uint32_t letters = (uint32_t[]){1, 2, 4, 255}[sw_random_below(random, 4)],
                   period = 1 + sw_random_below(random, 40);
    const bool periodic = sw_random_below(random, 2);
    for (size_t i = 0; i < length; i++)
        text[i] = periodic && i >= period && sw_random_below(random, 200)
                      ? text[i - period]
                      : (char)(1 + sw_random_below(random, letters));
}

static void suffixes_equal_divsufsort_and_transforms_come_back(void **state) {
    (void)state;
    static char text[LONGEST + 1], changed[LONGEST];
    static int32_t got[LONGEST + 1], wanted[LONGEST + 1];
    swathe_error err;
    for (uint64_t seed = 0; seed < 400; seed++) {
        sw_random random = {seed};
        const size_t length = seed % 20 ? sw_random_below(&random, 80) : 8191 + seed / 20 % 3 + seed / 60 * 1500;
        const swathe_sentinel sentinel = sw_random_below(&random, 2) ? SWATHE_SENTINEL_FIRST : SWATHE_SENTINEL_LAST;
        draw_text(&random, text, length);
        for (size_t i = 0; i < length; i++) text[i] -= sentinel == SWATHE_SENTINEL_LAST;
        text[length] = sentinel == SWATHE_SENTINEL_FIRST ? '\0' : '\xff';
        assert_int_equal(divsufsort((uint8_t *)text, wanted, (int32_t)length + 1), 0);
        assert_ok(swathe_suffix_array(text, length, sentinel, got, NULL, &err), err);
        assert_memory_equal(got, wanted, (length + 1) * sizeof *got);
        size_t row;
        assert_ok(swathe_bwt(text, length, sentinel, changed, &row, NULL, &err), err);
        assert_int_equal(wanted[row], 0);
        assert_ok(swathe_bwt_invert(changed, length, row, sentinel, changed, NULL, &err), err);
        assert_memory_equal(changed, text, length);
    }
}

/* Long enough for many buckets, and for threads. Copies of copies leave ties for each of the sorter's means. */
static void a_text_of_copies_has_the_right_suffixes_and_prefixes(void **state) {
    (void)state;
    enum { LENGTH = 140000 };
    static char text[LENGTH + 1];
    static int32_t wanted[LENGTH + 1];
    for (uint64_t seed = 0; seed < 4; seed++) {
        sw_random random = {seed};
        draw_letters(&random, seed % 2 ? "ACGT" : "AAAAAAAAAAAC", text, LENGTH);
        for (int copy = 0; copy < 400; copy++) {
            const uint32_t size = sw_random_below(&random, 500),
                           from = sw_random_below(&random, seed < 2 ? 500 : 100000);
            memmove(text + sw_random_below(&random, LENGTH - size), text + from, size);
        }
        swathe_suffix_tree *tree;
        swathe_error err;
        const swathe_suffix_tree_options options = {.threads = 2};
        assert_ok(swathe_suffix_tree_new(&(swathe_sequence){text, LENGTH}, 1, &options, &tree, &err), err);
        const swathe_suffix_arrays arrays = swathe_suffix_tree_arrays(tree);
        assert_int_equal(divsufsort((uint8_t *)text, wanted, LENGTH + 1), 0);
        assert_memory_equal(arrays.suffixes, wanted, sizeof wanted);
        for (int32_t row = 1; row <= LENGTH; row++) {
            const char *own = text + wanted[row], *above = text + wanted[row - 1];
            const int32_t shared = arrays.lcp[row];
            assert_true(memcmp(own, above, (size_t)shared) == 0 && own[shared] != above[shared]);
        }
        swathe_suffix_tree_free(tree);
    }
}

static bool stop_when_counted_down(void *reports_left, const swathe_progress *progress) {
    assert_true(progress->fraction >= 0 && progress->fraction <= 1);
    return --*(int *)reports_left > 0;
}

static void a_long_transform_can_be_stopped(void **state) {
    enum { LENGTH = 1100000, SWEEPS = 4 };
    (void)state;
    static char text[LENGTH];
    for (size_t i = 0; i < LENGTH; i++) text[i] = "BANANAS"[i % 7];
    int left;
    const swathe_observer observer = {stop_when_counted_down, .user = &left};
    size_t row;
    for (int reports = 1; reports <= SWEEPS; reports++) {
        left = reports;
        assert_int_equal(swathe_bwt(text, LENGTH, SWATHE_SENTINEL_FIRST, text, &row, &observer, NULL),
                         SWATHE_ERR_CANCELLED);
    }
    left = 1;
    assert_int_equal(swathe_bwt_invert(text, LENGTH, 1, SWATHE_SENTINEL_FIRST, text, &observer, NULL),
                     SWATHE_ERR_CANCELLED);
}

/* Checks the definition of a suffix tree below a node. */
static void check_node(const swathe_suffix_tree *tree, swathe_suffix_node node) {
    const swathe_suffix_arrays arrays = swathe_suffix_tree_arrays(tree);
    const char *path = arrays.text + arrays.suffixes[node.begin];
    int children = 0, last_letter = 0, next_row = node.begin;
    for (swathe_suffix_node child = {0}; swathe_suffix_tree_next_child(tree, node, &child); children++) {
        const char *own = arrays.text + arrays.suffixes[child.begin];
        const int letter = (uint8_t)own[node.depth];
        assert_int_equal(child.begin, next_row);
        assert_memory_equal(own, path, (size_t)node.depth);
        assert_true(letter ? letter > last_letter && child.depth > node.depth : child.end - child.begin == 1);
        if (children) assert_int_equal(arrays.lcp[child.begin], node.depth);
        last_letter = letter, next_row = child.end;
        check_node(tree, child);
    }
    if (children) assert_true(children > 1 && next_row == node.end && strlen(path) >= (size_t)node.depth);
    else assert_true(node.end - node.begin == 1 && strlen(path) == (size_t)node.depth);
}

static void the_walk_is_a_suffix_tree(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        sw_random random = {seed};
        char text[120];
        swathe_sequence sequences[3];
        const swathe_suffix_tree_options options = {.dna = seed % 3 == 0, .both_strands = seed % 6 == 0};
        if (options.dna) draw_letters(&random, "AAaCGTTuN", text, sizeof text);
        else draw_text(&random, text, sizeof text);
        for (size_t i = 0; i < 3; i++) sequences[i] = (swathe_sequence){text + 20 * i, sw_random_below(&random, 80)};
        swathe_suffix_tree *tree;
        swathe_error err;
        assert_ok(swathe_suffix_tree_new(sequences, 1 + sw_random_below(&random, 3), &options, &tree, &err), err);
        const swathe_suffix_node root = swathe_suffix_tree_root(tree);
        assert_true(!root.begin && !root.depth && root.end == swathe_suffix_tree_arrays(tree).rows);
        check_node(tree, root);
        swathe_suffix_tree_free(tree);
    }
    swathe_suffix_tree *tree;
    assert_int_equal(swathe_suffix_tree_new(&(swathe_sequence){"a\0b", 3}, 1, NULL, &tree, NULL), SWATHE_ERR_FORMAT);
    assert_null(tree);
}

typedef struct {
    size_t calls, most_calls, last_query;
    swathe_occurrence last;
} listener;

static bool hear(void *user, size_t query, const swathe_occurrence *occurrences, uint64_t count) {
    listener *l = user;
    l->last_query = query, l->last = occurrences[count - 1];
    return ++l->calls < l->most_calls;
}

static void patterns_in_memory_are_found_until_cancelled(void **state) {
    (void)state;
    enum { QUERIES = 5000 };
    static swathe_sequence queries[QUERIES];
    swathe_index *index = index_of_fasta(">a\nTTTTTTTT\n>b\nCCGATTACAGG\n", NULL);
    for (size_t i = 0; i < QUERIES; i++) queries[i] = sequence_of(i % 2 ? "tgtaGtc" : "");
    const swathe_find_options options = {.mismatches = 1};
    listener heard = {.most_calls = SIZE_MAX};
    swathe_error err;
    assert_ok(swathe_find(index, queries, QUERIES, &options, hear, &heard, &err), err);
    assert_true(heard.calls == QUERIES / 2 && heard.last_query == QUERIES - 1);
    assert_true(heard.last.contig == 1 && heard.last.begin == 2 && heard.last.reverse && heard.last.mismatches == 1);
    heard = (listener){.most_calls = 3};
    assert_int_equal(swathe_find(index, queries, QUERIES, &options, hear, &heard, &err), SWATHE_ERR_CANCELLED);
    assert_int_equal(heard.calls, 3);
    queries[4500] = sequence_of("AXG");
    assert_int_equal(swathe_find(index, queries, QUERIES, NULL, hear, &heard, &err), SWATHE_ERR_FORMAT);
    assert_string_equal(err.message, "sequence 4501: 'X' is not a nucleotide");
    swathe_index_close(index);
}

static void a_graph_in_memory_can_be_walked(void **state) {
    (void)state;
    const swathe_sequence sequences[] = {sequence_of("AACCTGA"), sequence_of("aacctgc")};
    swathe_graph *graph;
    swathe_error err;
    assert_ok(swathe_graph_build(sequences, 2, &(swathe_graph_options){.k = 5}, &graph, &err), err);
    char letters[8] = "";
    uint32_t next[4];
    assert_int_equal(swathe_graph_size(graph), 3);
    assert_int_equal(swathe_graph_unitig(graph, 0, letters).total_count, 4);
    assert_string_equal(letters, "AACCTG");
    assert_int_equal(swathe_graph_successors(graph, 0, next), 2);
    assert_true(next[0] == 2 && next[1] == 4 && !swathe_graph_successors(graph, 1, next));
    assert_true(swathe_graph_spectrum(graph)[1] == 2 && swathe_graph_spectrum(graph)[2] == 2);
    swathe_graph_free(graph);
    assert_int_equal(swathe_graph_build(sequences, 2, &(swathe_graph_options){.k = 4}, &graph, &err),
                     SWATHE_ERR_ARGUMENT);
    assert_null(graph);
}

static bool note_set(void *sets, size_t fragment, const uint32_t *transcripts, size_t count) {
    ((char *)sets)[fragment] = '0';
    for (size_t i = 0; i < count; i++) ((char *)sets)[fragment] += 1 << transcripts[i];
    return true;
}

static void the_worked_reads_are_pseudoaligned(void **state) {
    (void)state;
    static const char FASTA[] = ">t0\nACGTAC\n>t1\nACGTTC\n";
    const swathe_sequence reads[] = {{"ACGT", 4}, {"CGTA", 4}, {"CGTT", 4}, {"GTACGTT", 7}, {"GGG", 3}, {"", 0}};
    const memory_file file = memory_file_of(FASTA, strlen(FASTA));
    swathe_transcripts *transcripts;
    swathe_error err;
    char singles[7] = "", pairs[4] = "";
    assert_ok(swathe_transcripts_open(file.path, &(swathe_quant_options){.k = 3}, &transcripts, &err), err);
    assert_ok(swathe_pseudoalign(transcripts, reads, 6, false, SWATHE_STRAND_FORWARD, note_set, singles, &err), err);
    assert_ok(swathe_pseudoalign(transcripts, reads, 6, true, SWATHE_UNSTRANDED, note_set, pairs, &err), err);
    assert_string_equal(singles, "312000"); /* a bit for each transcript */
    assert_string_equal(pairs, "100");
    swathe_transcripts_free(transcripts);
    close(file.descriptor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suffixes_equal_divsufsort_and_transforms_come_back),
        cmocka_unit_test(a_text_of_copies_has_the_right_suffixes_and_prefixes),
        cmocka_unit_test(a_long_transform_can_be_stopped),
        cmocka_unit_test(the_walk_is_a_suffix_tree),
        cmocka_unit_test(patterns_in_memory_are_found_until_cancelled),
        cmocka_unit_test(a_graph_in_memory_can_be_walked),
        cmocka_unit_test(the_worked_reads_are_pseudoaligned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The mapper through its public API, against an exhaustive search of a repetitive genome. */
#include "base/array.h"
#include "support/fixtures.h"

#include <parasail.h>
#include <swathe/map.h>

enum { GENOME = 24000, CONTIG = 6000, READS = 500, LONGEST = 160 };

static char genome[GENOME + 1], letters[READS][LONGEST], qualities[READS][LONGEST], names[READS][8];
static swathe_read reads[READS];
static swathe_index *shared_index;

/* Families of diverged copies and tandem repeats, between unique stretches. */
static int set_up(void **state) {
    (void)state;
    sw_random random = {1};
    draw_letters(&random, "ACGT", genome, GENOME);
    for (size_t at = 1200; at + 400 < GENOME; at += 600) {
        const size_t from =
            sw_random_below(&random, 4) ? sw_random_below(&random, 3) * 400 : at - 1 - sw_random_below(&random, 40);
        for (size_t i = 0; i < 300; i++)
            if (sw_random_below(&random, 50)) genome[at + i] = genome[from + i];
    }
    sw_text fasta = {0};
    for (int at = 0; at < GENOME; at += CONTIG)
        assert_true(sw_appendf(&fasta, ">c%d\n%.*s\n", at, CONTIG, genome + at));
    shared_index = index_of_fasta(fasta.at, NULL);
    free(fasta.at);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    swathe_index_close(shared_index);
    return 0;
}

/* Up to two mismatches, and in every third read a small gap. Neighbours make a pair of about 300 bases. */
static void draw_reads(sw_random *random, bool paired) {
    for (size_t i = 0, start = 0; i < READS; i++) {
        const uint32_t length = 80 + sw_random_below(random, LONGEST - 80),
                       gap_at = i % 3 ? length : 25 + sw_random_below(random, length - 50);
        if (i % 2 == 0)
            start = sw_random_below(random, GENOME / CONTIG) * CONTIG + sw_random_below(random, CONTIG - 400);
        for (size_t j = 0, at = start + i % 2 * 180; j < length; j++, at++) {
            if (j == gap_at) at += sw_random_below(random, 7) - (size_t)3;
            letters[i][i % 2 ? length - 1 - j : j] = i % 2 ? complement_of(genome[at]) : genome[at];
        }
        for (uint32_t errors = sw_random_below(random, 3); errors; errors--)
            draw_letters(random, "ACGT", letters[i] + sw_random_below(random, length), 1);
        memset(qualities[i], 'I', length);
        reads[i] = (swathe_read){names[i],     letters[i],
                                 qualities[i], (uint32_t)snprintf(names[i], sizeof *names, "r%zu", i / 2),
                                 length,       paired && i % 2 == 0};
    }
}

static int best_local_score(const swathe_read *read, const parasail_matrix_t *matrix) {
    char other[LONGEST];
    int best = 0;
    for (uint32_t i = 0; i < read->length; i++) other[i] = complement_of(read->letters[read->length - 1 - i]);
    for (int strand = 0; strand < 2; strand++) {
        for (int at = 0; at < GENOME; at += CONTIG) {
            parasail_result_t *result = parasail_sw_scan_16(strand ? other : read->letters, (int)read->length,
                                                            genome + at, CONTIG, 7, 1, matrix);
            best = SW_MAX(best, parasail_result_get_score(result));
            parasail_result_free(result);
        }
    }
    return best;
}

static void the_best_place_is_found(void **state) {
    (void)state;
    parasail_matrix_t *matrix = parasail_matrix_create("ACGT", 1, -4);
    swathe_mapper *mapper;
    swathe_error err;
    const swathe_mapping *mappings;
    int best = 0;
    draw_reads(&(sw_random){2}, false);
    assert_ok(swathe_mapper_new(shared_index, NULL, &mapper, &err), err);
    assert_ok(swathe_mapper_map(mapper, reads, READS, &mappings, &err), err);
    for (size_t i = 0; i < READS; i++) {
        assert_int_equal(mappings[i].piece_count, 1);
        const int wanted = best_local_score(reads + i, matrix), got = mappings[i].pieces->score;
        /* Places are chosen by likelihood over the whole read, which can differ from the local score by a mismatch. */
        assert_in_range(got, wanted - 5, wanted);
        best += got == wanted;
    }
    assert_in_range(best, READS * 98 / 100, READS);
    swathe_mapper_free(mapper);
    parasail_matrix_free(matrix);
}

static void a_mapping_does_not_depend_on_its_company(void **state) {
    (void)state;
    swathe_mapper *together, *alone;
    swathe_error err;
    const swathe_mapping *all, *pair;
    int proper = 0;
    draw_reads(&(sw_random){3}, true);
    assert_ok(swathe_mapper_new(shared_index, NULL, &together, &err), err);
    assert_ok(swathe_mapper_learn(together, reads, READS, &err), err);
    assert_ok(swathe_mapper_copy(together, &alone, &err), err);
    assert_ok(swathe_mapper_map(together, reads, READS, &all, &err), err);
    for (size_t i = 0; i < READS; i++) {
        assert_ok(swathe_mapper_map(alone, reads + i / 2 * 2, 2, &pair, &err), err);
        const swathe_placement *wanted = all[i].pieces, *got = pair[i % 2].pieces;
        assert_true(got->contig == wanted->contig && got->begin == wanted->begin && got->mapq == wanted->mapq &&
                    got->runner_up == wanted->runner_up);
        assert_string_equal(got->md, wanted->md);
        proper += all[i].proper;
    }
    assert_int_equal(proper, READS);
    swathe_mapper_free(together);
    swathe_mapper_free(alone);
}

static void bad_reads_and_options_are_named(void **state) {
    (void)state;
    swathe_mapper *mapper;
    swathe_error err;
    const swathe_mapping *mappings;
    swathe_map_options options = swathe_map_defaults();
    options.gap_extend[1] = 0;
    assert_int_equal(swathe_mapper_new(shared_index, &options, &mapper, &err), SWATHE_ERR_ARGUMENT);
    assert_true(!mapper && strstr(err.message, "-E 0"));
    assert_ok(swathe_mapper_new(shared_index, NULL, &mapper, &err), err);
    const swathe_read bad[] = {{"a", genome, NULL, 1, 50, false},
                               {"b", "AC!T", NULL, 1, 4, false},
                               {"c", "ACGT", "II I", 1, 4, false},
                               {"d", "ACGT", NULL, 1, 4, true}};
    assert_int_equal(swathe_mapper_map(mapper, bad, 2, &mappings, &err), SWATHE_ERR_FORMAT);
    assert_string_equal(err.message, "read 2 (b): '!' is not a nucleotide");
    assert_int_equal(swathe_mapper_map(mapper, bad + 2, 1, &mappings, &err), SWATHE_ERR_FORMAT);
    assert_int_equal(swathe_mapper_map(mapper, bad + 3, 1, &mappings, NULL), SWATHE_ERR_ARGUMENT);
    assert_ok(swathe_mapper_map(mapper, bad, 1, &mappings, &err), err);
    assert_string_equal(mappings->pieces->md, "50");
    swathe_mapper_free(mapper);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_best_place_is_found),
                                       cmocka_unit_test(a_mapping_does_not_depend_on_its_company),
                                       cmocka_unit_test(bad_reads_and_options_are_named)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

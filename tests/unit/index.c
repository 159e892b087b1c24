/* The index against libdivsufsort and brute-force search. */
#include "index/index.h"
#include "base/array.h"
#include "base/machine.h"
#include "support/fixtures.h"

#include <divsufsort.h>

typedef struct {
    swathe_index *index;
    char *text; /* both strands */
    size_t length;
} subject;

/* Random stretches, tandem arrays, homopolymers and exact or mutated copies of what came before. */
static void draw_genome(sw_random *random, char *letters, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t count = 1 + sw_random_below(random, sw_random_below(random, 3) ? 300 : (uint32_t)length);
        count = SW_MIN(count, length - at);
        uint32_t kind = at ? sw_random_below(random, 5) : 0;
        size_t back = 1 + sw_random_below(random, (uint32_t)SW_MIN(at, kind == 1 ? 3 : kind == 2 ? 400 : at));
        if (kind == 0) draw_letters(random, sw_random_below(random, 4) ? "ACGT" : "AT", letters + at, count);
        for (size_t i = at; kind && i < at + count; i++)
            letters[i] = kind == 4 && !sw_random_below(random, 200) ? 'C' : letters[i - back];
        at += count;
    }
}

static subject draw_subject(sw_random *random, size_t bases, const swathe_index_options *options) {
    subject s = {.text = calloc(2 * bases + 1, 1), .length = 2 * bases};
    char *fasta;
    draw_genome(random, s.text, bases);
    assert_true(asprintf(&fasta, ">c\n%s\n", s.text) > 0);
    s.index = index_of_fasta(fasta, options);
    free(fasta);
    for (size_t i = 0; i < bases; i++) s.text[s.length - 1 - i] = complement_of(s.text[i]);
    return s;
}

static void release(subject s) {
    swathe_index_close(s.index);
    free(s.text);
}

static void check_suffix_array(subject s, swathe_tier tier) {
    saidx_t *wanted = malloc(s.length * sizeof *wanted);
    uint64_t *rows = malloc((s.length + 1) * sizeof *rows);
    assert_int_equal(divsufsort((const sauchar_t *)s.text, wanted, (saidx_t)s.length), 0);
    for (size_t row = 0; row <= s.length; row++) rows[row] = row;
    sw_fm_kernels_for(tier)->locate(&s.index->fm, rows, s.length + 1);
    assert_int_equal(rows[0], s.length);
    for (size_t i = 0; i < s.length; i++)
        if (rows[i + 1] != (uint64_t)wanted[i])
            fail_msg("row %zu of %zu on %s", i + 1, s.length, swathe_tier_name(tier));
    free(wanted);
    free(rows);
}

static void suffix_array_equals_divsufsort(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        sw_random random = {seed};
        size_t bases = seed <= 70 ? seed : 1 + sw_random_below(&random, seed % 10 ? 5000 : 150000);
        swathe_index_options options = {.threads = 1 + (int)(seed % 3), .sample = 1 << seed % 5};
        subject s = draw_subject(&random, bases, &options);
        swathe_tier tier = SWATHE_TIER_SCALAR + seed % (SWATHE_TIER_COUNT - 1);
        check_suffix_array(s, swathe_tier_available(tier) ? tier : SWATHE_TIER_SCALAR);
        release(s);
    }
}

static void several_passes_give_the_same_array(void **state) {
    (void)state;
    subject s = draw_subject(&(sw_random){7}, 2500000, &(swathe_index_options){.threads = 2, .sample = 2});
    check_suffix_array(s, SWATHE_TIER_SCALAR);
    release(s);
}

static size_t occurrences(subject s, const char *pattern, size_t length) {
    size_t count = 0;
    for (const char *at = s.text; (at = memmem(at, s.length - (size_t)(at - s.text), pattern, length)); at++) count++;
    return count;
}

static void searches_count_as_brute_force(void **state) {
    (void)state;
    const sw_fm_kernels *kernels = sw_fm_kernels_for(SWATHE_TIER_SCALAR);
    for (uint64_t seed = 1; seed <= 10; seed++) {
        sw_random random = {seed};
        subject s = draw_subject(&random, 4000, NULL);
        for (int round = 0; round < 100; round++) {
            char pattern[64];
            uint8_t packed[32] = {0};
            uint32_t length = 1 + sw_random_below(&random, sizeof pattern);
            memcpy(pattern, s.text + sw_random_below(&random, (uint32_t)s.length - length), length);
            if (round % 2) draw_letters(&random, "ACGT", pattern + sw_random_below(&random, length), 1);
            for (uint32_t i = 0; i < length; i++)
                packed[i / 4] |= (uint8_t)((pattern[i] >> 1 ^ pattern[i] >> 2) % 4 << i % 4 * 2);
            sw_fm_search search = {packed, 0, s.index->fm.rows, .enough = length, .limit = length}, tabled = search;
            kernels->extend(&s.index->fm, &search, 1, 0);
            assert_int_equal(search.absent, occurrences(s, pattern, length) == 0);
            assert_int_equal(search.high - search.low, search.end ? occurrences(s, pattern, search.end) : s.length + 1);
            if (search.absent) assert_int_equal(occurrences(s, pattern, search.end + 1), 0);
            if (search.absent || length < s.index->fm.k) continue;
            kernels->start(&s.index->fm, &tabled, 1);
            kernels->extend(&s.index->fm, &tabled, 1, 0);
            assert_int_equal(tabled.high, search.high);
            assert_in_range(search.low - tabled.low, 0, s.index->fm.k - 1); /* the suffixes shorter than k */
        }
        release(s);
    }
}

static void phrases_are_unique(void **state) {
    (void)state;
    size_t phrases = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        subject s = draw_subject(&(sw_random){seed}, 9000, NULL);
        for (size_t begin = 0, end = 1; end <= s.length / 2; end++) {
            if (!(s.index->reference.phrase_ends[end / 8] >> end % 8 & 1)) continue;
            assert_int_equal(occurrences(s, s.text + begin, end - begin), 1);
            begin = end;
            phrases++;
        }
        release(s);
    }
    assert_true(phrases > 500);
}

static void letters_and_coordinates_are_kept(void **state) {
    (void)state;
    enum { CONTIGS = 300, LONGEST = 400 };
    static char letters[CONTIGS][LONGEST + 1];
    sw_random random = {3};
    sw_text fasta = {0};
    size_t wanted_bases = 0;
    for (int c = 0; c < CONTIGS; c++) {
        size_t length = 1 + sw_random_below(&random, LONGEST), run = sw_random_below(&random, (uint32_t)length + 1);
        draw_letters(&random, "ACGTACGTACGTACGTACGTNR", letters[c], length);
        if (c % 3 == 0) memset(letters[c] + sw_random_below(&random, (uint32_t)(length - run) + 1), 'N', run);
        for (const char *at = letters[c]; *at; at += run) {
            run = SW_MAX(strspn(at, "NR"), 1);
            wanted_bases += run < SW_LONG_AMBIGUOUS_RUN ? run : 0;
        }
        assert_true(sw_appendf(&fasta, ">c%d note\n%s\n", c, letters[c]));
    }
    swathe_index *index = index_of_fasta(fasta.at, NULL);
    assert_int_equal(index->reference.length, wanted_bases);
    for (uint64_t position = 0; position < wanted_bases; position++) {
        const sw_segment *segment = sw_segment_at(&index->reference, position);
        assert_in_range(position, segment[0].begin, segment[1].begin - 1);
        assert_int_equal(sw_letter_at(&index->reference, position),
                         letters[segment->contig][segment->offset + position - segment->begin]);
    }
    assert_string_equal(swathe_index_contig(index, CONTIGS - 1).name, "c299");
    assert_int_equal(swathe_index_contig(index, 7).length, strlen(letters[7]));
    swathe_index_close(index);
    free(fasta.at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suffix_array_equals_divsufsort),   cmocka_unit_test(several_passes_give_the_same_array),
        cmocka_unit_test(searches_count_as_brute_force),    cmocka_unit_test(phrases_are_unique),
        cmocka_unit_test(letters_and_coordinates_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

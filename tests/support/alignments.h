/* What the tests of pairwise alignment share: making aligners, and judging a CIGAR by its letters alone. */
#ifndef TESTS_SUPPORT_ALIGNMENTS_H
#define TESTS_SUPPORT_ALIGNMENTS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <swathe/align.h>

#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, SWATHE_OK)

static inline swathe_sequence text(const char *letters) { return (swathe_sequence){letters, strlen(letters)}; }

static inline swathe_aligner *aligner_with(swathe_align_options options) {
    swathe_aligner *aligner;
    assert_ok(swathe_aligner_create(&options, &aligner, NULL));
    return aligner;
}

static inline swathe_matrix *named(const char *name) {
    swathe_matrix *matrix;
    assert_ok(swathe_matrix_load(name, &matrix, NULL));
    return matrix;
}

static inline swathe_matrix *dna(int match, int mismatch) {
    swathe_matrix *matrix;
    assert_ok(swathe_matrix_dna(match, mismatch, &matrix, NULL));
    return matrix;
}

static inline int32_t gap_cost(const swathe_gaps *gaps, int32_t length) {
    if (gaps->table) return gaps->table[length - 1];
    int32_t first = gaps->open + length * gaps->extend, second = gaps->open2 + length * gaps->extend2;
    return gaps->two_piece && second < first ? second : first;
}

static inline unsigned free_ends_of(const swathe_align_options *options) {
    if (options->mode == SWATHE_MODE_FIT) return SWATHE_FREE_TARGET_START | SWATHE_FREE_TARGET_END;
    return options->mode == SWATHE_MODE_OVERLAP ? 15 : options->free_ends;
}

/* The CIGAR spans the stated letters, starts and ends where the mode allows, and earns the stated score. */
static inline void assert_rescores(const swathe_align_options *options, swathe_sequence query, swathe_sequence target,
                                   const swathe_pairing *a) {
    uint32_t row = a->query_begin, column = a->target_begin;
    int32_t total = 0, score = 0;
    for (uint32_t i = 0; i < a->cigar_length; i++) {
        uint32_t length = swathe_cigar_length(a->cigar[i]);
        char kind = swathe_cigar_letter(a->cigar[i]);
        assert_true(length && (!i || kind != swathe_cigar_letter(a->cigar[i - 1])));
        if (kind != 'M') total -= gap_cost(&options->gaps, (int32_t)length), *(kind == 'I' ? &row : &column) += length;
        for (; kind == 'M' && length; length--, total += score)
            assert_true(swathe_matrix_score(options->matrix, query.letters[row++], target.letters[column++], &score));
    }
    assert_int_equal(total, a->score);
    assert_true(row == a->query_end && column == a->target_end && row <= query.length && column <= target.length);
    if (options->mode == SWATHE_MODE_LOCAL) return;
    const unsigned free = free_ends_of(options);
    assert_true(!a->query_begin || (free & SWATHE_FREE_QUERY_START && !a->target_begin));
    assert_true(!a->target_begin || free & SWATHE_FREE_TARGET_START);
    if (options->mode == SWATHE_MODE_EXTEND) return;
    assert_true(row == query.length || (free & SWATHE_FREE_QUERY_END && column == target.length));
    assert_true(column == target.length || free & SWATHE_FREE_TARGET_END);
}

#endif

#include "kmer/suffix/tree.h"

#include "base/machine.h"
#include "io/letters.h"
#include "kmer/suffix/induce.h"

#include <stdlib.h>

enum { BYTES_PER_LETTER = 14 };

static const char COMPLEMENTS[256] = {['A'] = 'T', ['C'] = 'G', ['G'] = 'C', ['T'] = 'A'};

static swathe_status copy_letters(swathe_sequence from, bool dna, char *to, swathe_error *reason) {
    for (size_t i = 0; i < from.length; i++) {
        const char letter = dna ? SW_READ_LETTERS[(uint8_t)from.letters[i]] : from.letters[i];
        if (!letter) return sw_fail_byte(from.letters[i], dna ? "a nucleotide" : "allowed in a sequence", reason);
        to[i] = dna && !COMPLEMENTS[(uint8_t)letter] ? '\0' : letter;
    }
    return SWATHE_OK;
}

static swathe_status join(swathe_suffix_tree *tree, const swathe_sequence *sequences, bool dna, size_t *bad,
                          swathe_error *reason) {
    for (size_t i = 0; i < tree->strand_count; i++) {
        const size_t number = i < tree->sequence_count ? i : i - tree->sequence_count + tree->reference_count;
        const size_t length = sequences[number].length;
        char *to = tree->text + tree->starts[i];
        tree->starts[i + 1] = tree->starts[i] + (int32_t)length + 1;
        if (i != number) {
            const char *from = tree->text + tree->starts[number];
            for (size_t at = 0; at < length; at++) to[at] = COMPLEMENTS[(uint8_t)from[length - 1 - at]];
        } else if (copy_letters(sequences[i], dna, to, reason) != SWATHE_OK) {
            *bad = i;
            return SWATHE_ERR_FORMAT;
        }
    }
    return SWATHE_OK;
}

static swathe_status build(swathe_suffix_tree *tree, const swathe_sequence *sequences,
                           const swathe_suffix_tree_options *options, size_t *bad, swathe_error *reason) {
    uint64_t rows = 0;
    for (size_t i = 0; i < tree->sequence_count; i++)
        rows += (sequences[i].length + 1) << (options->both_strands && i >= tree->reference_count);
    swathe_status status = sw_check_text_size(rows, BYTES_PER_LETTER, reason);
    if (status != SWATHE_OK) return status;
    tree->rows = (int32_t)rows;
    char *text = sw_pages_take(rows);
    tree->text = text ? text + 1 : NULL;
    tree->suffixes = sw_pages_take(sw_row_bytes(tree));
    tree->lcp = sw_pages_take(sw_row_bytes(tree));
    tree->starts = calloc(tree->strand_count + 1, sizeof *tree->starts);
    if (!text || !tree->suffixes || !tree->lcp || !tree->starts) return sw_fail_memory(reason);
    status = join(tree, sequences, options->dna, bad, reason);
    if (status != SWATHE_OK) return status;
    status = sw_sort_suffixes((uint8_t *)tree->text, tree->rows, tree->suffixes, &options->observer, reason);
    return status == SWATHE_OK ? sw_measure_prefixes(tree, options, reason) : status;
}

swathe_status sw_suffix_tree_build(const swathe_sequence *sequences, size_t count,
                                   const swathe_suffix_tree_options *options, swathe_suffix_tree **out, size_t *bad,
                                   swathe_error *reason) {
    *out = NULL;
    if (!count || options->reference_count > count) return sw_fail(reason, SWATHE_ERR_ARGUMENT, "too few sequences");
    if (options->both_strands && !options->dna)
        return sw_fail(reason, SWATHE_ERR_ARGUMENT, "only DNA has two strands, and this is taken as text");
    swathe_suffix_tree *tree = calloc(1, sizeof *tree);
    if (!tree) return sw_fail_memory(reason);
    tree->sequence_count = count, tree->reference_count = options->reference_count;
    tree->strand_count = options->both_strands ? 2 * count - tree->reference_count : count;
    const swathe_status status = build(tree, sequences, options, bad, reason);
    if (status == SWATHE_OK) *out = tree;
    else swathe_suffix_tree_free(tree);
    return status;
}

swathe_status swathe_suffix_tree_new(const swathe_sequence *sequences, size_t count,
                                     const swathe_suffix_tree_options *options, swathe_suffix_tree **out,
                                     swathe_error *err) {
    static const swathe_suffix_tree_options DEFAULTS;
    swathe_error reason;
    size_t bad = SIZE_MAX;
    const swathe_status status =
        sw_suffix_tree_build(sequences, count, options ? options : &DEFAULTS, out, &bad, &reason);
    if (bad != SIZE_MAX) return sw_fail(err, status, "sequence %zu: %s", bad + 1, reason.message);
    if (status != SWATHE_OK) return sw_fail(err, status, "%s", reason.message);
    if (sw_suffix_tree_link(*out)) return SWATHE_OK;
    swathe_suffix_tree_free(*out);
    *out = NULL;
    return sw_fail_memory(err);
}

void swathe_suffix_tree_free(swathe_suffix_tree *tree) {
    if (!tree) return;
    if (tree->text) sw_pages_free(tree->text - 1, (size_t)tree->rows);
    sw_pages_free(tree->suffixes, sw_row_bytes(tree));
    sw_pages_free(tree->lcp, sw_row_bytes(tree));
    sw_pages_free(tree->splits, sw_row_bytes(tree));
    free(tree->starts);
    free(tree->stops.at);
    free(tree);
}

swathe_suffix_arrays swathe_suffix_tree_arrays(const swathe_suffix_tree *tree) {
    return (swathe_suffix_arrays){tree->text, tree->suffixes, tree->lcp, tree->rows};
}

swathe_suffix_place sw_suffix_place(const swathe_suffix_tree *tree, int32_t offset, int32_t length) {
    const size_t strand = sw_count_up_to(tree->starts, tree->strand_count, offset) - 1;
    if (strand < tree->sequence_count) return (swathe_suffix_place){strand, offset - tree->starts[strand], false};
    return (swathe_suffix_place){strand - tree->sequence_count + tree->reference_count,
                                 tree->starts[strand + 1] - 1 - offset - length, true};
}

swathe_suffix_place swathe_suffix_tree_place(const swathe_suffix_tree *tree, int32_t row, int32_t length) {
    return sw_suffix_place(tree, tree->suffixes[row], length);
}

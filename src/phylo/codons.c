#include "phylo/codons.h"

#include "base/error.h"
#include "score/alphabet.h"
#include "score/genetic.h"

#include <stdlib.h>

static int with_base_of(int codon, int other, int position) {
    const int mask = 3 << 2 * position;
    return (codon & ~mask) | (other & mask);
}

static void add_neighbours(const char *code, int codon, bool count_stops, sw_codon_pair *pair) {
    for (int position = 0; position < 3; position++) {
        for (int change = 1; change < SW_BASES; change++) {
            const char acid = code[codon ^ change << 2 * position];
            pair->silent_neighbours += acid == code[codon], pair->neighbours += count_stops || acid != '*';
        }
    }
}

/* Averages over the orders of the changes. False if there is none, because all meet a stop that must be avoided. */
static bool set_changes(const char *code, int from, int to, bool avoid_stops, sw_codon_pair *pair) {
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    int paths = 0, silent = 0, others = 0;
    for (size_t k = 0; k < SW_COUNT_OF(orders); k++) {
        int steps[2] = {0}; /* others, silent */
        bool stopped = false;
        for (int i = 0, codon = from; i < 3; i++) {
            const int next = with_base_of(codon, to, orders[k][i]);
            steps[code[next] == code[codon]] += next != codon;
            stopped |= code[codon = next] == '*';
        }
        if (!stopped || !avoid_stops) paths++, others += steps[0], silent += steps[1];
    }
    if (!paths) return false;
    pair->silent_parts = (uint8_t)(silent * SW_CHANGE_PARTS / paths);
    pair->other_parts = (uint8_t)(others * SW_CHANGE_PARTS / paths);
    return true;
}

static void fill_pairs(sw_codons *codons, const char *code, bool count_stops) {
    for (int a = 0; a < SW_CODONS; a++) {
        for (int b = 0; b < SW_CODONS; b++) {
            sw_codon_pair *pair = &codons->pairs[a][b];
            add_neighbours(code, a, count_stops, pair), add_neighbours(code, b, count_stops, pair);
            if (!set_changes(code, a, b, true, pair)) set_changes(code, a, b, false, pair);
        }
    }
}

static swathe_status read_row(const swathe_row *row, size_t length, const char *code, uint8_t *to, swathe_error *err) {
    const char *stop = NULL;
    for (const char *at = row->letters; at < row->letters + 3 * length; at += 3, to++) {
        int gaps = 0, codon = 0;
        bool plain = true;
        for (int i = 0; i < 3; i++) {
            const int base = sw_standard_code(sw_alphabet_of(true), at[i]);
            gaps += swathe_is_gap(at[i]), plain &= base >= 0, codon = SW_BASES * codon + base;
        }
        if (gaps % 3)
            return sw_fail(err, SWATHE_ERR_FORMAT,
                           "sequence %.200s: a gap breaks the reading frame in codon %.3s, at column %td", row->name,
                           at, at - row->letters + 1);
        if (stop && !gaps)
            return sw_fail(err, SWATHE_ERR_FORMAT,
                           "sequence %.200s: stop codon %.3s at column %td is not its last; check the reading frame "
                           "and the genetic code",
                           row->name, stop, stop - row->letters + 1);
        if (plain && code[codon] == '*') stop = at;
        *to = plain && !stop ? (uint8_t)codon : SW_NO_CODON;
    }
    return SWATHE_OK;
}

static void drop_incomplete(sw_codons *codons, size_t rows) {
    uint8_t *first = codons->rows, *end = first + rows * codons->length;
    for (const uint8_t *row = first; row < end; row += codons->length)
        for (size_t i = 0; i < codons->length; i++)
            if (row[i] == SW_NO_CODON) first[i] = SW_NO_CODON;
    for (uint8_t *row = first; row < end; row += codons->length)
        for (size_t i = 0; i < codons->length; i++)
            if (first[i] == SW_NO_CODON) row[i] = SW_NO_CODON;
}

swathe_status sw_codons_read(const swathe_alignment *alignment, const swathe_dnds_options *options, sw_codons **out,
                             swathe_error *err) {
    char code[SW_CODONS];
    const size_t length = alignment->columns / 3;
    *out = NULL;
    swathe_status status = sw_genetic_code(options->genetic_code ? options->genetic_code : 1, code, err);
    if (status != SWATHE_OK) return status;
    if (!alignment->nucleotide) return sw_fail(err, SWATHE_ERR_FORMAT, "this looks like protein, but DNA is needed");
    if (alignment->count < 2) return sw_fail(err, SWATHE_ERR_FORMAT, "there is only one sequence, so no pair");
    sw_codons *codons = *out = calloc(1, sizeof *codons + alignment->count * length);
    if (!codons) return sw_fail_memory(err);
    codons->length = length;
    fill_pairs(codons, code, options->stops_are_nonsynonymous);
    for (size_t r = 0; status == SWATHE_OK && r < alignment->count; r++)
        status = read_row(&alignment->rows[r], length, code, codons->rows + r * length, err);
    if (options->complete_deletion) drop_incomplete(codons, alignment->count);
    if (status == SWATHE_OK && alignment->columns % 3)
        return sw_fail(err, SWATHE_ERR_FORMAT,
                       "sequence %.200s: its %zu columns break the reading frame, as they are "
                       "no multiple of 3",
                       alignment->rows[0].name, alignment->columns);
    return status;
}

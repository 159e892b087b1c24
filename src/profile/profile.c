#include "profile/profile.h"

#include <stdlib.h>

void sw_count_letters(const sw_aligned_rows *aligned, const double *weights, sw_column *counts) {
    memset(counts, 0, aligned->columns * sizeof *counts);
    for (size_t r = 0; r < aligned->row_count; r++) {
        const sw_aligned_row row = aligned->rows[r];
        for (uint32_t column = row.begin; column < row.end; column++) {
            const uint8_t code = row.codes[column - row.begin];
            if (code < aligned->letters) counts[column][code] += weights ? weights[r] : 1;
        }
    }
}

int sw_distinct_letters(const sw_column counts, int letters) {
    int distinct = 0;
    for (int a = 0; a < letters; a++) distinct += counts[a] > 0;
    return distinct;
}

void sw_weigh_rows(const sw_aligned_rows *aligned, const sw_column *counts, double *weights) {
    double total = 0;
    for (size_t r = 0; r < aligned->row_count; r++) {
        const sw_aligned_row row = aligned->rows[r];
        double sum = 0, letters = 0;
        for (uint32_t column = row.begin; column < row.end; column++) {
            const uint8_t code = row.codes[column - row.begin];
            if (code >= aligned->letters) continue;
            sum += 1 / (sw_distinct_letters(counts[column], aligned->letters) * counts[column][code]);
            letters++;
        }
        total += weights[r] = letters ? sum / letters : 0;
    }
    for (size_t r = 0; total && r < aligned->row_count; r++) weights[r] /= total;
}

bool sw_weigh_table(const uint8_t *codes, size_t row_count, size_t columns, int letters, double *weights) {
    sw_aligned_row *rows = malloc(row_count * sizeof *rows);
    sw_column *counts = malloc((columns + 1) * sizeof *counts);
    const bool fits = rows && counts;
    for (size_t r = 0; fits && r < row_count; r++)
        rows[r] = (sw_aligned_row){codes + r * columns, 0, (uint32_t)columns};
    const sw_aligned_rows aligned = {rows, row_count, columns, letters};
    if (fits) sw_count_letters(&aligned, NULL, counts), sw_weigh_rows(&aligned, (const sw_column *)counts, weights);
    free(rows), free(counts);
    return fits;
}

sw_substitutions sw_substitutions_of(const swathe_matrix *matrix, double lambda) {
    sw_substitutions s = {.letters = sw_standard_count(matrix)};
    for (int a = 0; a < s.letters; a++) {
        double total = 0;
        for (int b = 0; b < s.letters; b++) total += s.given[a][b] = sw_target_frequency(matrix, lambda, a, b);
        for (int b = 0; b < s.letters; b++) s.given[a][b] /= total;
    }
    return s;
}

bool sw_add_pseudocounts(const sw_substitutions *s, double observations, double pseudocounts, sw_column column) {
    sw_column expected = {0};
    double total = 0;
    for (int a = 0; a < s->letters; a++) {
        total += column[a];
        for (int b = 0; b < s->letters; b++) expected[b] += column[a] * s->given[a][b];
    }
    for (int a = 0; total && a < s->letters; a++)
        column[a] = (observations * column[a] + pseudocounts * expected[a]) / ((observations + pseudocounts) * total);
    return total > 0;
}

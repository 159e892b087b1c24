/* Statistics of gapped alignment, as NCBI BLAST 2.12 reports them (Altschul and Gish 1996; Altschul, Bundschuh, Olsen
 * and Hwa 2001). BLAST's BLOSUM80 has another scale than the distributed one, and is left out. */
#include "base/array.h"
#include "score/statistics.h"

typedef struct {
    int open, extend;
    double lambda, k, entropy, columns_per_point; /* the last is 0 where none is published */
} entry;

/* clang-format off */
static const struct { const char *matrix; entry values; } PROTEIN[] = {
    {"BLOSUM45", {13, 3, 0.207, 0.049, 0.14, 1.5}}, {"BLOSUM45", {12, 3, 0.199, 0.039, 0.11, 1.8}},
    {"BLOSUM45", {11, 3, 0.19, 0.031, 0.095, 2}}, {"BLOSUM45", {10, 3, 0.179, 0.023, 0.075, 2.4}},
    {"BLOSUM45", {16, 2, 0.21, 0.051, 0.14, 1.5}}, {"BLOSUM45", {15, 2, 0.203, 0.041, 0.12, 1.7}},
    {"BLOSUM45", {14, 2, 0.195, 0.032, 0.1, 1.9}}, {"BLOSUM45", {13, 2, 0.185, 0.024, 0.084, 2.2}},
    {"BLOSUM45", {12, 2, 0.171, 0.016, 0.061, 2.8}}, {"BLOSUM45", {19, 1, 0.205, 0.04, 0.11, 1.9}},
    {"BLOSUM45", {18, 1, 0.198, 0.032, 0.1, 2}}, {"BLOSUM45", {17, 1, 0.189, 0.024, 0.079, 2.4}},
    {"BLOSUM45", {16, 1, 0.176, 0.016, 0.063, 2.8}}, {"BLOSUM50", {13, 3, 0.212, 0.063, 0.19, 1.1}},
    {"BLOSUM50", {12, 3, 0.206, 0.055, 0.17, 1.2}}, {"BLOSUM50", {11, 3, 0.197, 0.042, 0.14, 1.4}},
    {"BLOSUM50", {10, 3, 0.186, 0.031, 0.11, 1.7}}, {"BLOSUM50", {9, 3, 0.172, 0.022, 0.082, 2.1}},
    {"BLOSUM50", {16, 2, 0.215, 0.066, 0.2, 1.05}}, {"BLOSUM50", {15, 2, 0.21, 0.058, 0.17, 1.2}},
    {"BLOSUM50", {14, 2, 0.202, 0.045, 0.14, 1.4}}, {"BLOSUM50", {13, 2, 0.193, 0.035, 0.12, 1.6}},
    {"BLOSUM50", {12, 2, 0.181, 0.025, 0.095, 1.9}}, {"BLOSUM50", {19, 1, 0.212, 0.057, 0.18, 1.2}},
    {"BLOSUM50", {18, 1, 0.207, 0.05, 0.15, 1.4}}, {"BLOSUM50", {17, 1, 0.198, 0.037, 0.12, 1.6}},
    {"BLOSUM50", {16, 1, 0.186, 0.025, 0.1, 1.9}}, {"BLOSUM50", {15, 1, 0.171, 0.015, 0.063, 2.7}},
    {"BLOSUM62", {11, 2, 0.297, 0.082, 0.27, 1.1}}, {"BLOSUM62", {10, 2, 0.291, 0.075, 0.23, 1.3}},
    {"BLOSUM62", {9, 2, 0.279, 0.058, 0.19, 1.5}}, {"BLOSUM62", {8, 2, 0.264, 0.045, 0.15, 1.8}},
    {"BLOSUM62", {7, 2, 0.239, 0.027, 0.1, 2.5}}, {"BLOSUM62", {6, 2, 0.201, 0.012, 0.061, 3.3}},
    {"BLOSUM62", {13, 1, 0.292, 0.071, 0.23, 1.2}}, {"BLOSUM62", {12, 1, 0.283, 0.059, 0.19, 1.5}},
    {"BLOSUM62", {11, 1, 0.267, 0.041, 0.14, 1.9}}, {"BLOSUM62", {10, 1, 0.243, 0.024, 0.1, 2.5}},
    {"BLOSUM62", {9, 1, 0.206, 0.01, 0.052, 4}}, {"BLOSUM90", {9, 2, 0.31, 0.12, 0.46, 0.67}},
    {"BLOSUM90", {8, 2, 0.3, 0.099, 0.39, 0.76}}, {"BLOSUM90", {7, 2, 0.283, 0.072, 0.3, 0.93}},
    {"BLOSUM90", {6, 2, 0.259, 0.048, 0.22, 1.2}}, {"BLOSUM90", {11, 1, 0.302, 0.093, 0.39, 0.78}},
    {"BLOSUM90", {10, 1, 0.29, 0.075, 0.28, 1.04}}, {"BLOSUM90", {9, 1, 0.265, 0.044, 0.2, 1.3}},
    {"PAM30", {7, 2, 0.305, 0.15, 0.87, 0.35}}, {"PAM30", {6, 2, 0.287, 0.11, 0.68, 0.42}},
    {"PAM30", {5, 2, 0.264, 0.079, 0.45, 0.59}}, {"PAM30", {10, 1, 0.309, 0.15, 0.88, 0.35}},
    {"PAM30", {9, 1, 0.294, 0.11, 0.61, 0.48}}, {"PAM30", {8, 1, 0.27, 0.072, 0.4, 0.68}},
    {"PAM30", {15, 3, 0.339, 0.28, 1.7, 0.2}}, {"PAM30", {14, 2, 0.337, 0.27, 1.62, 0.21}},
    {"PAM30", {14, 1, 0.333, 0.27, 1.43, 0.23}}, {"PAM30", {13, 3, 0.338, 0.27, 1.69, 0.2}},
    {"PAM70", {8, 2, 0.301, 0.12, 0.54, 0.56}}, {"PAM70", {7, 2, 0.286, 0.093, 0.43, 0.67}},
    {"PAM70", {6, 2, 0.264, 0.064, 0.29, 0.9}}, {"PAM70", {11, 1, 0.305, 0.12, 0.52, 0.59}},
    {"PAM70", {10, 1, 0.291, 0.091, 0.41, 0.71}}, {"PAM70", {9, 1, 0.27, 0.06, 0.28, 0.97}},
    {"PAM70", {11, 2, 0.323, 0.186, 0.8, 1.32}}, {"PAM70", {12, 3, 0.33, 0.219, 0.93, 0.82}},
    {"PAM250", {15, 3, 0.205, 0.049, 0.13, 1.6}}, {"PAM250", {14, 3, 0.2, 0.043, 0.12, 1.7}},
    {"PAM250", {13, 3, 0.194, 0.036, 0.1, 1.9}}, {"PAM250", {12, 3, 0.186, 0.029, 0.085, 2.2}},
    {"PAM250", {11, 3, 0.174, 0.02, 0.07, 2.5}}, {"PAM250", {17, 2, 0.204, 0.047, 0.12, 1.7}},
    {"PAM250", {16, 2, 0.198, 0.038, 0.11, 1.8}}, {"PAM250", {15, 2, 0.191, 0.031, 0.087, 2.2}},
    {"PAM250", {14, 2, 0.182, 0.024, 0.073, 2.5}}, {"PAM250", {13, 2, 0.171, 0.017, 0.059, 2.9}},
    {"PAM250", {21, 1, 0.205, 0.045, 0.11, 1.8}}, {"PAM250", {20, 1, 0.199, 0.037, 0.1, 1.9}},
    {"PAM250", {19, 1, 0.192, 0.029, 0.083, 2.3}}, {"PAM250", {18, 1, 0.183, 0.021, 0.07, 2.6}},
    {"PAM250", {17, 1, 0.171, 0.014, 0.052, 3.3}},
};
static const struct { int match, mismatch; entry values; } DNA[] = {
    {2, 3, {5, 2, 0.625, 0.41, 0.78, 0}}, {2, 3, {4, 4, 0.63, 0.42, 0.84, 0}}, {2, 3, {2, 4, 0.615, 0.37, 0.72, 0}},
    {2, 3, {6, 2, 0.63, 0.42, 0.84, 0}}, {2, 3, {4, 2, 0.61, 0.35, 0.68, 0}}, {2, 3, {3, 3, 0.615, 0.37, 0.68, 0}},
    {2, 3, {2, 2, 0.515, 0.14, 0.33, 0}}, {1, 2, {2, 2, 1.33, 0.62, 1.1, 0}}, {1, 2, {1, 2, 1.3, 0.52, 0.93, 0}},
    {1, 2, {3, 1, 1.32, 0.57, 1, 0}}, {1, 2, {2, 1, 1.29, 0.49, 0.92, 0}}, {1, 2, {1, 1, 1.14, 0.26, 0.52, 0}},
    {1, 3, {2, 2, 1.37, 0.7, 1.2, 0}}, {1, 3, {1, 2, 1.35, 0.64, 1.1, 0}}, {1, 3, {2, 1, 1.34, 0.6, 1.1, 0}},
    {1, 3, {1, 1, 1.21, 0.34, 0.71, 0}}, {1, 1, {3, 2, 1.09, 0.31, 0.55, 0}}, {1, 1, {2, 2, 1.07, 0.27, 0.49, 0}},
    {1, 1, {4, 1, 1.08, 0.28, 0.54, 0}}, {1, 1, {3, 1, 1.06, 0.25, 0.46, 0}}, {1, 1, {2, 1, 0.99, 0.17, 0.3, 0}},
    {5, 4, {10, 6, 0.163, 0.068, 0.16, 0}}, {5, 4, {8, 6, 0.146, 0.039, 0.11, 0}},
};
/* clang-format on */

/* Only the standard letters bear on statistics. Frees `known`. */
static bool is_same(const swathe_matrix *matrix, swathe_matrix *known) {
    const int count = sw_standard_count(matrix);
    bool same = true;
    for (int a = 0; a < count; a++)
        same &= memcmp(sw_matrix_row(matrix, a), sw_matrix_row(known, a), count * sizeof(int32_t)) == 0;
    swathe_matrix_free(known);
    return same;
}

swathe_status sw_published_statistics(const swathe_matrix *matrix, int open, int extend,
                                      const swathe_statistics *ungapped, swathe_statistics *out, swathe_error *err) {
    *out = (swathe_statistics){0};
    for (size_t i = 0; i < (matrix->nucleotide ? SW_COUNT_OF(DNA) : SW_COUNT_OF(PROTEIN)); i++) {
        const entry *e = matrix->nucleotide ? &DNA[i].values : &PROTEIN[i].values;
        if (e->open != open || e->extend != extend) continue;
        swathe_matrix *known;
        swathe_status status = matrix->nucleotide ? swathe_matrix_dna(DNA[i].match, DNA[i].mismatch, &known, err)
                                                  : swathe_matrix_load(PROTEIN[i].matrix, &known, err);
        if (status != SWATHE_OK) return status;
        if (!is_same(matrix, known)) continue;
        const double slope = e->columns_per_point ? e->columns_per_point : e->lambda / e->entropy;
        *out = (swathe_statistics){e->lambda,
                                   e->k,
                                   e->entropy,
                                   slope,
                                   sw_length_offset(ungapped, slope, open + extend),
                                   SWATHE_STATISTICS_PUBLISHED};
        break;
    }
    return SWATHE_OK;
}

#include "matrix/pam.h"

#include "base/error.h"

#include <math.h>

enum { FARTHEST = 100000 };

static sw_square product(const sw_square *x, const sw_square *y) {
    sw_square result = {0};
    for (int a = 0; a < SW_AMINO_ACIDS; a++)
        for (int via = 0; via < SW_AMINO_ACIDS; via++)
            for (int b = 0; b < SW_AMINO_ACIDS; b++) result.at[a][b] += x->at[a][via] * y->at[via][b];
    return result;
}

swathe_status sw_pam_changes(const sw_pair_counts *counts, int distance, sw_square *out, swathe_error *err) {
    if (distance < 0 || distance > FARTHEST)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "give a distance, from 0 to %d PAMs", FARTHEST);
    double frequencies[SW_AMINO_ACIDS], changed = 0;
    sw_pair_frequencies(counts, frequencies);
    for (int a = 0; a < SW_AMINO_ACIDS; a++)
        for (int b = 0; b < SW_AMINO_ACIDS; b++) changed += a == b ? 0 : counts->pairs.at[a][b];
    if (!changed)
        return sw_fail(err, SWATHE_ERR_FORMAT, "the close rows have no differences, so there are no rates to learn");
    sw_square step = {0};
    *out = step;
    for (int a = 0; a < SW_AMINO_ACIDS; a++) {
        out->at[a][a] = step.at[a][a] = 1;
        for (int b = 0; frequencies[a] && b < SW_AMINO_ACIDS; b++)
            if (a != b) step.at[a][a] -= step.at[a][b] = 0.01 * counts->pairs.at[a][b] / (changed * frequencies[a]);
        if (step.at[a][a] < 0)
            return sw_fail(err, SWATHE_ERR_FORMAT,
                           "there are too few changes to learn rates from: %c would change more than once in a PAM",
                           counts->alphabet->letters[a]);
    }
    for (; distance; distance /= 2, step = product(&step, &step))
        if (distance % 2) *out = product(out, &step);
    return SWATHE_OK;
}

swathe_status sw_usual_counts(bool nucleotide, sw_pair_counts *out, swathe_error *err) {
    /* Dayhoff, Schwartz and Orcutt 1978. PAM10 is in half bits. */
    static const double frequencies[] = {0.087, 0.041, 0.040, 0.047, 0.033, 0.038, 0.050, 0.089, 0.034, 0.037,
                                         0.085, 0.081, 0.015, 0.040, 0.051, 0.070, 0.058, 0.010, 0.030, 0.065};
    swathe_matrix *pam10 = NULL;
    swathe_status status = nucleotide ? SWATHE_OK : swathe_matrix_load("PAM10", &pam10, err);
    *out = (sw_pair_counts){.alphabet = sw_alphabet_of(nucleotide)};
    for (int a = 0; status == SWATHE_OK && a < out->alphabet->standard; a++) {
        double unchanged = pam10 ? frequencies[a] : SW_BASES;
        for (int b = 0; b < out->alphabet->standard; b++)
            if (a != b)
                unchanged -= out->pairs.at[a][b] =
                    pam10 ? frequencies[a] * frequencies[b] * exp2(sw_matrix_row(pam10, a)[b] / 2.0) : 1;
        out->pairs.at[a][a] = unchanged;
    }
    swathe_matrix_free(pam10);
    return status;
}

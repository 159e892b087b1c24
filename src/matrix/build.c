/* Each method gives real scores for the standard letters; these are rounded, and the ambiguous letters added. */
#include "base/error.h"
#include "matrix/pam.h"
#include "score/genetic.h"

#include <math.h>

swathe_matrix_recipe swathe_matrix_recipe_for(swathe_matrix_method method) {
    return (swathe_matrix_recipe){method,     .identity = -1, .distance = -1,   .scale = 2,
                                  .match = 2, .mismatch = 3,  .transition = -1, .genetic_code = 1};
}

/* A pair that was never seen has no log odds, and scores below all that were. */
static void take_log_odds(const swathe_matrix_recipe *recipe, const sw_pair_counts *counts, sw_square *scores) {
    const int letters = counts->alphabet->standard;
    double frequencies[SW_AMINO_ACIDS], lowest = 0;
    const double total = sw_pair_frequencies(counts, frequencies);
    int unseen = 0;
    for (int a = 0; a < letters; a++) {
        for (int b = 0; b <= a; b++) {
            const double share = counts->pairs.at[a][b] / total;
            scores->at[a][b] = scores->at[b][a] =
                share > 0 ? recipe->scale * log2(share / (frequencies[a] * frequencies[b])) : NAN;
            lowest = fmin(lowest, scores->at[a][b]), unseen += !(share > 0);
        }
    }
    lowest = floor(lowest + 0.5) - 1;
    for (int a = 0; a < letters; a++)
        for (int b = 0; b < letters; b++) scores->at[a][b] = fmax(scores->at[a][b], lowest);
    if (unseen)
        sw_notify(&recipe->observer, SWATHE_NOTICE_WARNING, "%d of the %d pairs of letters never occur, and score %.0f",
                  unseen, letters * (letters + 1) / 2, lowest);
}

/* Replaces the counts of close pairs with the frequencies of pairs at the distance. */
static swathe_status extrapolate(sw_pair_counts *counts, int distance, swathe_error *err) {
    double frequencies[SW_AMINO_ACIDS];
    sw_square changes;
    sw_pair_frequencies(counts, frequencies);
    swathe_status status = sw_pam_changes(counts, distance, &changes, err);
    for (int a = 0; status == SWATHE_OK && a < SW_AMINO_ACIDS; a++)
        for (int b = 0; b < SW_AMINO_ACIDS; b++) counts->pairs.at[a][b] = frequencies[a] * changes.at[a][b];
    return status;
}

static swathe_status from_counts(const swathe_matrix_recipe *recipe, const sw_alphabet **alphabet, sw_square *scores,
                                 swathe_error *err) {
    const bool dna = recipe->method == SWATHE_BUILD_DNA, evolves = dna || recipe->method == SWATHE_BUILD_PAM;
    sw_pair_counts counts;
    swathe_status status =
        evolves && !recipe->alignment_count ? sw_usual_counts(dna, &counts, err) : sw_count_pairs(recipe, &counts, err);
    if (status == SWATHE_OK && evolves) status = extrapolate(&counts, recipe->distance, err);
    if (status != SWATHE_OK) return status;
    take_log_odds(recipe, &counts, scores);
    *alphabet = counts.alphabet;
    return SWATHE_OK;
}

static void score_bases(const swathe_matrix_recipe *recipe, sw_square *scores) {
    const int transition = recipe->transition < 0 ? recipe->mismatch : recipe->transition;
    for (int a = 0; a < SW_BASES; a++) /* A and G, and C and T, are 2 apart */
        for (int b = 0; b < SW_BASES; b++)
            scores->at[a][b] = a == b ? recipe->match : (a ^ b) == 2 ? -transition : -recipe->mismatch;
}

static swathe_status score_codons(int number, sw_square *scores, swathe_error *err) {
    char code[64];
    swathe_status status = sw_genetic_code(number, code, err);
    for (int a = 0; a < SW_AMINO_ACIDS; a++)
        for (int b = 0; b < SW_AMINO_ACIDS; b++) scores->at[a][b] = -2;
    for (int x = 0; status == SWATHE_OK && x < 64; x++) {
        for (int y = 0; y < 64; y++) {
            const int a = sw_standard_code(sw_alphabet_of(false), code[x]),
                      b = sw_standard_code(sw_alphabet_of(false), code[y]);
            const int changes = !!((x ^ y) & 3) + !!((x ^ y) & 12) + !!((x ^ y) & 48);
            if (a >= 0 && b >= 0) scores->at[a][b] = fmax(scores->at[a][b], 1 - changes);
        }
    }
    return status;
}

static void score_hydropathy(sw_square *scores) {
    /* Kyte and Doolittle 1982, in tenths. */
    static const int hydropathy[] = {18, -45, -35, -35, 25,  -35, -35, -4, -32, 45,
                                     38, -39, 19,  28,  -16, -8,  -7,  -9, -13, 42};
    for (int a = 0; a < SW_AMINO_ACIDS; a++)
        for (int b = 0; b < SW_AMINO_ACIDS; b++) scores->at[a][b] = 2 - fabs((hydropathy[a] - hydropathy[b]) / 10.0);
}

static swathe_status finish(const sw_alphabet *alphabet, const sw_square *scores, swathe_matrix **out,
                            swathe_error *err) {
    const int count = alphabet->standard;
    char letters[SW_AMINO_ACIDS + 1] = "";
    int32_t rounded[SW_AMINO_ACIDS * SW_AMINO_ACIDS];
    memcpy(letters, alphabet->letters, (size_t)count);
    for (int i = 0; i < count * count; i++) rounded[i] = (int32_t)floor(scores->at[i / count][i % count] + 0.5);
    swathe_matrix *bare;
    swathe_status status = swathe_matrix_create(letters, rounded, &bare, err);
    if (status == SWATHE_OK) status = sw_matrix_standardise(bare, out, err);
    swathe_matrix_free(bare);
    return status;
}

swathe_status swathe_matrix_build(const swathe_matrix_recipe *recipe, swathe_matrix **out, swathe_error *err) {
    *out = NULL;
    if ((unsigned)recipe->method > SWATHE_BUILD_HYDROPHOBICITY || !(recipe->scale > 0 && recipe->scale <= 1000) ||
        recipe->identity > 100)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the method, the scale or the identity is out of range");
    if (recipe->method >= SWATHE_BUILD_DNA && recipe->alignment_count)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: this matrix is not built from alignments", recipe->alignments[0]);
    const sw_alphabet *alphabet = sw_alphabet_of(recipe->method == SWATHE_BUILD_DNA);
    sw_square scores = {0};
    swathe_status status = SWATHE_OK;
    if (recipe->method == SWATHE_BUILD_HYDROPHOBICITY) score_hydropathy(&scores);
    else if (recipe->method == SWATHE_BUILD_GENETIC_CODE) status = score_codons(recipe->genetic_code, &scores, err);
    else if (recipe->method == SWATHE_BUILD_DNA && recipe->distance < 0) score_bases(recipe, &scores);
    else status = from_counts(recipe, &alphabet, &scores, err);
    return status == SWATHE_OK ? finish(alphabet, &scores, out, err) : status;
}

#include "msa/model.h"

#include "score/alphabet.h"

#include <math.h>

/* The odds are a blend of two matrices. Gaps open less readily among hydrophobic letters, and more in likely loops. */
static swathe_status set_protein(sw_msa_model *m, swathe_error *err) {
    swathe_matrix *gonnet, *blosum = NULL;
    swathe_status status = swathe_matrix_load("GONNET-TENTHS", &gonnet, err);
    if (status == SWATHE_OK) status = swathe_matrix_load("BLOSUM62", &blosum, err);
    for (int a = 0; status == SWATHE_OK && a < SW_AMINO_ACIDS; a++) {
        const char letter = SW_PROTEIN_LETTERS[a];
        for (int b = 0; b < SW_AMINO_ACIDS; b++) {
            int32_t distant = 0, near = 0;
            swathe_matrix_score(gonnet, letter, SW_PROTEIN_LETTERS[b], &distant);
            swathe_matrix_score(blosum, letter, SW_PROTEIN_LETTERS[b], &near);
            m->odds.of[a][b] = (float)exp(0.011 * distant + 0.2 * near - 0.1);
        }
        m->openness[a] = strchr("CFILMVWY", letter) ? 0.61f : strchr("DGNPS", letter) ? 1.49f : 1;
    }
    swathe_matrix_free(gonnet), swathe_matrix_free(blosum);
    m->open = 0.015f, m->extend = 0.5f, m->open_long = 0.002f, m->extend_long = 0.914f;
    m->open_end = 0.1f, m->extend_end = 0.905f, m->least_end = 0.0067f;
    return status;
}

/* Bases that are 70% identical, with as many transitions as transversions. */
static void set_dna(sw_msa_model *m) {
    for (int a = 0; a < SW_BASES; a++)
        for (int b = 0; b < SW_BASES; b++) m->odds.of[a][b] = a == b ? 2.8f : (a ^ b) == 2 ? 0.6f : 0.3f;
    m->open = 0.01f, m->extend = 0.6f, m->open_long = 0.0005f, m->extend_long = 0.95f;
    m->open_end = 0.1f, m->extend_end = 0.95f, m->least_end = 0.0005f;
}

swathe_status sw_msa_model_init(sw_msa_model *m, bool nucleotide, swathe_error *err) {
    const sw_alphabet *alphabet = sw_alphabet_of(nucleotide);
    *m = (sw_msa_model){.nucleotide = nucleotide, .odds.letters = alphabet->standard + 1};
    for (int byte = 0; byte < 256; byte++) {
        const int code = sw_standard_code(alphabet, (char)byte);
        m->code_of[byte] = (uint8_t)(code < 0 ? alphabet->standard : code);
    }
    for (int a = 0; a < m->odds.letters; a++) {
        m->openness[a] = 1;
        for (int b = 0; b < m->odds.letters; b++) m->odds.of[a][b] = 1;
    }
    if (!nucleotide) return set_protein(m, err);
    set_dna(m);
    return SWATHE_OK;
}

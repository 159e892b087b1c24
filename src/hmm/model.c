#include "hmm/model.h"

#include <math.h>
#include <stdlib.h>

const char *const sw_score_tags[] = {"MSV", "VITERBI", "FORWARD"}, *const sw_cutoff_tags[] = {"", "GA", "TC", "NC"};

static const char MASKED_DNA[] = SW_DNA_LETTERS "X";

/* Swiss-Prot 50.8. */
static const double AMINO_ACID_FREQUENCIES[] = {
    0.0787945, 0.0540978, 0.0414386, 0.0535222, 0.0151600, 0.0395639, 0.0668298, 0.0695071, 0.0229198, 0.0590092,
    0.0963728, 0.0594422, 0.0237718, 0.0397062, 0.0482904, 0.0683364, 0.0540687, 0.0114135, 0.0304133, 0.0673417};

const sw_alphabet *sw_hmm_alphabet(bool nucleotide) {
    static const sw_alphabet protein = {SW_PROTEIN_LETTERS, SW_AMINO_ACIDS, AMINO_ACID_FREQUENCIES};
    return nucleotide ? sw_alphabet_of(true) : &protein;
}

int sw_hmm_code_at(bool nucleotide, int place) {
    static const uint8_t amino_acids[] = {0, 4, 3, 6, 13, 7, 8, 9, 11, 10, 12, 2, 14, 5, 1, 15, 16, 19, 17, 18};
    return nucleotide ? place : amino_acids[place];
}

swathe_status sw_hmm_coder(bool nucleotide, swathe_matrix **out, swathe_error *err) {
    static const int32_t no_scores[SW_PROTEIN_CODES * SW_PROTEIN_CODES];
    return swathe_matrix_create(nucleotide ? MASKED_DNA : SW_PROTEIN_LETTERS, no_scores, out, err);
}

void sw_hmm_complements(uint8_t *complements) {
    for (size_t code = 0; MASKED_DNA[code]; code++)
        complements[code] = (uint8_t)(strchr(MASKED_DNA, sw_iupac_complement(MASKED_DNA[code])) - MASKED_DNA);
}

void swathe_hmm_free(swathe_hmm *model) {
    if (!model) return;
    free(model->name), free(model->accession), free(model->description), free(model->nodes);
    free(model);
}

void sw_hmm_list_clear(sw_hmm_list *list) {
    while (list->count) swathe_hmm_free(list->at[--list->count]);
}

const char *swathe_hmm_name(const swathe_hmm *model) { return model->name; }
size_t swathe_hmm_length(const swathe_hmm *model) { return model->length; }

char sw_hmm_consensus(const swathe_hmm *model, size_t node) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(model->nucleotide);
    const float *match = model->nodes[node].match;
    int best = 0;
    for (int a = 1; a < alphabet->standard; a++) best = match[a] > match[best] ? a : best;
    return (char)(alphabet->letters[best] | (match[best] >= (model->nucleotide ? 0.9 : 0.5) ? 0 : 0x20));
}

/* An insert state that is never left counts as a long one. */
static double insert_length(const sw_hmm_node *node) { return 1 / fmax(node->to[SW_IM], 1e-3); }

void sw_hmm_composition(const swathe_hmm *model, double frequencies[SW_AMINO_ACIDS]) {
    double occupancy = 1, total = 0;
    memset(frequencies, 0, SW_AMINO_ACIDS * sizeof *frequencies);
    for (const sw_hmm_node *node = model->nodes; node <= model->nodes + model->length; node++) {
        const double matches = node > model->nodes ? occupancy : 0;
        const double inserts = occupancy * node->to[SW_MI] * insert_length(node);
        for (int a = 0; a < SW_AMINO_ACIDS; a++) frequencies[a] += matches * node->match[a] + inserts * node->insert[a];
        total += matches + inserts;
        occupancy = sw_hmm_next_occupancy(node, occupancy);
    }
    for (int a = 0; total > 0 && a < SW_AMINO_ACIDS; a++) frequencies[a] /= total;
}

double sw_hmm_information(const swathe_hmm *model) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(model->nucleotide);
    double bits = 0;
    for (const sw_hmm_node *node = model->nodes + 1; node <= model->nodes + model->length; node++)
        for (int a = 0; a < alphabet->standard; a++)
            if (node->match[a] > 0) bits += node->match[a] * log2(node->match[a] / alphabet->background[a]);
    return bits / (double)model->length;
}

/* Every match state, the inserts at five standard deviations over their mean, and the worst single insert that has a
 * chance of 1e-7. */
size_t sw_hmm_longest_instance(const swathe_hmm *model) {
    double mean = 0, variance = 0, worst = 0;
    for (const sw_hmm_node *node = model->nodes + 1; node < model->nodes + model->length; node++) {
        const double length = insert_length(node), chance = node->to[SW_MI];
        mean += chance * length, variance += 2 * chance * length * length;
        if (chance > 0) worst = fmax(worst, length * log(chance / 1e-7));
    }
    return (size_t)fmin((double)model->length + mean + fmax(5 * sqrt(variance), worst), SW_LONGEST_INSTANCE);
}

void sw_hmm_log_odds(bool nucleotide, const float *emissions, float scores[SW_PROTEIN_CODES]) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(nucleotide);
    const int letters = (int)strlen(alphabet->letters);
    for (int a = 0; a < alphabet->standard; a++) scores[a] = logf(emissions[a] / (float)alphabet->background[a]);
    for (int code = alphabet->standard; code < SW_PROTEIN_CODES; code++) {
        double sum = 0, total = 0;
        for (int a = 0; code < letters && a < alphabet->standard; a++) {
            const double share = sw_share_of(alphabet, alphabet->letters[code], a);
            if (share > 0) sum += share * scores[a], total += share;
        }
        scores[code] = total > 0 ? (float)(sum / total) : -INFINITY;
    }
    if (nucleotide) scores[letters] = scores[SW_BASES]; /* X masks, as N does */
}

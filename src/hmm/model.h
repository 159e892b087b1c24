/* A profile HMM as its file describes it, and the letters that it reads. */
#ifndef SW_HMM_MODEL_H
#define SW_HMM_MODEL_H

#include "score/alphabet.h"
#include "simd/nodes.h"

#include <swathe/hmm.h>

_Static_assert((int)SW_NODE_LETTERS == SW_AMINO_ACIDS, "a node has room for every standard letter");

/* Where the transitions of the match, insert and delete state start, and end. */
static const int SW_STATE_TRANSITIONS[] = {SW_MM, SW_IM, SW_DM, SW_TRANSITIONS};

typedef enum { SW_UNGAPPED, SW_VITERBI, SW_FORWARD, SW_SCORE_KINDS } sw_score_kind;
enum { SW_CUTOFF_KINDS = SWATHE_HMM_NOISE + 1, SW_LONGEST_INSTANCE = 1 << 18 };

/* The tags of those in a file. */
extern const char *const sw_score_tags[SW_SCORE_KINDS], *const sw_cutoff_tags[SW_CUTOFF_KINDS];

struct swathe_hmm {
    char *name, *accession, *description; /* the last two may be NULL */
    bool nucleotide, calibrated;
    size_t length;
    size_t longest_instance;     /* DNA only: next to no sequence that it emits is longer */
    double rows, effective_rows; /* 0 if unknown */
    struct {
        bool given;
        double sequence, domain;
    } cutoffs[SW_CUTOFF_KINDS];
    /* Of chance scores in bits: Gumbel distributions, but for Forward an exponential tail. */
    struct {
        double location, slope;
    } chance[SW_SCORE_KINDS];
    sw_hmm_node *nodes; /* 1 to `length`; node 0's match state is the silent start, and it has no delete state */
};

typedef SW_ARRAY(swathe_hmm *) sw_hmm_list;

/* Frees the models, and keeps the list's memory. */
void sw_hmm_list_clear(sw_hmm_list *list);

/* Appends the reader's next models until they have `most_nodes`. */
swathe_status sw_hmm_read_many(swathe_hmm_reader *reader, size_t most_nodes, sw_hmm_list *list, swathe_error *err);

bool sw_hmm_put(const swathe_hmm *model, sw_text *text);

/* With the background that HMMER scores against, on which the statistics and cutoffs in its files depend. */
const sw_alphabet *sw_hmm_alphabet(bool nucleotide);

/* Files have the standard letters in alphabetical order. This is the code of the one at `place`. */
int sw_hmm_code_at(bool nucleotide, int place);

/* Holds just the codes of the alphabet's letters, for sw_matrix_encode. */
swathe_status sw_hmm_coder(bool nucleotide, swathe_matrix **out, swathe_error *err);

/* Fills the code of the opposite strand for each of DNA's 16. */
void sw_hmm_complements(uint8_t *complements);

/* The likeliest letter of a node, in upper case if it is well conserved. */
char sw_hmm_consensus(const swathe_hmm *model, size_t node);

/* The chance of being in the match state of node k + 1, from that of node k. That of node 0 is 1. */
static inline double sw_hmm_next_occupancy(const sw_hmm_node *node, double occupancy) {
    return occupancy * (node->to[SW_MM] + node->to[SW_MI]) + (1 - occupancy) * node->to[SW_DM];
}

/* The mean frequencies of the letters that it emits. */
void sw_hmm_composition(const swathe_hmm *model, double frequencies[SW_AMINO_ACIDS]);

/* The mean relative entropy of its match states, in bits. */
double sw_hmm_information(const swathe_hmm *model);

size_t sw_hmm_longest_instance(const swathe_hmm *model);

/* The natural log odds of every code against the background. An ambiguous letter has the mean of those it stands for.
 */
void sw_hmm_log_odds(bool nucleotide, const float *emissions, float scores[SW_PROTEIN_CODES]);

#endif

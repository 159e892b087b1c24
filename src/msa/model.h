/* The odds of letters and the weights of gaps, from which the chances of alignments follow. */
#ifndef SW_MSA_MODEL_H
#define SW_MSA_MODEL_H

#include "simd/posterior.h"

typedef struct {
    bool nucleotide;
    uint8_t code_of[256]; /* the last code stands for any letter that is not standard */
    sw_odds odds;
    float open, extend, open_long, extend_long;
    float open_end, extend_end, least_end; /* of letters left over at an end; however many, they weigh `least_end` */
    float openness[SW_PROFILE_LETTERS];    /* how each letter changes the odds of a gap beside it */
} sw_msa_model;

swathe_status sw_msa_model_init(sw_msa_model *model, bool nucleotide, swathe_error *err);

#endif

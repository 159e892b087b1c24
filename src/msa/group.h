/* A group of aligned sequences, known only by its columns' weighted counts. */
#ifndef SW_MSA_GROUP_H
#define SW_MSA_GROUP_H

#include "base/array.h"
#include "msa/model.h"

#include <swathe/alignment.h>

/* Each is a sum of sequences' weights. */
typedef struct {
    float letters[SW_PROFILE_LETTERS], all;
    float adjacent;      /* those with a letter in the column before too */
    float firsts, lasts; /* those that begin or end here */
} sw_site;

/* Release it with free(group.sites). The functions that make one return false when out of memory. */
typedef struct {
    sw_site *sites;
    size_t length;
    float weight;
} sw_group;

bool sw_group_of_sequence(const uint8_t *codes, size_t length, float weight, sw_group *out);
bool sw_group_of_alignment(const sw_msa_model *model, const swathe_alignment *alignment, sw_group *out);

/* Starts a group of empty columns. */
bool sw_group_init(sw_group *group, size_t length);

/* Adds a part whose column c goes to column_of[c]. */
void sw_group_add(sw_group *group, const sw_group *part, const uint32_t *column_of);

/* A group as the kernels take it. Starts zeroed, and can be reused. */
typedef struct {
    SW_ARRAY(sw_steps) steps;
    SW_ARRAY(sw_share) shares;
    SW_ARRAY(uint32_t) first_share;
    SW_ARRAY(float) filled; /* the share of letters in each column, among the sequences that span it */
    size_t length;
    float mean_length; /* of its sequences */
} sw_side;

bool sw_side_prepare(sw_side *side, const sw_msa_model *model, const sw_group *group);
void sw_side_free(sw_side *side);

static inline sw_profile_view sw_side_view(const sw_side *side, size_t begin, size_t end) {
    return (sw_profile_view){side->steps.at + begin, side->shares.at, side->first_share.at + begin, end - begin};
}

#endif

/* Forward and backward over two profiles: the chance that each column of one is aligned with each of the other.
 *
 * An alignment is a rising chain of matched columns. Its weight is the product of its matches' odds and of the steps
 * that each profile takes, on its own, from one matched column to the next. One profile gives the rows. The other is
 * striped (Farrar) over 16 lanes on every tier, so that all tiers add in one order and agree to the bit. */
#ifndef SW_SIMD_POSTERIOR_H
#define SW_SIMD_POSTERIOR_H

#include "simd/tiers.h"

enum { SW_STRIPE_LANES = 16, SW_PROFILE_LETTERS = 21 };

/* The weights of the steps from a column to the next. Skipped columns make a short gap or a long one. */
typedef struct {
    float stay, open;    /* from a match: to a match, or into a short gap */
    float close, extend; /* from a short gap */
    float open_long, extend_long;
    float begin, end; /* of this column's being the first match, or the last */
} sw_steps;

typedef struct {
    uint32_t letter;
    float share;
} sw_share;

typedef struct {
    const sw_steps *steps;
    const sw_share *shares;
    const uint32_t *first_share; /* column c has those from first_share[c] up to first_share[c + 1]: at least one */
    size_t length;               /* above 0 */
} sw_profile_view;

/* The odds of each letter against each. */
typedef struct {
    int letters;
    float of[SW_PROFILE_LETTERS][SW_PROFILE_LETTERS];
} sw_odds;

typedef struct {
    uint32_t column;
    float chance;
} sw_chance;

typedef struct {
    /* Lays a profile out in sw_striped_floats() floats. */
    void (*stripe)(const sw_profile_view *profile, const sw_odds *odds, float *striped);
    /* Finds the chances above `least`: those of row r, in no order, from first[r + 1] up to first[r]. A row has fewer
     * than sw_most_chances(). `memory` has sw_posterior_floats() floats. */
    void (*posterior)(const sw_profile_view *rows, const float *striped, size_t columns, float least,
                      sw_chance *chances, uint32_t *first, float *memory);
} sw_posterior_kernels;

static inline size_t sw_stripe_width(size_t columns) {
    return (columns + SW_STRIPE_LANES - 1) / SW_STRIPE_LANES * SW_STRIPE_LANES;
}

/* Both are fastest if aligned to SW_WIDEST_VECTOR. */
static inline size_t sw_striped_floats(size_t columns) {
    return (22 + SW_PROFILE_LETTERS) * sw_stripe_width(columns) + 16 * SW_STRIPE_LANES;
}
static inline size_t sw_posterior_floats(size_t rows, size_t columns) {
    return (2 * rows + 5) * sw_stripe_width(columns) + rows;
}
static inline size_t sw_most_chances(float least) { return (size_t)(1 / least) + SW_STRIPE_LANES + 1; }

static inline const sw_posterior_kernels *sw_posterior_kernels_for(swathe_tier tier) {
    SW_RETURN_TIER_TABLE(sw_posterior_kernels, sw_posterior, tier);
}

#endif

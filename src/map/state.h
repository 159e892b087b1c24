/* What the mapper's stages share. Each stage runs over a whole block of reads before the next begins, so that it can
 * prefetch and fill vector lanes. docs/architecture.md explains the method. */
#ifndef SW_MAP_STATE_H
#define SW_MAP_STATE_H

#include "align/read_fit.h"
#include "base/arena.h"
#include "index/index.h"
#include "map/errors.h"
#include "map/insert.h"
#include "map/profile.h"
#include "simd/reads.h"

#include <stdlib.h>

enum {
    SW_MOST_MAPQ = 60,
    SW_FULL_OVERLAP = 16,
    SW_SMALL_FAMILY = 8,        /* a seed with no more hits than this, at the shortest length, is not in a repeat */
    SW_NO_COST = INT32_MAX / 4, /* what is impossible costs this, so that a few can be added */
    SW_SAME_LOCUS_SHIFT = 15    /* alignments whose diagonals are this close are two readings of one place */
};

/* An alignment of a read. Offsets in the read count along the reference's forward strand. */
typedef struct {
    int64_t diagonal, last_diagonal; /* the position of offset 0, as the first and the last aligned base see it */
    const sw_segment *segment;
    const uint32_t *cigar; /* without clips; NULL if there is no gap */
    uint32_t cigar_length;
    int32_t begin, end; /* the aligned offsets */
    int32_t loss;       /* against a perfect match, clips included */
    int32_t score;      /* of its best local part */
    int32_t cost;
    int32_t hope;       /* what gaps might bring the cost down to */
    int32_t joint;      /* the cost of the template at its best with the read here, */
    int32_t joint_hope; /* and what gaps in either mate might bring that down to */
    /* What any other place loses on the phrases that match here; and this one's cost but for junk and
     * clips. */
    int32_t phrase_bound, inner_cost;
    int32_t proved_to; /* `phrase_bound` is exact below this; 0 until those two are set */
    int32_t margin;    /* the most that has been proved of its aligned part, before or after it was extended */
    bool reverse;
    bool extended; /* gaps have been tried, or cannot help */
    bool searched; /* the mate has been sought beside it */
    bool wraps;    /* it is one of two pieces that meet at the origin of a circular contig */
    bool rescued;  /* it was found beside the mate */

    bool polled; /* its clipped ends have voted, and `hope` reflects that */
} sw_place;

/* A piece of a read, counted from its 5' end, whose hits have all been tried. */
typedef struct {
    int32_t begin, end;
    int32_t cost;  /* to a place that does not match it */
    int32_t total; /* scratch, for sums over pieces that do not overlap */
} sw_piece;

typedef struct {
    const swathe_read *input;
    const char *letters;
    const uint8_t *qualities;
    const uint8_t *floors;             /* see floor_qualities; an ambiguous base has quality 0 here */
    uint64_t *bases[2], *ambiguous[2]; /* as read, and reverse-complemented; `ambiguous` is NULL if none is */
    sw_place *places;
    int32_t length, trimmed; /* `trimmed` bases of adapter follow `length` */
    int32_t place_count, place_capacity;
    int32_t best, chosen; /* the place of least cost, and the one to be written; -1 for none */
    int32_t other;        /* the place of least cost for a part of the read that the best leaves out */
    struct {
        int32_t begin, end, cost;
    } gapless;          /* the best place before it was extended, from the 5' end */
    int32_t gain;       /* what extending it saved */
    int32_t least_hope; /* of any place, before gaps were tried */
    uint32_t family;    /* the most hits that any of its seeds had at the shortest length */

    sw_piece *pieces; /* in order of their ends */
    int32_t piece_count, piece_capacity;
    int32_t margin;                        /* by how much the unseen places cost more than the best */
    int32_t unseen;                        /* by how much the template costs more with the read at an unseen place */
    int32_t dropped_score;                 /* the best of the places that were not worth keeping */
    int32_t plain_bases, tile_plain_bases; /* in seeds that were rare at the shortest length */
    double miss, tile_miss;                /* the chance that the true place differs in every piece of a search */

    uint16_t extensions;
    uint8_t searches; /* of the whole read */

    int32_t open_begin,
        open_end;       /* a clipped part that may still belong elsewhere, from the 5' end; empty if none does */
    int32_t search_end; /* of the search in progress */
    bool swept;         /* its bound leaves no plausible place unseen */
    bool exhausted;     /* it will not be searched again */
} sw_read;

/* A single read, or a pair. */
typedef struct {
    sw_read *reads;
    uint64_t hash; /* for ties; 0 until needed */
    int32_t total; /* the cost of the chosen places together */
    int32_t distance;
    int32_t overlap; /* from 0 to SW_FULL_OVERLAP: how far the mates read the same bases, and so the same variants */
    uint8_t count;
    bool paired;  /* the chosen places are a proper pair */
    bool changed; /* since it was last weighed */
    bool settled;
    bool needs_extension;
    bool hit_alt; /* a hit on an ALT contig was passed over */
} sw_template;

/* A diagonal to be tried. */
typedef struct {
    int64_t diagonal;
    sw_template *owner;
    int32_t begin, end; /* offsets that match there; equal for a rescue, and then inside the right segment */
    uint8_t mate;
    bool reverse;
} sw_hit;

/* A piece of a read that is being looked up. */
typedef struct {
    sw_template *owner;
    int32_t begin;
    uint8_t mate;
    uint8_t attempt; /* of a glance */
} sw_seed;

typedef struct {
    sw_template *owner;
    int32_t place;
    uint8_t mate;
} sw_place_ref;

/* A place that waits for the band kernel. */
typedef struct {
    sw_place_ref at;
    int64_t lowest, highest; /* diagonals */
} sw_extension;

typedef struct {
    uint64_t key;
    uint32_t stamp;
    int32_t value;
} sw_slot;

/* A hash table that is emptied by changing its stamp. */
typedef struct {
    SW_ARRAY(sw_slot) slots;
    uint32_t stamp;
    unsigned shift;
} sw_table;

typedef SW_ARRAY(sw_template *) sw_templates;

/* What a mapper and its copies have in common. */
typedef struct {
    const sw_reference *reference;
    const sw_fm *fm;
    const sw_fm_kernels *fm_kernels;
    const sw_read_kernels *read_kernels;
    swathe_map_options options;
    sw_band_losses losses;
    int32_t seed_length, unpaired_cost;
    int32_t chance_score;  /* in matches: what a random read reaches somewhere */
    int32_t wanted_margin; /* a search ends when every unseen place costs this much more than the chosen one */
    bool surveys;          /* mismatches cost so much that no alignment crosses a block of which half differs */
    sw_error_model errors;
    sw_insert_model insert;
} sw_setup;

struct swathe_mapper {
    sw_setup setup;
    bool with_alts;         /* ALT contigs count like any other in this block */
    sw_arena block_memory;  /* lasts for a block */
    sw_arena result_memory; /* lasts until the next call */
    sw_arena codes;         /* lasts for a round of the band kernel */
    sw_templates active;
    SW_ARRAY(sw_seed) seeds, next_seeds;
    SW_ARRAY(sw_fm_search) searches;
    SW_ARRAY(uint64_t) rows;
    SW_ARRAY(sw_hit) hits;
    SW_ARRAY(sw_place_ref) anchors;
    SW_ARRAY(sw_tally) tallies;
    SW_ARRAY(sw_extension) extensions;
    SW_ARRAY(sw_fit) fits;
    SW_ARRAY(uint32_t) differences; /* has room for the block's longest read */
    SW_ARRAY(int32_t) order, chain;
    sw_table table;
    sw_fitter fitter;
    sw_map_profile profile;
};

static inline int32_t sw_most_alternatives(const swathe_mapper *mapper) {
    return mapper->setup.options.most_alternatives[mapper->with_alts];
}

static inline sw_read *sw_mate_of(const sw_template *t, const sw_read *read) { return t->reads + (read == t->reads); }

/* The aligned offsets, counted from the read's 5' end. */
static inline int32_t sw_read_begin(const sw_read *read, const sw_place *place) {
    return place->reverse ? read->length - place->end : place->begin;
}
static inline int32_t sw_read_end(const sw_read *read, const sw_place *place) {
    return place->reverse ? read->length - place->begin : place->end;
}

/* Whether two places claim mostly the same part of the read. */
static inline bool sw_places_compete(const sw_read *read, const sw_place *a, const sw_place *b) {
    int32_t shared =
        SW_MIN(sw_read_end(read, a), sw_read_end(read, b)) - SW_MAX(sw_read_begin(read, a), sw_read_begin(read, b));
    return 2 * shared >= SW_MIN(a->end - a->begin, b->end - b->begin);
}

static inline bool sw_same_locus(const sw_place *a, const sw_place *b) {
    return a->reverse == b->reverse && a->segment == b->segment &&
           SW_MIN(a->diagonal, a->last_diagonal) <= SW_MAX(b->diagonal, b->last_diagonal) + SW_SAME_LOCUS_SHIFT &&
           SW_MIN(b->diagonal, b->last_diagonal) <= SW_MAX(a->diagonal, a->last_diagonal) + SW_SAME_LOCUS_SHIFT;
}

static inline bool sw_is_rival(const sw_read *read, const sw_place *place, const sw_place *of) {
    return !sw_same_locus(place, of) && sw_places_compete(read, place, of);
}

/* The position of the read's 5' end, were it not clipped: before its first base, or after its last. */
static inline int64_t sw_five_prime(const sw_read *read, const sw_place *place) {
    return place->reverse ? place->last_diagonal + read->length : place->diagonal;
}

/* Brings the read's `best`, `other` and `least_hope` up to date with a place that is new or has improved. */
static inline void sw_rank_place(sw_read *read, int32_t index) {
    const sw_place *place = read->places + index;
    read->least_hope = SW_MIN(read->least_hope, place->hope);
    if (read->best < 0 || place->cost < read->places[read->best].cost) {
        const int32_t before = read->best;
        read->best = index;
        if (before >= 0 && !sw_places_compete(read, place, read->places + before)) read->other = before;
    } else if ((read->other < 0 || place->cost < read->places[read->other].cost) &&
               !sw_places_compete(read, place, read->places + read->best)) {
        read->other = index;
    }
    if (read->other >= 0 && sw_places_compete(read, read->places + read->other, read->places + read->best))
        read->other = -1;
}

/* A place that fits as the best did without gaps is likely a copy, and to gain as much from them. */
static inline void sw_share_gain(const sw_read *read, sw_place *place) {
    if (!read->gain || place->extended || place->cost > read->gapless.cost + SW_MOST_MAPQ) return;
    if (abs(sw_read_begin(read, place) - read->gapless.begin) + abs(sw_read_end(read, place) - read->gapless.end) > 12)
        return;
    place->hope = SW_MIN(place->hope, SW_MAX(place->cost - read->gain, SW_COST_GAP));
    place->polled = true;
}

/* What it is worth that the template costs `difference` more, of which one read has `own`. Where mates overlap, the
 * other may have counted the same variant. */
static inline int32_t sw_discounted(const sw_template *t, int32_t own, int32_t difference) {
    return difference - SW_MAX(SW_MIN(own, difference - own), 0) * t->overlap / SW_FULL_OVERLAP;
}

/* The difference in the template's cost at which another place no longer matters. */
static inline int32_t sw_wanted_margin(const sw_setup *setup, const sw_template *t) {
    return setup->wanted_margin + setup->wanted_margin * t->overlap / SW_FULL_OVERLAP;
}

/* The cost of a read that lies nowhere. */
static inline int32_t sw_nowhere_cost(const sw_read *read) { return SW_COST_BREAK + SW_COST_FREE_BASE * read->length; }

static inline int32_t sw_best_cost(const sw_read *read) {
    return read->best < 0 ? sw_nowhere_cost(read) : read->places[read->best].cost;
}

/* The least that it costs a place not to match the bases from `begin` to `end`, counted from the 5' end. */
static inline int32_t sw_break_cost(const sw_setup *setup, const sw_read *read, int32_t begin, int32_t end) {
    int32_t last = SW_MAX(end - SW_FLOOR_SPAN, 0);
    uint8_t least = SW_MIN(read->floors[SW_MIN(begin, last)], read->floors[last]);
    least = SW_MIN(least, read->floors[SW_MIN(begin + SW_FLOOR_SPAN, last)]);
    for (int32_t at = begin + 2 * SW_FLOOR_SPAN; at < last; at += SW_FLOOR_SPAN)
        least = SW_MIN(least, read->floors[at]);
    return setup->errors.cheapest_break[least];
}

#endif

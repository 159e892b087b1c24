/* What the mapper's stages share. Each stage runs over a whole block of reads before the next begins, so that it can
 * prefetch and fill vector lanes. docs/mapper-design.md explains the method. */
#ifndef SW_MAP_STATE_H
#define SW_MAP_STATE_H

#include "align/read_fit.h"
#include "base/arena.h"
#include "index/index.h"
#include "map/errors.h"
#include "map/insert.h"
#include "map/profile.h"
#include "simd/reads.h"

enum {
    SW_MOST_MAPQ = 60,
    SW_FULL_OVERLAP = 16,
    SW_SMALL_FAMILY = 8,       /* a seed with no more hits than this, at the shortest length, is not in a repeat */
    SW_NO_COST = INT32_MAX / 4 /* what is impossible costs this, so that a few can be added */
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
    int32_t hope; /* what gaps might bring the cost down to */

    int32_t joint;      /* the cost of the template at its best with the read here, */
    int32_t joint_hope; /* and what gaps in either mate might bring that down to */

    int32_t inner_cost;   /* without junk and clips */
    int32_t phrase_bound; /* what any other place loses on the phrases that match here */
    int32_t proved_to;    /* `phrase_bound` is exact below this; 0 until those two are set */
    int32_t margin;       /* the most that has been proved of its aligned part, before or after it was extended */

    bool reverse;
    bool extended; /* gaps have been tried, or cannot help */
    bool polled;   /* its hope rests on evidence, and not just on a clip */
    bool searched; /* the mate has been sought beside it */
    bool rescued;  /* it was found beside the mate */
    bool wraps;    /* it is one of two pieces that meet at the origin of a circular contig */
} sw_place;

/* A stretch of a read, counted from its 5' end, whose hits have all been tried. */
typedef struct {
    int32_t begin, end;
    int32_t cost;  /* to a place that does not match it */
    int32_t total; /* scratch, for sums over pieces that do not overlap */
} sw_read_piece;

typedef struct {
    /* The read itself. */
    const swathe_read *input;
    const char *letters;
    const uint8_t *qualities;
    const uint8_t *floors;             /* see floor_qualities; an ambiguous base has quality 0 here */
    uint64_t *bases[2], *ambiguous[2]; /* as read, and reverse-complemented; `ambiguous` is NULL if none is */
    int32_t length, trimmed;           /* `trimmed` bases of adapter follow `length` */

    /* The places seen. */
    sw_place *places;
    int32_t place_count, place_capacity;
    int32_t best, chosen;  /* the place of least cost, and the one to be written; -1 for none */
    int32_t other;         /* the place of least cost for a part of the read that the best leaves out, or -1 */
    int32_t least_hope;    /* of any place, before gaps were tried */
    int32_t dropped_score; /* the best of the places that were not worth keeping */
    struct {
        int32_t begin, end, cost;
    } gapless;    /* the best place before it was extended, from the 5' end */
    int32_t gain; /* what extending it saved */

    /* What the searches have shown. */
    sw_read_piece *pieces; /* in order of their ends */
    int32_t piece_count, piece_capacity;
    uint32_t family;     /* the most hits that any seed had at the shortest length */
    int32_t plain_bases; /* the most that one search had in seeds that were rare at that length */
    double miss;         /* the least chance, for one search, that the true place differs in every piece */
    struct {
        double miss;
        int32_t plain_bases, end;
    } search; /* the one in progress */

    /* What follows for the places not seen. */
    int32_t margin; /* by how much they cost more than the best */
    int32_t unseen; /* by how much the template costs more with the read at one */
    /* A clipped part that may still belong elsewhere, from the 5' end; both 0 if none does. */
    int32_t open_begin, open_end;
    uint16_t extensions;
    uint8_t searches; /* not counting the glance */
    bool swept;       /* no plausible place is left unseen */
    bool exhausted;   /* it will not be searched again */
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
} sw_seed_hit;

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
} sw_hash_table;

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
    SW_ARRAY(sw_seed_hit) hits;
    SW_ARRAY(sw_place_ref) anchors;
    SW_ARRAY(sw_tally) tallies;
    SW_ARRAY(sw_extension) extensions;
    SW_ARRAY(sw_fit) fits;
    SW_ARRAY(uint32_t) differences; /* has room for the block's longest read */
    SW_ARRAY(int32_t) order, chain;
    sw_hash_table table;
    sw_fitter fitter;
    sw_map_profile profile;
};

static inline int32_t sw_most_alternatives(const swathe_mapper *mapper) {
    return mapper->setup.options.most_alternatives[mapper->with_alts];
}

static inline sw_read *sw_mate_of(const sw_template *t, const sw_read *read) { return t->reads + (read == t->reads); }

#endif

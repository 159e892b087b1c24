#include "simd/node_pairs.h"

#include "simd/sixteen.h"

#include <math.h>

enum {
    LANES = PART_LANES,
    MATCH = 0,
    INSERT = SW_NODE_LETTERS,
    TO = 2 * SW_NODE_LETTERS,
    FRACTION_BITS = 23,
    BIAS = 127
};

static const float LEAST = 1e-37F; /* any smaller number counts as 0, whether or not the CPU has flushed it */

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));

SPECIALISED floats load(const float *from) {
    floats v;
    memcpy(&v, from, sizeof v);
    return v;
}

SPECIALISED floats splat(float x) { return x - (floats){0}; }

/* `chosen` where a is above b. */
SPECIALISED ints where_above(floats a, floats b, ints chosen, ints other) {
#if SW_VEC_BITS == 512
    return (ints)_mm512_mask_blend_epi32(_mm512_cmp_ps_mask(a, b, _CMP_GT_OQ), (vec)other, (vec)chosen);
#else
    return ((a > b) & chosen) | (~(a > b) & other);
#endif
}

#ifdef SW_VEC_BITS
SPECIALISED floats greater(floats a, floats b) { return (floats)VEC_OP(max_ps)((sixteen_part)a, (sixteen_part)b); }
SPECIALISED ints greatest(ints a, ints b) { return (ints)VEC_OP(max_epi32)((vec)a, (vec)b); }
SPECIALISED floats shift_in(floats v, floats fill) { return (floats)vec_shift_in(4, (vec)v, (vec)fill); }
#else
SPECIALISED floats greater(floats a, floats b) { return a[0] > b[0] ? a : b; }
SPECIALISED ints greatest(ints a, ints b) { return a[0] > b[0] ? a : b; }
SPECIALISED floats shift_in(floats v, floats fill) { return (void)v, fill; }
#endif

/* Hands each lane's 32 bits to the next. `edge` is by the second model's node: the first lane takes from it what the
 * strip before has left, and the last lane leaves its own. */
SPECIALISED floats hand_down(floats v, float *edge) {
    int32_t bits = ((ints)v)[LANES - 1];
    memcpy(edge - (LANES - 1), &bits, sizeof bits);
    memcpy(&bits, edge + 1, sizeof bits);
    return shift_in(v, (floats)(bits + (ints){0}));
}

/* To 1e-7, from the series of the inverse hyperbolic tangent. */
SPECIALISED floats log2_of(floats x) {
    enum { ROOT_OF_HALF = 0x3f3504f3 };
    const ints whole = ((ints)x - ROOT_OF_HALF) >> FRACTION_BITS;
    const floats near_one = (floats)((ints)x - whole * (1 << FRACTION_BITS)), t = (near_one - 1) / (near_one + 1),
                 s = t * t;
    const floats series = t * (2.8853900F + s * (0.9617967F + s * (0.5770780F + s * 0.4121986F)));
    return (floats)where_above(x, splat(LEAST), (ints)(__builtin_convertvector(whole, floats) + series),
                               (ints)splat(-INFINITY));
}

/* Each plane holds one number of the nodes, and 0 where there is none. */
typedef struct {
    floats one[SW_NODE_PLANES]; /* a strip of the first model */
    float *other;               /* the second, backwards: here is its node 0 */
    float *edges;
    size_t stride;
} planes;

static void set_node(float *to, size_t stride, const sw_hmm_node *node, size_t letters, bool inserts) {
    for (size_t a = 0; a < letters; a++) to[(MATCH + a) * stride] = node->match[a];
    for (size_t a = 0; inserts && a < letters; a++) to[(INSERT + a) * stride] = node->insert[a];
    for (size_t t = 0; t < SW_TRANSITIONS; t++) to[(TO + t) * stride] = node->to[t];
}

static void lay_out_other(const sw_node_pairs *job, bool inserts, planes *p) {
    const size_t length = job->lengths[1];
    p->stride = sw_plane_floats(length);
    p->other = memset(job->memory, 0, sw_node_pair_floats(length) * sizeof *job->memory);
    p->edges = p->other + SW_NODE_PLANES * p->stride + SW_PLANE_MARGIN;
    p->other += SW_PLANE_MARGIN + length;
    for (size_t j = 0; j <= length; j++) set_node(p->other - j, p->stride, job->nodes[1] + j, job->letters, inserts);
}

/* Returns the steps until its last node has met the other model's. */
static size_t lay_out_strip(const sw_node_pairs *job, size_t first, bool inserts, planes *p) {
    size_t lane = 0;
    memset(p->one, 0, sizeof p->one);
    for (; lane < LANES && first + lane <= job->lengths[0]; lane++)
        set_node((float *)p->one + lane, LANES, job->nodes[0] + first + lane, job->letters, inserts);
    return job->lengths[1] + lane;
}

SPECIALISED void load_transitions(const planes *p, size_t step, floats *to) {
#pragma GCC unroll 8
    for (size_t t = 0; t < SW_TRANSITIONS; t++) to[t] = load(p->other - step + (TO + t) * p->stride);
}

/* ---- Aligning ---- */

/* The best path into a pair of states, and the nodes at which it began, the first model's in the high half. */
typedef struct {
    floats bits;
    ints begin;
} path;

SPECIALISED path plus(path a, floats bits) { return (path){a.bits + bits, a.begin}; }

SPECIALISED path better(path a, path b) {
    return (path){greater(b.bits, a.bits), where_above(b.bits, a.bits, b.begin, a.begin)};
}

SPECIALISED path hand_path_down(path v, float *edge, size_t stride) {
    return (path){hand_down(v.bits, edge), (ints)hand_down((floats)v.begin, edge + stride)};
}

SPECIALISED floats pair_bits(const planes *p, size_t letters, size_t step) {
    floats even = {0}, odd = {0};
    const float *other = p->other - step;
#pragma GCC unroll 2
    for (size_t a = 0; a < letters; a += 2, other += 2 * p->stride)
        even += p->one[MATCH + a] * load(other), odd += p->one[MATCH + a + 1] * load(other + p->stride);
    return log2_of(even + odd);
}

/* Both models are in match states, or one alone moves on: through its match state while the other inserts, or by
 * deleting. Each cell works out what it hands to its three neighbours. */
static void align_strip(const planes *p, size_t letters, size_t first, size_t steps, float shift,
                        sw_node_alignment *out) {
    const floats *a = p->one + TO;
    const path none = {splat(-INFINITY), {0}};
    path corner = none, next_corner = none, matched[2] = {none, none}, deleted[2] = {none, none}, best = {{0}, {0}};
    ints here, best_end = {0};
    for (int lane = 0; lane < LANES; lane++) here[lane] = ((int32_t)first + lane - 1) * 0x10000 - lane - 1;
    enum { STEPS_AHEAD = 16 }; /* the pairs' own bits need not wait for the step before */
    floats gains[STEPS_AHEAD];
    for (size_t step = 0; step < steps; step++, here += 1) {
        for (size_t i = 0; step % STEPS_AHEAD == 0 && i < STEPS_AHEAD && step + i < steps; i++)
            gains[i] = pair_bits(p, letters, step + i) - shift;
        floats b[SW_TRANSITIONS];
        load_transitions(p, step, b);
        const path paired = plus(better((path){{0}, here}, corner), gains[step % STEPS_AHEAD]);
        best_end = where_above(paired.bits, best.bits, here, best_end), best = better(best, paired);
        path both = better(plus(paired, a[SW_MM] + b[SW_MM]), plus(matched[0], a[SW_MM] + b[SW_IM]));
        both = better(better(both, plus(matched[1], a[SW_IM] + b[SW_MM])),
                      better(plus(deleted[0], a[SW_DM] + b[SW_MM]), plus(deleted[1], a[SW_MM] + b[SW_DM])));
        matched[0] = better(plus(paired, a[SW_MM] + b[SW_MI]), plus(matched[0], a[SW_MM] + b[SW_II]));
        matched[1] = better(plus(paired, a[SW_MI] + b[SW_MM]), plus(matched[1], a[SW_II] + b[SW_MM]));
        deleted[0] = better(plus(paired, a[SW_MD]), plus(deleted[0], a[SW_DD]));
        deleted[1] = better(plus(paired, b[SW_MD]), plus(deleted[1], b[SW_DD]));
        float *edge = p->edges + step;
        corner = next_corner, next_corner = hand_path_down(both, edge, p->stride);
        matched[0] = hand_path_down(matched[0], edge + 2 * p->stride, p->stride);
        deleted[0] = hand_path_down(deleted[0], edge + 4 * p->stride, p->stride);
    }
    for (int lane = 0; lane < LANES; lane++)
        if (best.bits[lane] > out->bits)
            *out = (sw_node_alignment){best.bits[lane],
                                       {(uint16_t)(best.begin[lane] >> 16), (uint16_t)best.begin[lane]},
                                       {(uint16_t)((best_end[lane] >> 16) + 1), (uint16_t)(best_end[lane] + 1)}};
}

static sw_node_alignment align(const sw_node_pairs *job, const double *background, float shift) {
    const unsigned denormals = flush_denormals();
    sw_node_alignment best = {0};
    planes p;
    lay_out_other(job, false, &p);
    for (float *at = job->memory + TO * p.stride; at < job->memory + SW_NODE_PLANES * p.stride; at += LANES)
        memcpy(at, (floats[]){log2_of(load(at))}, sizeof(floats));
    for (size_t i = 0; i < SW_EDGE_PLANES * p.stride; i++) (p.edges - SW_PLANE_MARGIN)[i] = -INFINITY;
    for (size_t first = 0; first <= job->lengths[0]; first += LANES) {
        const size_t steps = lay_out_strip(job, first, false, &p);
        for (size_t a = 0; a < job->letters; a++) p.one[MATCH + a] /= (float)background[a];
        for (size_t t = 0; t < SW_TRANSITIONS; t++) p.one[TO + t] = log2_of(p.one[TO + t]);
        align_strip(&p, job->letters, first, steps, shift, &best);
    }
    restore_denormals(denormals);
    return best;
}

/* ---- Coemission ---- */

/* A cell holds the chance, summed over all sequences, that both models have emitted one and are in two states of its
 * nodes. These are named by a letter each: `mi` is the first model's match state with the second's insert state. Their
 * range is far past a float's, so each cell has an exponent. */
enum { EMPTY = INT32_MIN / 4 };

typedef struct {
    floats mm, mi, im, ii;
} agreement;

/* The chances that two emitting states emit the same letter. */
SPECIALISED agreement agreement_at(const planes *p, size_t letters, size_t step) {
    agreement sum = {{0}, {0}, {0}, {0}};
    const float *other = p->other - step;
#pragma GCC unroll 4
    for (size_t a = 0; a < letters; a++, other += p->stride) {
        const floats match = load(other), insert = load(other + INSERT * p->stride);
        sum.mm += p->one[MATCH + a] * match, sum.mi += p->one[MATCH + a] * insert;
        sum.im += p->one[INSERT + a] * match, sum.ii += p->one[INSERT + a] * insert;
    }
    return sum;
}

/* What comes from one neighbour: its exponent, and that of its total, with the bias of a float's. */
typedef struct {
    ints own, total;
} inflow;

SPECIALISED inflow inflow_of(floats total, ints exponent) {
    const ints empty = EMPTY + (ints){0};
    return (inflow){where_above(total, splat(LEAST), exponent + 2 * BIAS, empty),
                    where_above(total, splat(LEAST), exponent + ((ints)total >> FRACTION_BITS), empty)};
}

/* What brings a total of the `top` exponent to between 1 and 2. */
SPECIALISED floats scale_to(ints top, inflow from) {
    return (floats)(greatest(from.own - top, (ints){0}) << FRACTION_BITS);
}

/* Returns what the last step hands on to the next two match states. */
static sw_tiny_chance coemit_strip(const planes *p, size_t letters, bool is_first, size_t steps, size_t last_lane) {
    const floats *a = p->one + TO;
    floats mm = {is_first}, next_mm = {0}, mi = {0}, dm = {0}, di = {0}, dd = {0}, im = {0}, md = {0}, id = {0},
           both = {0};
    ints corner = {0}, above = {0}, exponent = {0};
    agreement ahead = agreement_at(p, letters, 0);
    float *edge = p->edges;
    next_mm[0] = edge[0], mi[0] = edge[p->stride], dm[0] = edge[2 * p->stride];
    di[0] = edge[3 * p->stride], dd[0] = edge[4 * p->stride], above[0] = ((ints)load(edge + 5 * p->stride))[0];
    for (size_t step = 0; step < steps; step++, edge++) {
        floats b[SW_TRANSITIONS];
        load_transitions(p, step, b);
        const agreement same = ahead;
        ahead = agreement_at(p, letters, step + 1); /* while this step waits for the one before */
        mm *= same.mm, mi *= same.mi, im *= same.im;
        const inflow diagonal = inflow_of(mm, corner), down = inflow_of((mi + dm) + (di + dd), above),
                     along = inflow_of(im + md + id, exponent);
        const ints top = greatest(greatest(diagonal.total, along.total), down.total);
        exponent = top - BIAS;
        const floats by_down = scale_to(top, down), by_along = scale_to(top, along);
        mm *= scale_to(top, diagonal), im *= by_along, md *= by_along, id *= by_along;
        mi *= by_down, dm *= by_down, di *= by_down, dd *= by_down;
        /* The second model moves first, into its insert state or the next match state. Two insert states loop, in a
         * geometric series. */
        const floats leaving = 1 - same.ii * a[SW_II] * b[SW_II];
        const floats loops = same.ii / greater(leaving, splat(1e-9F));
        const floats m_inserts = mm * b[SW_MI] + mi * b[SW_II], d_inserts = dm * b[SW_MI] + di * b[SW_II];
        const floats ii = loops * (a[SW_MI] * m_inserts + a[SW_II] * (im * b[SW_MI]));
        const floats i_inserts = im * b[SW_MI] + ii * b[SW_II];
        const floats m_matches = mm * b[SW_MM] + mi * b[SW_IM] + md * b[SW_DM];
        const floats i_matches = im * b[SW_MM] + id * b[SW_DM] + ii * b[SW_IM];
        const floats d_matches = dm * b[SW_MM] + di * b[SW_IM] + dd * b[SW_DM];
        both = a[SW_MM] * m_matches + a[SW_DM] * d_matches + a[SW_IM] * i_matches;
        dm = hand_down(mm * a[SW_MD] + dm * a[SW_DD], edge + 2 * p->stride);
        di = hand_down(mi * a[SW_MD] + di * a[SW_DD], edge + 3 * p->stride);
        dd = hand_down(md * a[SW_MD] + dd * a[SW_DD], edge + 4 * p->stride);
        mi = hand_down(a[SW_MM] * m_inserts + a[SW_DM] * d_inserts + a[SW_IM] * i_inserts, edge + p->stride);
        md = mm * b[SW_MD] + md * b[SW_DD], id = im * b[SW_MD] + id * b[SW_DD];
        im = a[SW_MI] * m_matches + a[SW_II] * i_matches;
        mm = next_mm, next_mm = hand_down(both, edge);
        corner = above, above = (ints)hand_down((floats)exponent, edge + 5 * p->stride);
    }
    return (sw_tiny_chance){both[last_lane], exponent[last_lane]};
}

static sw_tiny_chance coemission(const sw_node_pairs *job) {
    const unsigned denormals = flush_denormals();
    sw_tiny_chance chance = {0};
    planes p;
    lay_out_other(job, true, &p);
    for (size_t first = 0; first <= job->lengths[0]; first += LANES) {
        const size_t steps = lay_out_strip(job, first, true, &p);
        if (!first) p.one[MATCH][0] = p.other[MATCH] = 1; /* the two starts agree */
        chance = coemit_strip(&p, job->letters, !first, steps, steps - job->lengths[1] - 1);
    }
    restore_denormals(denormals);
    return chance;
}

const sw_node_pair_kernels SW_TIER_TABLE(sw_node_pairs) = {align, coemission};

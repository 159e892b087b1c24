#include "hmm/scores.h"

#include <math.h>
#include <stdlib.h>

_Static_assert((int)SW_FILTER_CODES == SW_PROTEIN_CODES, "the kernels have a row for every code");

static size_t whole_vectors(size_t bytes) { return (bytes + SW_WIDEST_VECTOR - 1) & -(size_t)SW_WIDEST_VECTOR; }

static int points(double bits, int per_bit, int least, int most) {
    const double scaled = bits * per_bit;
    return scaled > least ? (int)(SW_MIN(scaled, most) - least + 0.5) + least : least;
}

static int16_t viterbi_points(double bits) { return (int16_t)points(bits, SW_VITERBI_BIT, INT16_MIN, INT16_MAX); }

static void fill_emissions(sw_hmm_scores *s, sw_lane_floats *odds, int16_t *viterbi) {
    const size_t depth = s->forward.depth, viterbi_depth = s->viterbi.depth, lanes = s->filters->viterbi_lanes;
    for (size_t k = 0; k < s->model->length; k++) {
        float scores[SW_FILTER_CODES];
        sw_hmm_log_odds(s->model->nucleotide, s->model->nodes[k + 1].match, scores);
        const size_t step = k % depth, lane = k / depth, place = k % viterbi_depth * lanes + k / viterbi_depth;
        for (size_t code = 0; code < SW_FILTER_CODES; code++) {
            odds[code * depth + step][lane] = expf(scores[code]);
            viterbi[code * viterbi_depth * lanes + place] = viterbi_points(scores[code] * M_LOG2E);
            s->ungapped[k][code] = (int8_t)points(scores[code] * M_LOG2E, SW_UNGAPPED_BIT, INT8_MIN, INT8_MAX);
        }
    }
}

/* The chance of a link between two nodes, from the transitions of the earlier. */
static float link_chance(const float *to, sw_link link, bool backward) {
    const float chances[SW_LINK_LANE_TO_HERE] = {
        [SW_LINK_MATCH] = to[SW_MM],       [SW_LINK_INSERT] = to[SW_MI] * to[SW_IM],
        [SW_LINK_INSERT_MORE] = to[SW_II], [SW_LINK_DELETE] = to[backward ? SW_DM : SW_MD],
        [SW_LINK_DELETE_MORE] = to[SW_DD], [SW_LINK_DELETE_END] = to[backward ? SW_MD : SW_DM]};
    return chances[link];
}

/* The last node leads nowhere. */
static void fill_costs(const sw_hmm_scores *s, int16_t *costs, int16_t *whole_lane) {
    const size_t depth = s->viterbi.depth, lanes = s->filters->viterbi_lanes;
    int so_far = 0;
    for (size_t k = 0; k + 1 < s->model->length; k++) {
        const float *to = s->model->nodes[k + 1].to;
        int16_t *cost = costs + k % depth * SW_INNER_LINKS * lanes + k / depth;
        for (sw_link link = 0; link < SW_LINK_LANE_TO_HERE; link++)
            cost[link * lanes] = viterbi_points(log2f(fminf(link_chance(to, link, false), 1)));
        if (k % depth == 0) so_far = 0;
        cost[SW_LINK_LANE_TO_HERE * lanes] = (int16_t)SW_MAX(so_far + cost[SW_LINK_DELETE_END * lanes], INT16_MIN);
        so_far = SW_MAX(so_far + cost[SW_LINK_DELETE_MORE * lanes], INT16_MIN);
        if (k % depth == depth - 1) whole_lane[k / depth] = (int16_t)so_far;
    }
}

static float *chance_at(sw_lane_floats *chances, size_t depth, size_t k, sw_link which) {
    return &chances[k % depth * SW_LINKS + which][k / depth];
}

/* An alignment starts at a match state in proportion to its occupancy, and ends at any state for free. */
static void fill_ends(const swathe_hmm *model, size_t depth, sw_lane_floats *forward, sw_lane_floats *backward) {
    double occupancy = 1, total = 0, through_deletes = 0;
    for (size_t k = 0; k < model->length; k++) {
        occupancy = sw_hmm_next_occupancy(&model->nodes[k], occupancy);
        *chance_at(forward, depth, k, SW_LINK_ENTER) = (float)occupancy;
        total += occupancy * (double)(model->length - k);
    }
    for (size_t k = model->length; k--;) {
        const float *to = model->nodes[k + 1].to;
        float *enter = chance_at(forward, depth, k, SW_LINK_ENTER);
        *chance_at(backward, depth, k, SW_LINK_LEAVE) = *enter = total > 0 ? (float)(*enter / total) : 0;
        *chance_at(backward, depth, k, SW_LINK_ENTER) = *chance_at(forward, depth, k, SW_LINK_LEAVE) =
            (float)(1 + to[SW_MD] * through_deletes);
        through_deletes = 1 + to[SW_DD] * through_deletes;
    }
}

static void fill_links(const swathe_hmm *model, size_t depth, bool backward, sw_lane_floats *chances) {
    for (size_t k = 0; k + 1 < model->length; k++)
        for (sw_link link = 0; link < SW_LINK_LANE_TO_HERE; link++)
            *chance_at(chances, depth, k + backward, link) = link_chance(model->nodes[k + 1].to, link, backward);
}

/* Denormal floats are slow to multiply. */
static float normal(double chance) { return chance > 1e-30 ? (float)chance : 0; }

static void fill_deletions(size_t depth, bool backward, sw_lane_floats *chances, sw_lane_floats *hops) {
    double whole_lane[SW_FORWARD_LANES];
    for (int lane = 0; lane < SW_FORWARD_LANES; lane++) {
        whole_lane[lane] = 1;
        for (size_t done = 0; done < depth; done++) {
            sw_lane_floats *chance = chances + (backward ? depth - 1 - done : done) * SW_LINKS;
            chance[SW_LINK_LANE_TO_HERE][lane] = normal(whole_lane[lane] * chance[SW_LINK_DELETE_END][lane]);
            whole_lane[lane] *= chance[SW_LINK_DELETE_MORE][lane];
        }
    }
    for (int hop = 0; hop < SW_LANE_HOPS; hop++) {
        for (int lane = 0; lane < SW_FORWARD_LANES; lane++) {
            double chance = 1;
            for (int back = 1; back <= 1 << hop; back++) {
                const int from = backward ? lane + back : lane - back;
                chance *= from >= 0 && from < SW_FORWARD_LANES ? whole_lane[from] : 0;
            }
            hops[hop][lane] = normal(chance);
        }
    }
}

static void fill_composition(sw_hmm_scores *s) {
    const sw_alphabet *alphabet = sw_hmm_alphabet(s->model->nucleotide);
    double frequencies[SW_AMINO_ACIDS];
    sw_hmm_composition(s->model, frequencies);
    for (int code = 0; code < SW_FILTER_CODES; code++)
        s->composition[code] = code < alphabet->standard ? (float)(frequencies[code] / alphabet->background[code]) : 1;
}

static void fill_strands(sw_hmm_scores *s) {
    const size_t length = s->model->length;
    uint8_t complements[SW_BASE_CODES];
    sw_hmm_complements(complements);
    s->strands = (int8_t(*)[2][SW_BASE_CODES])(s->ungapped + length);
    for (size_t k = 0; k < length; k++)
        for (size_t code = 0; code < SW_BASE_CODES; code++)
            s->strands[k][0][code] = s->strands[length - 1 - k][1][complements[code]] = s->ungapped[k][code];
}

bool sw_hmm_scores_init(sw_hmm_scores *s, const swathe_hmm *model, swathe_tier tier) {
    const size_t length = model->length, lanes = sw_filter_kernels_for(tier)->viterbi_lanes;
    const size_t depth = (length + SW_FORWARD_LANES - 1) / SW_FORWARD_LANES,
                 viterbi_depth = (length + lanes - 1) / lanes;
    const size_t each_way = SW_LINKS * depth + SW_LANE_HOPS, vectors = SW_FILTER_CODES * depth + 2 * each_way;
    const size_t words = ((SW_FILTER_CODES + SW_INNER_LINKS) * viterbi_depth + 1) * lanes;
    const size_t size = vectors * sizeof(sw_lane_floats) + words * sizeof(int16_t) +
                        length * (sizeof *s->ungapped + model->nucleotide * sizeof *s->strands);
    *s = (sw_hmm_scores){model, sw_filter_kernels_for(tier), sw_forward_kernels_for(tier),
                         .entry_bits = log2((double)length * (double)(length + 1) / 2),
                         .memory = aligned_alloc(SW_WIDEST_VECTOR, whole_vectors(size))};
    if (!s->memory) return false;
    sw_lane_floats *odds = memset(s->memory, 0, vectors * sizeof *odds), *forward = odds + SW_FILTER_CODES * depth;
    int16_t *scores = (int16_t *)(odds + vectors), *costs = scores + SW_FILTER_CODES * viterbi_depth * lanes;
    for (size_t i = 0; i < words; i++) scores[i] = INT16_MIN;
    s->forward = (sw_forward_model){(const sw_lane_floats *)odds, .depth = depth};
    s->viterbi = (sw_viterbi_model){scores, costs, scores + words - lanes, viterbi_depth};
    s->ungapped = memset(scores + words, 0, length * sizeof *s->ungapped);
    fill_emissions(s, odds, scores);
    fill_costs(s, costs, scores + words - lanes);
    fill_ends(model, depth, forward, forward + each_way);
    for (int backward = 0; backward < 2; backward++) {
        sw_lane_floats *chances = forward + backward * each_way, *hops = chances + SW_LINKS * depth;
        fill_links(model, depth, backward, chances);
        fill_deletions(depth, backward, chances, hops);
        s->forward.chances[backward] = (const sw_lane_floats *)chances;
        s->forward.hops[backward] = (const sw_lane_floats *)hops;
    }
    fill_composition(s);
    if (model->nucleotide) fill_strands(s);
    return true;
}

void sw_hmm_scores_favour_whole(sw_hmm_scores *s) {
    const size_t length = s->model->length, depth = s->forward.depth;
    const sw_hmm_node *nodes = s->model->nodes;
    const double anywhere = 1 / (double)length; /* a fragment is as likely as a whole sequence */
    sw_lane_floats *forward = (sw_lane_floats *)s->forward.chances[0],
                   *backward = (sw_lane_floats *)s->forward.chances[1];
    double from_start = nodes->to[SW_MD], to_end = 1; /* the chances of deleting all nodes on one side */
    for (size_t k = 0; k < length; k++) {
        const double enter = k ? from_start * nodes[k].to[SW_DM] : 1 - from_start;
        *chance_at(forward, depth, k, SW_LINK_ENTER) = *chance_at(backward, depth, k, SW_LINK_LEAVE) =
            (float)(enter + anywhere);
        if (k) from_start *= nodes[k].to[SW_DD];
    }
    for (size_t k = length; k--;) {
        const double leave = k + 1 < length ? nodes[k + 1].to[SW_MD] * to_end : 1;
        *chance_at(forward, depth, k, SW_LINK_LEAVE) = *chance_at(backward, depth, k, SW_LINK_ENTER) =
            (float)(leave + anywhere);
        if (k + 1 < length) to_end *= nodes[k + 1].to[SW_DD];
    }
}

bool sw_bank_fill(sw_bank *bank, const sw_hmm_scores *models, size_t count) {
    for (size_t i = 0; i < count; i++) bank->lanes += sw_bank_lanes(models[i].model);
    const size_t size = (bank->lanes + SW_SHELF_LANES - 1) / SW_SHELF_LANES * sizeof(sw_shelf);
    if (!(bank->shelves = aligned_alloc(SW_WIDEST_VECTOR, size))) return false;
    memset(bank->shelves, INT8_MIN, size);
    for (size_t i = 0, first = 0; i < count; first += sw_bank_lanes(models[i++].model)) {
        for (size_t k = 0; k < models[i].model->length; k++) {
            const size_t lane = first + k / SW_SHELF_DEPTH;
            sw_shelf *shelf = &bank->shelves[lane / SW_SHELF_LANES];
            if (lane > first) shelf->ceiling[lane % SW_SHELF_LANES] = INT8_MAX;
            for (size_t code = 0; code < SW_FILTER_CODES; code++)
                shelf->scores[code][k % SW_SHELF_DEPTH][lane % SW_SHELF_LANES] = models[i].ungapped[k][code];
        }
    }
    return true;
}

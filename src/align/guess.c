#include "align/guess.h"

#include <math.h>

static int32_t perfect(const sw_rules *rules, const sw_pair *pair) {
    return rules->gain * sw_least(pair->rows, pair->columns);
}

/* The most that a path can score if it goes `stray` diagonals above both corners' or, unless `above`, below them. */
static int64_t most_beyond(const sw_rules *rules, const sw_pair *pair, bool above, int32_t stray) {
    const int32_t lead = above ? pair->columns - pair->rows : pair->rows - pair->columns,
                  out = sw_most(lead, 0) + stray;
    const int32_t pairs = (above ? pair->columns : pair->rows) - out;
    const bool free_start = above ? rules->free_target_start : rules->free_query_start;
    const bool free_end = rules->ends_anywhere || (above ? rules->free_query_end : rules->free_target_end);
    if (pairs < 0) return INT64_MIN;
    return (int64_t)rules->gain * pairs - (free_start ? 0 : sw_gap_cost(rules, out)) -
           (free_end ? 0 : sw_gap_cost(rules, out - lead));
}

/* The fewest diagonals on that side beyond which no path reaches `score`. */
static int32_t margin_for(const sw_rules *rules, const sw_pair *pair, bool above, int64_t score) {
    int32_t least = 0, most = sw_least(pair->rows, pair->columns);
    while (least < most) {
        int32_t middle = (least + most) / 2;
        if (most_beyond(rules, pair, above, middle + 1) < score) most = middle;
        else least = middle + 1;
    }
    return least;
}

double sw_usual_loss(const sw_rules *rules, sw_pair *const *pairs, size_t count) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double loss =
            ((double)perfect(rules, pairs[i]) - pairs[i]->end.score + 1) / sw_least(pairs[i]->rows, pairs[i]->columns);
        sum += loss, squares += loss * loss;
    }
    const double mean = sum / (double)count;
    return mean + 2.5 * sqrt(fmax(0, squares / (double)count - mean * mean));
}

void sw_guess_bands(const sw_rules *rules, double usual_loss, sw_pair *const *pairs, size_t count) {
    if (usual_loss <= 0) return;
    /* The lanes fill the union of the bands anyway, so all get that. */
    int32_t lowest = 0, highest = 0;
    for (size_t i = 0; i < count; i++) {
        const sw_pair *pair = pairs[i];
        if (i && pair->rows == pairs[i - 1]->rows && pair->columns == pairs[i - 1]->columns) continue;
        const int64_t score = perfect(rules, pair) - (int64_t)(usual_loss * sw_least(pair->rows, pair->columns));
        lowest = sw_least(lowest, sw_least(0, pair->columns - pair->rows) - margin_for(rules, pair, false, score));
        highest = sw_most(highest, sw_most(0, pair->columns - pair->rows) + margin_for(rules, pair, true, score));
    }
    for (size_t i = 0; i < count; i++) {
        pairs[i]->lowest = sw_most(lowest, -pairs[i]->rows);
        pairs[i]->highest = sw_least(highest, pairs[i]->columns);
    }
}

bool sw_guess_holds(const sw_rules *rules, const sw_pair *pair) {
    const int32_t corner = pair->columns - pair->rows;
    return most_beyond(rules, pair, true, pair->highest + 1 - sw_most(corner, 0)) < pair->end.score &&
           most_beyond(rules, pair, false, sw_least(corner, 0) - pair->lowest + 1) < pair->end.score;
}

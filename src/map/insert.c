#include "map/insert.h"

#include "base/array.h"
#include "map/phred.h"

#include <stdlib.h>

enum { PRIOR_MOST = 1000, PRIOR_MEDIAN = 350, DEAREST_DISTANCE = 30, LEAST_SLACK = 40 };
static const double PHRED_PER_NAT = 4.342944819;

static int32_t within_limit(double distance) {
    return (int32_t)SW_MAX(SW_MIN(distance, SW_LONGEST_INSERT), -SW_LONGEST_INSERT);
}

void sw_insert_model_assume(sw_insert_model *model, const swathe_map_options *options) {
    *model = (sw_insert_model){.least = 1, .most = PRIOR_MOST, .median = PRIOR_MEDIAN};
    double mean = options->insert.mean,
           deviation = options->insert.deviation > 0 ? options->insert.deviation : mean / 10;
    if (mean <= 0) return;
    model->median = within_limit(mean + 0.5);
    model->spread = within_limit(1.349 * deviation + 0.5);
    model->most = within_limit(options->insert.most ? options->insert.most : mean + 4 * deviation + 0.5);
    model->least = within_limit(options->insert.least ? options->insert.least : SW_MAX(mean - 4 * deviation + 0.5, 1));
    model->least = SW_MIN(model->least, model->most);
    for (int32_t distance = model->least; distance <= model->most; distance++) {
        double z = (distance - mean) / deviation;
        model->costs[distance - model->least] = (uint8_t)SW_MIN(z * z / 2 * PHRED_PER_NAT + 0.5, DEAREST_DISTANCE);
    }
}

static int ascending(const void *a, const void *b) {
    int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
    return (x > y) - (x < y);
}

/* The bulk, out to three interquartile ranges, and every other peak: wherever half a percent of pairs lie close. */
static void fit_range(sw_insert_model *model, const int32_t *sorted, size_t count) {
    const int32_t slack = LEAST_SLACK + abs(model->median) / 10, reach = SW_MAX(3 * model->spread, slack);
    const int32_t close = SW_MAX(2 * slack, model->spread / 2);
    const size_t crowd = SW_MAX(count / 200, 5);
    int32_t least = sorted[count / 4] - reach, most = sorted[count - 1 - count / 4] + reach;
    for (size_t i = 0; i + crowd <= count; i++) {
        if (sorted[i + crowd - 1] - sorted[i] > close) continue;
        least = SW_MIN(least, sorted[i] - slack);
        most = SW_MAX(most, sorted[i + crowd - 1] + slack);
    }
    /* Any library has some short fragments, and one that is all inward has no proper outward pair. */
    if (most > 0 && (least > 1 || sorted[crowd - 1] > 0)) least = 1;
    model->least = within_limit(least);
    model->most = within_limit(most);
}

/* Replaces each value with the sum of those within `radius`. `sums` has room for one more. */
static void blur(uint64_t *values, uint64_t *sums, int32_t count, int32_t radius) {
    sums[0] = 0;
    for (int32_t i = 0; i < count; i++) sums[i + 1] = sums[i] + values[i];
    for (int32_t i = 0; i < count; i++) values[i] = sums[SW_MIN(i + radius + 1, count)] - sums[SW_MAX(i - radius, 0)];
}

bool sw_insert_model_fit(sw_insert_model *model, int32_t *distances, size_t count) {
    if (count < SW_FEWEST_PAIRS) return true;
    uint64_t *density = calloc(2 * sizeof model->costs + 1, sizeof *density), peak = 1;
    if (!density) return false;
    qsort(distances, count, sizeof *distances, ascending);
    model->pairs = count;
    model->median = distances[count / 2];
    model->spread = distances[count - 1 - count / 4] - distances[count / 4];
    fit_range(model, distances, count);
    int32_t width = model->most - model->least + 1, radius = 2 + model->spread / (count < 1000 ? 2 : 5);
    for (size_t i = 0; i < count; i++)
        if (distances[i] >= model->least && distances[i] <= model->most) density[distances[i] - model->least]++;
    for (int round = 0; round < 2; round++) blur(density, density + width, width, radius);
    for (int32_t i = 0; i < width; i++) peak = SW_MAX(peak, density[i]);
    /* A distance that was never seen counts as a fraction of a pair, so that few pairs make a mild model. */
    double unseen = radius / 4.0;
    for (int32_t i = 0; i < width; i++)
        model->costs[i] = (uint8_t)SW_MIN(sw_phred(((double)density[i] + unseen) / (double)peak), DEAREST_DISTANCE);
    free(density);
    return true;
}

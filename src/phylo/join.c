/* Both methods join the pair with the least d(i,j) - u(i) - u(j), where u is a cluster's mean distance to the others
 * for neighbour joining, and 0 for UPGMA. Each row keeps a lower bound on its least d(i,j) - u(j). A join moves u only
 * a little, so the bounds stay tight, and only the few rows that could still hold the best pair are read again. */
#include "phylo/join.h"

#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"

#include <math.h>
#include <stdlib.h>

enum { SCAN_LANES = 16, PREFETCH_ROWS = 24 };

bool sw_triangle_init(sw_triangle *triangle, size_t count) {
    *triangle = (sw_triangle){sw_pages_take(sw_triangle_size(count)), count};
    return triangle->cells != NULL;
}

void sw_triangle_free(sw_triangle *triangle) {
    sw_pages_free(triangle->cells, sw_triangle_size(triangle->count));
    triangle->cells = NULL;
}

typedef struct {
    uint32_t node, size;
    double height; /* for UPGMA */
} cluster;

/* The clusters left are the first `count` rows. */
typedef struct {
    sw_triangle distances;
    size_t count;
    bool neighbours;
    cluster *clusters;
    double *sums;
    float *means;   /* u */
    double *bounds; /* each with the drift of its time added */
    double drift;   /* the most that any u can have grown since the start */
} forest;

static float least_difference(const float *row, const float *means, size_t count) {
    float lanes[SCAN_LANES], least = INFINITY;
    size_t j = 0;
    for (size_t k = 0; k < SCAN_LANES; k++) lanes[k] = INFINITY;
    for (; j + SCAN_LANES <= count; j += SCAN_LANES)
#pragma omp simd
        for (size_t k = 0; k < SCAN_LANES; k++) lanes[k] = SW_MIN(lanes[k], row[j + k] - means[j + k]);
    for (; j < count; j++) least = SW_MIN(least, row[j] - means[j]);
    for (size_t k = 0; k < SCAN_LANES; k++) least = SW_MIN(least, lanes[k]);
    return least;
}

/* Makes a row's bound exact, and returns it. */
static float read_row(forest *f, size_t i) {
    const float least = least_difference(sw_triangle_row(&f->distances, i), f->means, i);
    f->bounds[i] = least + f->drift;
    return least;
}

/* Sets *high above *low. */
static void find_pair(forest *f, size_t *high, size_t *low) {
    size_t best_row = 1;
    double lowest = INFINITY;
    for (size_t i = 1; i < f->count; i++)
        if (f->bounds[i] - f->means[i] < lowest) lowest = f->bounds[i] - f->means[i], best_row = i;
    float least = read_row(f, best_row);
    double best = f->bounds[best_row] - f->means[best_row];
    for (size_t i = 1; i < f->count; i++) {
        if (f->bounds[i] - f->means[i] >= best) continue;
        const float found = read_row(f, i);
        if (f->bounds[i] - f->means[i] < best) best = f->bounds[i] - f->means[i], best_row = i, least = found;
    }
    const float *row = sw_triangle_row(&f->distances, best_row);
    *high = best_row;
    for (*low = 0; *low + 1 < best_row && row[*low] - f->means[*low] != least;) ++*low;
}

/* Brings u up to date, and returns the most that it grew in any row but `new_row`. */
static double update_means(forest *f, size_t new_row) {
    if (!f->neighbours || f->count < 3) return 0;
    const double share = 1.0 / (double)(f->count - 2);
    float growth = -INFINITY;
    f->means[new_row] = INFINITY;
    for (size_t k = 0; k < f->count; k++) {
        const float mean = (float)(f->sums[k] * share);
        growth = SW_MAX(growth, mean - f->means[k]);
        f->means[k] = mean;
    }
    return growth;
}

/* A column becomes new to the rows below it. */
static void admit_column(forest *f, size_t column, const float *distances) {
    for (size_t k = column + 1; k < f->count; k++)
        f->bounds[k] = SW_MIN(f->bounds[k], (distances[k] - f->means[column]) + f->drift);
    read_row(f, column);
}

/* The joined cluster takes row `low`, and the last row moves to `high`. `joined` is scratch, a float per row. */
static void merge_rows(forest *f, size_t high, size_t low, float *joined) {
    const sw_triangle *d = &f->distances;
    const size_t last = --f->count;
    const double low_size = f->clusters[low].size, high_size = f->clusters[high].size;
    const double low_share = f->neighbours ? 0.5 : low_size / (low_size + high_size);
    const double shortening = f->neighbours ? *sw_triangle_at(d, high, low) / 2.0 : 0;
    float *moved = sw_triangle_row(d, last);
    double sum = 0;
    for (size_t k = 0; k <= last; k++) {
        if (k + PREFETCH_ROWS > low && k + PREFETCH_ROWS < last) {
            const float *ahead = sw_triangle_row(d, k + PREFETCH_ROWS);
            __builtin_prefetch(ahead + low, 1);
            __builtin_prefetch(ahead + SW_MIN(high, k), 1);
        }
        if (k == low || k == high) continue;
        float *to_low = sw_triangle_at(d, k, low), *to_high = sw_triangle_at(d, k, high);
        const double from_low = *to_low, from_high = *to_high;
        joined[k] = *to_low = (float)(from_high + low_share * (from_low - from_high) - shortening);
        f->sums[k] += joined[k] - from_low - from_high;
        sum += joined[k];
        if (k < last) *to_high = moved[k];
    }
    f->sums[low] = sum;
    if (high < last) {
        *sw_triangle_at(d, high, low) = joined[high] = joined[last];
        f->clusters[high] = f->clusters[last], f->sums[high] = f->sums[last], f->means[high] = f->means[last];
    }
    f->drift += update_means(f, low);
    admit_column(f, low, joined);
    if (high < last) admit_column(f, high, moved);
}

static sw_join join_pair(const forest *f, size_t high, size_t low) {
    const cluster a = f->clusters[low], b = f->clusters[high];
    const double half = *sw_triangle_at(&f->distances, high, low) / 2.0;
    if (!f->neighbours) return (sw_join){{a.node, b.node}, {half - a.height, half - b.height}};
    const double tilt = f->count > 2 ? (f->sums[low] - f->sums[high]) / (2.0 * (double)(f->count - 2)) : 0;
    return (sw_join){{a.node, b.node}, {half + tilt, half - tilt}};
}

static void plant(forest *f) {
    for (size_t i = 0; i < f->count; i++) {
        f->clusters[i] = (cluster){(uint32_t)i, 1, 0};
        const float *row = sw_triangle_row(&f->distances, i);
        double sum = 0;
        for (size_t j = 0; f->neighbours && j < i; j++) sum += row[j], f->sums[j] += row[j];
        f->sums[i] = sum;
    }
    update_means(f, 0);
    for (size_t i = 0; i < f->count; i++) read_row(f, i);
}

swathe_status sw_join_all(sw_triangle *distances, bool neighbours, const swathe_observer *observer, sw_join *joins,
                          swathe_error *err) {
    const size_t count = distances->count;
    if (count < 2) return SWATHE_OK;
    forest f = {.distances = *distances,
                .count = count,
                .neighbours = neighbours,
                .clusters = calloc(count, sizeof *f.clusters),
                .sums = calloc(count, sizeof *f.sums),
                .means = calloc(count, sizeof *f.means),
                .bounds = calloc(count, sizeof *f.bounds)};
    float *joined = calloc(count, sizeof *joined);
    swathe_status status = f.clusters && f.sums && f.means && f.bounds && joined ? SWATHE_OK : sw_fail_memory(err);
    if (status == SWATHE_OK) plant(&f);
    for (size_t k = 0; status == SWATHE_OK && k + 1 < count; k++) {
        size_t high, low;
        find_pair(&f, &high, &low);
        joins[k] = join_pair(&f, high, low);
        const cluster made = {(uint32_t)(count + k), f.clusters[low].size + f.clusters[high].size,
                              f.clusters[low].height + joins[k].length[0]};
        merge_rows(&f, high, low, joined);
        f.clusters[low] = made;
        const double left = (double)f.count / (double)count;
        status = sw_report(observer, (swathe_progress){"joining", "taxa", k + 1, 1 - left * left}, err);
    }
    free(f.clusters), free(f.sums), free(f.means), free(f.bounds), free(joined);
    return status;
}

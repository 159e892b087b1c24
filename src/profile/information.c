#include <math.h>
#include <swathe/information.h>

static double total_of(const double *weights, size_t count, size_t stride) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += weights[i * stride];
    return total;
}

static double times_log(double weight) { return weight > 0 ? weight * log2(weight) : 0; }

/* Rounding can leave a measure just below 0. */
static double at_least_zero(double measure) { return measure <= 0 ? 0 : measure; }

double swathe_entropy(const double *p, size_t count) {
    const double total = total_of(p, count, 1);
    double sum = times_log(total);
    for (size_t i = 0; i < count; i++) sum -= times_log(p[i]);
    return at_least_zero(sum / total);
}

double swathe_relative_entropy(const double *q, const double *p, size_t count) {
    const double q_total = total_of(q, count, 1), p_total = total_of(p, count, 1);
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += q[i] > 0 ? q[i] * log2(q[i] / q_total * (p_total / p[i])) : 0;
    return at_least_zero(sum / q_total);
}

double swathe_cross_entropy(const double *q, const double *p, size_t count) {
    return swathe_entropy(q, count) + swathe_relative_entropy(q, p, count);
}

static double overlap_of(const double *p, const double *q, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += sqrt(p[i] * q[i]);
    sum /= sqrt(total_of(p, count, 1) * total_of(q, count, 1));
    return sum > 1 ? 1 : sum;
}

double swathe_bhattacharyya_distance(const double *p, const double *q, size_t count) {
    return at_least_zero(-log(overlap_of(p, q, count)));
}

double swathe_bhattacharyya_angle(const double *p, const double *q, size_t count) {
    return acos(overlap_of(p, q, count));
}

double swathe_conditional_entropy(const double *joint, size_t xs, size_t ys) {
    double sum = 0, total = 0;
    for (size_t y = 0; y < ys; y++) {
        const double column = total_of(joint + y, xs, ys);
        sum += times_log(column), total += column;
    }
    for (size_t i = 0; i < xs * ys; i++) sum -= times_log(joint[i]);
    return at_least_zero(sum / total);
}

double swathe_mutual_information(const double *joint, size_t xs, size_t ys) {
    double sum = 0, total = 0;
    for (size_t x = 0; x < xs; x++) {
        const double row = total_of(joint + x * ys, ys, 1);
        sum -= times_log(row), total += row;
    }
    return at_least_zero((sum + times_log(total)) / total - swathe_conditional_entropy(joint, xs, ys));
}

double swathe_conditional_mutual_information(const double *joint, size_t xs, size_t ys, size_t zs) {
    double sum = 0;
    for (const double *table = joint; table < joint + xs * ys * zs; table += xs * ys) {
        const double weight = total_of(table, xs * ys, 1);
        if (weight > 0) sum += weight * swathe_mutual_information(table, xs, ys);
    }
    return sum / total_of(joint, xs * ys * zs, 1);
}

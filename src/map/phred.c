#include "map/phred.h"

#define TEN_STEPS(x)                                                                                                   \
    1.0 * (x), 0.794328235 * (x), 0.630957344 * (x), 0.501187234 * (x), 0.398107171 * (x), 0.316227766 * (x),          \
        0.251188643 * (x), 0.199526231 * (x), 0.158489319 * (x), 0.125892541 * (x)

static const double CHANCES[SW_PHRED_STEPS] = {TEN_STEPS(1),    TEN_STEPS(1e-1), TEN_STEPS(1e-2), TEN_STEPS(1e-3),
                                               TEN_STEPS(1e-4), TEN_STEPS(1e-5), TEN_STEPS(1e-6), TEN_STEPS(1e-7)};
static const double HALF_A_STEP = 1.122018454;

double sw_chance(int phred) { return phred < 0 ? 1 : phred < SW_PHRED_STEPS ? CHANCES[phred] : 0; }

int sw_phred(double chance) {
    int low = 0;
    for (int high = SW_PHRED_STEPS; low < high;) {
        int middle = (low + high) / 2;
        if (CHANCES[middle] > chance * HALF_A_STEP) low = middle + 1;
        else high = middle;
    }
    return low;
}

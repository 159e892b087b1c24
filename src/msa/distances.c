#include "msa/distances.h"

#include "base/error.h"
#include "base/random.h"
#include "simd/likeness.h"

#include <math.h>
#include <stdlib.h>

enum { LANES = SW_SUBSEQUENCE_LANES, BITS = SW_SUBSEQUENCE_BITS, LONG_PROTEIN = 3000, LONG_DNA = 500 };

typedef struct {
    sw_family *family;
    const sw_likeness_kernels *kernels;
    sw_members members, others;
    float *cells;
    bool triangular;
    size_t words, word_length; /* of a set of k-mers, and k */
    uint64_t *sets;            /* the members', then the others' */
    uint32_t *set_sizes;
    uint8_t *rows; /* of the alignment, in the same order */
    size_t width;
} job;

/* The members are numbered first, then the others. */
static size_t sequence_at(const job *j, size_t number) {
    return number < j->members.count ? j->members.at[number] : j->others.at[number - j->members.count];
}

static float *row_of(const job *j, size_t other) {
    return j->cells + (j->triangular ? other * (other - 1) / 2 : other * j->members.count);
}

/* The share of the shorter sequence's letters that it lacks in common with the other, beyond chance. What chance gives
 * is taken as if each pair of letters matched independently with chance p; without it a fragment would seem close to
 * all. */
static inline float subsequence_distance(float common, float shorter, float longer, float p) {
    const float by_chance = (2 * sqrtf(p * shorter * longer) - p * (shorter + longer)) / (1 - p);
    const float expected = p * longer < shorter ? SW_MIN(by_chance, 0.9f * shorter) : 0.9f * shorter;
    return (shorter - common) / (shorter - expected + 1) + 0.2f * (longer - shorter) / (longer + 1);
}

static bool compare_by_subsequences(void *context, size_t block, int thread) {
    const job *j = context;
    const sw_family *f = j->family;
    const size_t first = block * LANES, lanes = SW_MIN(j->members.count - first, LANES);
    const size_t letters = (size_t)f->model.odds.letters;
    float lengths[LANES] = {0};
    size_t words = 1;
    (void)thread;
    for (size_t l = 0; l < lanes; l++) {
        const size_t length = sw_length_of(f, j->members.at[first + l]);
        lengths[l] = (float)length, words = SW_MAX(words, (length + BITS - 1) / BITS);
    }
    const size_t size = (letters + 1) * words * sizeof(sw_lane_words);
    sw_lane_words *masks = aligned_alloc(SW_WIDEST_VECTOR, size);
    if (!masks) return false;
    memset(masks, 0, size);
    for (size_t l = 0; l < lanes; l++) {
        const uint8_t *codes = sw_codes_of(f, j->members.at[first + l]);
        for (size_t i = 0; i < (size_t)lengths[l]; i++)
            masks[codes[i] * words + i / BITS].lane[l] |= (uint64_t)1 << i % BITS;
    }
    const float p = f->model.nucleotide ? 0.22f : 0.055f;
    for (size_t other = j->triangular ? first + 1 : 0; other < j->others.count; other++) {
        const size_t length = sw_length_of(f, j->others.at[other]);
        uint32_t common[LANES];
        j->kernels->common_subsequences(masks, words, sw_codes_of(f, j->others.at[other]), length,
                                        masks + letters * words, common);
        float *cells = row_of(j, other) + first;
        for (size_t l = 0, end = j->triangular ? SW_MIN(lanes, other - first) : lanes; l < end; l++)
            cells[l] = subsequence_distance((float)common[l], SW_MIN(lengths[l], (float)length),
                                            SW_MAX(lengths[l], (float)length), p);
    }
    free(masks);
    return true;
}

static bool collect_words(void *context, size_t number, int thread) {
    const job *j = context;
    const size_t s = sequence_at(j, number);
    const uint8_t *codes = sw_codes_of(j->family, s);
    const int bits = j->family->model.nucleotide ? 3 : 5;
    uint64_t *set = j->sets + number * j->words, word = 0;
    (void)thread;
    for (size_t i = 0; i < sw_length_of(j->family, s); i++) {
        word = (word << bits | codes[i]) & (((uint64_t)1 << bits * j->word_length) - 1);
        const uint64_t bit = sw_mix(word) & (64 * j->words - 1);
        set[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    j->set_sizes[number] = j->kernels->common_bits(set, set, j->words);
    return true;
}

static bool compare_by_words(void *context, size_t other, int thread) {
    const job *j = context;
    const size_t own = j->triangular ? other : j->members.count + other;
    (void)thread;
    for (size_t m = 0; m < (j->triangular ? other : j->members.count); m++) {
        const double a = j->set_sizes[own], b = j->set_sizes[m], expected = a * b / (64.0 * (double)j->words);
        const double common = j->kernels->common_bits(j->sets + own * j->words, j->sets + m * j->words, j->words);
        const double shared = (common - expected + 1) / (SW_MIN(a, b) - expected + 1);
        row_of(j, other)[m] = (float)(1 - sqrt(SW_MAX(shared, 0)) + 0.1 * fabs(a - b) / (a + b + 1));
    }
    return true;
}

/* Longest common subsequences take quadratic time, so long sequences are compared by their sets of k-mers. */
static swathe_status measure_by_words(job *j) {
    sw_family *f = j->family;
    const size_t count = j->members.count + (j->triangular ? 0 : j->others.count);
    const size_t mean = f->starts[f->count] / f->count;
    for (j->words = 1; 64 * j->words < 3 * mean;) j->words *= 2;
    j->word_length = !f->model.nucleotide ? 4 : mean < 4000 ? 8 : mean < 50000 ? 10 : 13;
    j->sets = calloc(count * j->words, sizeof *j->sets), j->set_sizes = malloc(count * sizeof *j->set_sizes);
    swathe_status status =
        j->sets && j->set_sizes ? sw_family_run(f, "comparing", count, collect_words, j) : sw_fail_memory(f->err);
    if (status == SWATHE_OK) status = sw_family_run(f, "comparing", j->others.count, compare_by_words, j);
    free(j->sets), free(j->set_sizes);
    return status;
}

static bool compare_by_rows(void *context, size_t other, int thread) {
    const job *j = context;
    const uint8_t *own = j->rows + (j->triangular ? other : j->members.count + other) * j->width;
    const float length = (float)sw_length_of(j->family, j->others.at[other]);
    (void)thread;
    for (size_t m = 0; m < (j->triangular ? other : j->members.count); m++) {
        uint32_t paired, equal;
        j->kernels->compare_rows(own, j->rows + m * j->width, j->width, &paired, &equal);
        const float longer = SW_MAX(length, (float)sw_length_of(j->family, j->members.at[m]));
        /* Unpaired letters count in part, or a fragment would seem close to all. */
        row_of(j, other)[m] = 1 - (float)equal / ((float)paired + 0.6f * (longer - (float)paired) + 1);
    }
    return true;
}

/* Columns that few rows have letters in are left out: a large alignment has many. */
static swathe_status measure_by_rows(job *j) {
    sw_family *f = j->family;
    const size_t count = j->members.count + (j->triangular ? 0 : j->others.count);
    uint32_t *kept = calloc(f->columns, sizeof *kept), columns = 0;
    if (!kept) return sw_fail_memory(f->err);
    for (size_t m = 0; m < j->members.count; m++)
        for (size_t at = f->starts[j->members.at[m]]; at < f->starts[j->members.at[m] + 1]; at++) kept[f->places[at]]++;
    for (size_t c = 0; c < f->columns; c++) kept[c] = kept[c] > j->members.count / 50 ? ++columns : 0;
    j->width = (columns / SW_WIDEST_VECTOR + 1) * SW_WIDEST_VECTOR;
    j->rows = calloc((count + 1) * j->width + 1, 1);
    for (size_t number = 0; j->rows && number < count; number++) {
        const size_t s = sequence_at(j, number);
        for (size_t at = f->starts[s]; at < f->starts[s + 1]; at++)
            if (kept[f->places[at]]) j->rows[number * j->width + kept[f->places[at]] - 1] = f->codes[at] + 1;
    }
    const swathe_status status =
        j->rows ? sw_family_run(f, "comparing", j->others.count, compare_by_rows, j) : sw_fail_memory(f->err);
    free(kept), free(j->rows);
    return status;
}

swathe_status sw_measure_distances(sw_family *f, sw_members members, sw_members others, float *cells) {
    job j = {.family = f,
             .kernels = sw_likeness_kernels_for(f->tier),
             .members = members,
             .others = others,
             .cells = cells,
             .triangular = members.at == others.at};
    if (f->columns) return measure_by_rows(&j);
    if (f->starts[f->count] / f->count > (f->model.nucleotide ? LONG_DNA : LONG_PROTEIN)) return measure_by_words(&j);
    return sw_family_run(f, "comparing", (members.count + LANES - 1) / LANES, compare_by_subsequences, &j);
}

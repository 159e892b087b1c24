#include "map/learn.h"

#include "base/error.h"
#include "map/compare.h"
#include "map/ladder.h"
#include "map/pair.h"
#include "map/quality.h"

#include <omp.h>
#include <stdlib.h>

enum { CONFIDENT_MAPQ = 30, NO_DISTANCE = INT32_MIN };

/* What one thread has seen. */
typedef struct {
    sw_error_counts errors;
    swathe_status status;
    size_t bad;
    swathe_error reason;
} lesson;

static void count_errors(swathe_mapper *mapper, const sw_read *read, const sw_place *place, sw_error_counts *counts) {
    if (place->cigar_length || read->ambiguous[0] || 2 * (place->end - place->begin) < read->length) return;
    for (int32_t i = sw_read_begin(read, place); i < sw_read_end(read, place); i++) counts->bases[read->qualities[i]]++;
    for (size_t i = 0, count = sw_list_differences(mapper, read, place->reverse, sw_first_run(place)); i < count; i++) {
        int32_t offset = sw_difference_offset(mapper->differences.at[i]);
        counts->mismatches[read->qualities[place->reverse ? read->length - 1 - offset : offset]]++;
    }
}

/* Returns the pair's distance, or NO_DISTANCE. */
static int32_t observe(swathe_mapper *mapper, const sw_template *t, sw_error_counts *counts) {
    const sw_place *confident[2] = {NULL, NULL};
    for (int mate = 0; mate < t->count; mate++) {
        const sw_read *read = t->reads + mate;
        if (read->chosen < 0 || sw_chosen_mapq(&mapper->setup, t, read) < CONFIDENT_MAPQ) continue;
        confident[mate] = read->places + read->chosen;
        count_errors(mapper, read, confident[mate], counts);
    }
    int64_t distance;
    if (!confident[0] || !confident[1] ||
        !sw_distance_between(&mapper->setup, t, confident[0], confident[1], &distance))
        return NO_DISTANCE;
    return llabs(distance) <= SW_LONGEST_INSERT ? (int32_t)distance : NO_DISTANCE;
}

/* Each thread takes every so many blocks. A pair's distance goes to the index of its first read. */
static void study(swathe_mapper *mapper, const swathe_read *reads, size_t count, int32_t *distances, lesson *out) {
    const size_t thread = (size_t)omp_get_thread_num(), threads = (size_t)omp_get_num_threads();
    for (size_t done = 0, number = 0, size; done < count && out->status == SWATHE_OK; done += size, number++) {
        size = sw_block_size(reads + done, count - done);
        if (number % threads != thread) continue;
        sw_block block;
        out->status = sw_climb(mapper, reads + done, size, &block, &out->bad, &out->reason);
        out->bad += done;
        for (size_t i = 0; out->status == SWATHE_OK && i < block.count; i++)
            distances[block.at[i].reads->input - reads] = observe(mapper, block.at + i, &out->errors);
    }
}

static swathe_status conclude(sw_setup *setup, const lesson *lessons, int threads, int32_t *distances, size_t count,
                              size_t *bad, swathe_error *reason) {
    sw_error_counts errors = {{0}, {0}};
    const lesson *failed = NULL;
    for (const lesson *one = lessons; one < lessons + threads; one++) {
        if (one->status != SWATHE_OK && (!failed || one->bad < failed->bad)) failed = one;
        for (int quality = 0; quality < SW_QUALITY_BYTES; quality++) {
            errors.bases[quality] += one->errors.bases[quality];
            errors.mismatches[quality] += one->errors.mismatches[quality];
        }
    }
    if (failed) {
        *bad = failed->bad;
        return sw_fail(reason, failed->status, "%s", failed->reason.message);
    }
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++)
        if (distances[i] != NO_DISTANCE) distances[pairs++] = distances[i];
    /* With -I nothing is learned, so that a read maps the same in any company. */
    if (setup->options.insert.mean > 0) return SWATHE_OK;
    sw_error_model_fit(&setup->errors, &errors);
    return sw_insert_model_fit(&setup->insert, distances, pairs) ? SWATHE_OK : sw_fail_memory(reason);
}

swathe_status sw_learn(swathe_mapper *const *mappers, int threads, const swathe_read *reads, size_t count, size_t *bad,
                       swathe_error *reason) {
    sw_setup *setup = &mappers[0]->setup;
    lesson *lessons = calloc((size_t)threads, sizeof *lessons);
    int32_t *distances = malloc((count + 1) * sizeof *distances);
    swathe_status status = lessons && distances ? SWATHE_OK : sw_fail_memory(reason);
    if (status == SWATHE_OK) {
        sw_error_model_fit(&setup->errors, NULL);
        sw_insert_model_assume(&setup->insert, &setup->options);
        for (int i = 1; i < threads; i++) mappers[i]->setup = *setup;
        for (size_t i = 0; i < count; i++) distances[i] = NO_DISTANCE;
#pragma omp parallel num_threads(threads)
        study(mappers[omp_get_thread_num()], reads, count, distances, lessons + omp_get_thread_num());
        status = conclude(setup, lessons, threads, distances, count, bad, reason);
        for (int i = 1; i < threads; i++) mappers[i]->setup = *setup;
    }
    free(lessons);
    free(distances);
    return status;
}

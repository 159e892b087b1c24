#include "index/phrases.h"

#include "base/array.h"
#include "base/error.h"

/* Strips are cut independently, so that many searches are in flight. What is left at the end of one joins the first
 * phrase of the next, which stays unique by growing. */
enum { STRIP_BASES = 4096, STRIPS_AT_ONCE = 512, BASES_AT_ONCE = STRIP_BASES * STRIPS_AT_ONCE };

static void mark_strips(swathe_index *index, unsigned shortest, const sw_fm_kernels *kernels, uint64_t begin) {
    const sw_reference *reference = &index->reference;
    const uint32_t length = (uint32_t)SW_MIN(reference->length - begin, BASES_AT_ONCE);
    uint8_t *ends = reference->phrase_ends + begin / 8;
    sw_fm_search going[STRIPS_AT_ONCE], fresh[STRIPS_AT_ONCE];
    size_t going_count = 0, fresh_count = 0;
    for (uint32_t at = 0; at + shortest < length; at += STRIP_BASES)
        fresh[fresh_count++] = (sw_fm_search){reference->bases + begin / 4, .end = at, .enough = at + shortest,
                                              .rare = 1, .limit = SW_MIN(at + STRIP_BASES - 1, length)};
    while (going_count + fresh_count) {
        kernels->start(&index->fm, fresh, fresh_count);
        memcpy(going + going_count, fresh, fresh_count * sizeof *fresh);
        size_t count = going_count + fresh_count;
        kernels->extend(&index->fm, going, count, count / 4);
        going_count = fresh_count = 0;
        for (size_t i = 0; i < count; i++) {
            sw_fm_search search = going[i];
            if (sw_fm_goes_on(&search)) going[going_count++] = search;
            if (search.high - search.low > 1 || search.end < search.enough) continue;
            ends[search.end / 8] |= (uint8_t)(1 << search.end % 8);
            search.enough = search.end + shortest;
            if (search.enough <= search.limit) fresh[fresh_count++] = search;
        }
    }
}

swathe_status sw_mark_phrases(swathe_index *index, unsigned shortest, const sw_fm_kernels *kernels, int threads,
                              const swathe_observer *observer, swathe_error *err) {
    const uint64_t length = index->reference.length, between_reports = (uint64_t)threads * 16 * BASES_AT_ONCE;
    index->reference.phrase_ends[0] = 1;
    for (uint64_t done = 0; done < length; done += between_reports) {
        swathe_progress progress = {"finding unique phrases", "bases", done, (double)done / (double)length};
        swathe_status status = sw_report(observer, progress, err);
        if (status != SWATHE_OK) return status;
        const uint64_t end = SW_MIN(done + between_reports, length);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (uint64_t begin = done; begin < end; begin += BASES_AT_ONCE) mark_strips(index, shortest, kernels, begin);
    }
    return SWATHE_OK;
}

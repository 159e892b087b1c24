#include "job/finish/libraries.h"

#include "base/error.h"

#include <htslib/khash_str2int.h>
#include <inttypes.h>
#include <math.h>

swathe_status sw_libraries_read(sw_libraries *libraries, const char *header, swathe_error *err) {
    libraries->by_group = khash_str2int_init();
    if (!libraries->by_group || !sw_push(&libraries->list, (sw_library){0})) return sw_fail_memory(err);
    SW_FOR_EACH_LINE(line, header, "@RG") { // NOLINT(clang-analyzer-unix.Malloc): the table owns its keys
        const sw_span id = sw_header_field(line, "ID"), name = sw_header_field(line, "LB");
        size_t number = 0;
        while (number < libraries->list.count && !sw_spans_equal(libraries->list.at[number].name, name)) number++;
        if (number == SW_MOST_LIBRARIES)
            return sw_fail(err, SWATHE_ERR_LIMIT, "duplicates are marked in fewer than %d libraries",
                           SW_MOST_LIBRARIES);
        if (number == libraries->list.count && !sw_push(&libraries->list, (sw_library){.name = name}))
            return sw_fail_memory(err);
        if (!id.at) continue;
        char *key = strndup(id.at, (size_t)id.length);
        const bool is_repeated = key && khash_str2int_has_key(libraries->by_group, key);
        if (key && !is_repeated && khash_str2int_set(libraries->by_group, key, (int)number) >= 0) continue;
        free(key);
        if (!is_repeated) return sw_fail_memory(err);
    }
    return SWATHE_OK;
}

size_t sw_library_of(const sw_libraries *libraries, const sw_bam *record) {
    const char *group = libraries->list.count > 1 ? sw_bam_text_tag(record, "RG") : NULL;
    int number;
    return group && khash_str2int_get(libraries->by_group, group, &number) == 0 ? (size_t)number : 0;
}

/* The number of molecules from which `drawn` random draws are expected to give `distinct` different ones. */
static double estimate_size(double drawn, double distinct) {
    double low = distinct, high = drawn * drawn;
    for (int step = 0; step < 100; step++) {
        const double middle = sqrt(low * high);
        *(-middle * expm1(-drawn / middle) < distinct ? &low : &high) = middle;
    }
    return low;
}

bool sw_libraries_tabulate(const sw_libraries *libraries, sw_text *table) {
    bool fits = sw_appendf(table, "#library\tunpaired_reads\tpairs\tunpaired_duplicates\tpair_duplicates\t"
                                  "duplicate_fraction\testimated_library_size\n");
    for (const sw_library *one = libraries->list.at; fits && one < libraries->list.at + libraries->list.count; one++) {
        const uint64_t reads = one->reads[0] + one->reads[1], pairs = one->reads[1] / 2,
                       copies = one->duplicates[1] / 2;
        const sw_span name = one->name.at ? one->name : sw_span_of("*");
        if (!reads) continue;
        fits = sw_appendf(table, "%.*s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%.6f\t", name.length,
                          name.at, one->reads[0], pairs, one->duplicates[0], copies,
                          (double)(one->duplicates[0] + one->duplicates[1]) / (double)reads) &&
               (copies ? sw_appendf(table, "%.0f\n", estimate_size((double)pairs, (double)(pairs - copies)))
                       : sw_appendf(table, "NA\n"));
    }
    return fits;
}

void sw_libraries_free(sw_libraries *libraries) {
    khash_str2int_destroy_free(libraries->by_group);
    free(libraries->list.at);
}

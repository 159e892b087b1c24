/* A shard, through merging, sorting, marking and the report. */
#include "fuzz/target.h"

#include <swathe/merge.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size >= 4 && memcmp(bytes, "CRAM", 4) == 0) return 0; /* that is htslib's to parse */
    const char *path = as_file(bytes, size);
    const swathe_output output = {"fuzzed.bam",      .level = SWATHE_UNCOMPRESSED,
                                  .sort = true,      .mark_duplicates = true,
                                  .memory = 1 << 16, .report = "fuzzed.html"};
    swathe_error err = {""};
    succeeded(swathe_merge(&(swathe_merge_job){&path, 1, output, .threads = 1}, NULL, &err), &err);
    return 0;
}

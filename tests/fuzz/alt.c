/* The .alt file, and the other small text that a job reads: the lines of -H. */
#include "fuzz/target.h"

#include "job/contigs.h"
#include "job/header.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const swathe_index *index = small_index();
    const char *path = as_file(bytes, size);
    const swathe_map_job job = {.header_lines = &path, .header_line_count = 1};
    uint8_t flags[2] = {0};
    sw_text given = {0}, header = {0};
    swathe_error err = {""};
    succeeded(sw_read_alt_file(index, path, &job.observer, flags, &err), &err);
    if (succeeded(sw_gather_given_lines(&job, true, &given, &err), &err) &&
        succeeded(sw_compose_header(index, flags, given.at, size % 2, &header, &err), &err) &&
        (!sw_header_add_program(&header, "") || strncmp(header.at, "@HD\t", 4) != 0))
        abort();
    free(given.at);
    free(header.at);
    return 0;
}

/* The index file. Its header's checksum is put right, so that the checks behind that are reached. */
#include "fuzz/target.h"

#include "index/file.h"

#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    sw_index_header *header = malloc(size + 1);
    swathe_index *index = calloc(1, sizeof *index);
    if (!header || !index) abort();
    memcpy(header, bytes, size);
    if (size >= sizeof *header)
        header->header_checksum = XXH3_64bits(header, offsetof(sw_index_header, header_checksum));
    swathe_error err = {""};
    const swathe_index_options options = {.threads = 1, .mmap = size % 128 == 0};
    if (succeeded(sw_index_read(index, as_file(header, size), &options, &err), &err) && index->bytes != size) abort();
    swathe_index_close(index);
    free(header);
    return 0;
}

/* Alignments in any of their formats. */
#include "fuzz/target.h"

#include <swathe/alignment.h>

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = as_file(bytes, size);
    swathe_alignment *first, *second;
    swathe_error err = {""};
    if (!succeeded(swathe_alignment_read(path, &first, &err), &err)) return 0;
    for (size_t r = 0; r < first->count; r++)
        if (strlen(first->rows[r].letters) != first->columns) abort();
    if (swathe_sequences_read(path, &second, &err) != SWATHE_OK || second->count != first->count) abort();
    swathe_alignment_free(first), swathe_alignment_free(second);
    return 0;
}

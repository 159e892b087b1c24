/* A reference, through to its index. */
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    swathe_index *index;
    swathe_error err = {""};
    if (succeeded(swathe_index_build(as_file(bytes, size), &(swathe_index_options){.threads = 1}, &index, &err),
                  &err) &&
        !swathe_index_describe(index).contigs)
        abort();
    swathe_index_close(index);
    return 0;
}

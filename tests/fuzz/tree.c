/* A matrix of distances, or an alignment, all the way to its tree. */
#include "fuzz/target.h"

#include <swathe/tree.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const swathe_tree_options options = {.midpoint = true, .estimate_saturated = true, .distance.threads = 1};
    swathe_tree *tree;
    swathe_error err = {""};
    if (succeeded(swathe_tree_of_file(as_file(bytes, size), &options, &tree, &err), &err)) {
        if (tree->count != 2 * tree->leaves - 1 || swathe_tree_write(tree, "/dev/null", &err) != SWATHE_OK) abort();
        swathe_tree_free(tree);
    }
    return 0;
}

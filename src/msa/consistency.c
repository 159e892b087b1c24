/* The default method: units are aligned by the chances of all their pairs, made consistent, and then refined. */
#include "msa/clusters.h"

enum { MOST_ALIGNED_TWICE = 20000, USUAL_ROUNDS = 1 };

swathe_status sw_align_by_consistency(sw_family *f) {
    if (f->count < 3) return sw_align_progressively(f);
    /* Where the guide tree decides more than the order of single sequences, it comes from a first alignment. */
    const bool twice = f->count > sw_affordable_units(f) && f->count <= MOST_ALIGNED_TWICE;
    swathe_status status = twice ? sw_align_progressively(f) : SWATHE_OK;
    if (status != SWATHE_OK) return status;
    const int rounds = f->options->rounds ? f->options->rounds : USUAL_ROUNDS;
    sw_units units;
    sw_cluster_tree tree = {0};
    status = sw_units_init(&units, f);
    if (status == SWATHE_OK) status = sw_cluster_tree_build(&tree, &units);
    if (status == SWATHE_OK && rounds > 0) status = sw_cluster_tree_refine(&tree, rounds);
    if (status == SWATHE_OK) sw_units_place(&units, tree.places);
    sw_cluster_tree_free(&tree), sw_units_free(&units);
    return status;
}

/* Maximal unique matches. First come the maximal matches that are unique in the reference. One of those is repeated in
 * its query just if another of that query's covers the same letters of the reference. */
#include "base/error.h"
#include "kmer/suffix/tree.h"

#include <stdlib.h>

typedef SW_ARRAY(swathe_unique_match) match_list;

/* Pairs a row of the reference with those on one side that share more than `beyond` letters with it. */
static inline bool pair_with_side(const swathe_suffix_tree *tree, int32_t row, int step, int32_t beyond,
                                  match_list *matches) {
    const int32_t own = tree->suffixes[row];
    for (int32_t length = INT32_MAX;;) {
        length = SW_MIN(length, tree->lcp[row + (step > 0)]);
        if (length <= beyond) return true;
        row += step;
        const int32_t other = tree->suffixes[row];
        if (tree->text[own - 1] && tree->text[own - 1] == tree->text[other - 1]) continue;
        const swathe_unique_match match = {sw_suffix_place(tree, own, length), sw_suffix_place(tree, other, length),
                                           length};
        if (!sw_push(matches, match)) return false;
    }
}

static bool list_unique_in_reference(const swathe_suffix_tree *tree, int32_t too_short, match_list *matches) {
    const int32_t reference_end = tree->starts[tree->reference_count];
    int32_t last = -1;
    int32_t above = too_short, below = INT32_MAX; /* what it shares with the reference's rows beside it */
    for (int32_t row = 0; row <= tree->rows; row++) {
        if (row < tree->rows) sw_prefetch_letter_before(tree, row);
        below = SW_MIN(below, tree->lcp[row]);
        if (row < tree->rows && tree->suffixes[row] >= reference_end) continue;
        below = SW_MAX(below, too_short);
        const int32_t beyond = SW_MAX(above, below);
        if (last >= 0 &&
            !(pair_with_side(tree, last, -1, beyond, matches) && pair_with_side(tree, last, 1, beyond, matches)))
            return false;
        last = row, above = below, below = INT32_MAX;
    }
    return true;
}

/* By the query's strand, then the sequence of the reference. */
static int compare_strands(const swathe_unique_match *a, const swathe_unique_match *b) {
    if (a->query.sequence != b->query.sequence) return a->query.sequence < b->query.sequence ? -1 : 1;
    if (a->query.reverse != b->query.reverse) return a->query.reverse - b->query.reverse;
    return (a->reference.sequence > b->reference.sequence) - (a->reference.sequence < b->reference.sequence);
}

static int compare_matches(const void *first, const void *second) {
    const swathe_unique_match *a = first, *b = second;
    const int order = compare_strands(a, b);
    if (order) return order;
    return a->reference.begin != b->reference.begin ? a->reference.begin - b->reference.begin : b->length - a->length;
}

static void drop_covered(match_list *matches) {
    qsort(matches->at, matches->count, sizeof *matches->at, compare_matches);
    size_t kept = 0;
    int32_t covered = 0;
    for (size_t i = 0; i < matches->count; i++) {
        const swathe_unique_match match = matches->at[i], *next = i + 1 < matches->count ? matches->at + i + 1 : NULL;
        const int32_t end = match.reference.begin + match.length;
        if (end > covered && (!next || compare_matches(&match, next))) matches->at[kept++] = match;
        covered = next && compare_strands(&match, next) ? 0 : SW_MAX(covered, end);
    }
    matches->count = kept;
}

swathe_status swathe_unique_matches(const swathe_suffix_tree *tree, int min_length, swathe_unique_match **out,
                                    size_t *count, swathe_error *err) {
    *out = NULL, *count = 0;
    if (!tree->reference_count || tree->reference_count == tree->sequence_count)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "unique matches need a reference and another sequence");
    match_list matches = {0};
    if (!sw_reserve(&matches, 0) || !list_unique_in_reference(tree, SW_MAX(min_length, 1) - 1, &matches)) {
        free(matches.at);
        return sw_fail_memory(err);
    }
    drop_covered(&matches);
    *out = matches.at, *count = matches.count;
    return SWATHE_OK;
}

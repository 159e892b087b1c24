/* Alignments that may be reported, kept apart from the block of the database that they were found in.
 * An E-value needs the database's size, which is known only at its end, so a hit has a rate: E per unit of size. */
#ifndef SW_SEARCH_HITS_H
#define SW_SEARCH_HITS_H

#include "search/queries.h"

typedef struct {
    const sw_frame *frame;
    uint64_t target;          /* its number in the database */
    swathe_pairing alignment; /* without its CIGAR */
    sw_column_counts counts;
    uint32_t gap_opens;
    double rate, gate_rate; /* the second is that of the masked score that let the pair through, or 0 */
    double best_rate;       /* these two are of the target's best hit, once sorted */
    int32_t best_score;
    /* One allocation: the target's name and a NUL, the view if wanted and a NUL, and for profiles, the target's code at
     * each of the query's aligned positions. */
    char *text;
    size_t view, codes;
} sw_found;

typedef SW_ARRAY(sw_found) sw_found_list;

/* `found` has its frame, target, alignment and rates. False when out of memory. */
bool sw_found_add(sw_found_list *list, const sw_scoring *scoring, const sw_named *target, sw_found found);

/* Drops the hits from `first` on that are not within both rates. */
void sw_found_prune(sw_found_list *list, size_t first, double rate, double gate_rate);

/* By query, then by target with the best first, then best first. */
void sw_found_sort(sw_found *found, size_t count);

/* Frees the hits from `first` on, but not the list. */
void sw_found_truncate(sw_found_list *list, size_t first);

/* Appends the hit, whose rate has become its E-value, in the format asked for. False when out of memory. */
bool sw_put_found(const sw_scoring *scoring, const sw_found *found, sw_text *out);

#endif

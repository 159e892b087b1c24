/* Finds duplicates. Each mapped primary leaves a signature of where it and its mate lie. Sorted, equal signatures are
 * adjacent, and all but the best of them are duplicates. No window limits this, and no pile of reads overflows it. */
#ifndef SW_JOB_FINISH_DUPLICATES_H
#define SW_JOB_FINISH_DUPLICATES_H

#include "io/bam.h"
#include "io/sort/entry.h"

#include <swathe/core.h>

typedef struct sw_duplicates sw_duplicates;

/* `header` must outlive it. *out is set even on failure, and must be freed. */
swathe_status sw_duplicates_new(const char *header, uint64_t memory, int workers, const char *folder,
                                sw_duplicates **out, swathe_error *err);
void sw_duplicates_free(sw_duplicates *duplicates);

/* The better of two duplicates has the higher sum of this over its reads. */
uint32_t sw_duplicate_score(const sw_bam *record);

/* Takes any record, which will later be asked about by `key`. Keys' minor halves follow the input's order. `score` is
 * that of the read, and of its mate if that is mapped. Different workers may add at the same time. */
swathe_status sw_duplicates_add(sw_duplicates *duplicates, int worker, const sw_bam *record, sw_sort_key key,
                                uint32_t score, swathe_error *err);

/* Ends the adding. */
swathe_status sw_duplicates_decide(sw_duplicates *duplicates, const swathe_observer *observer, swathe_error *err);

/* Must be called for every key that was added, in order. */
swathe_status sw_duplicates_ask(sw_duplicates *duplicates, sw_sort_key key, bool *is_duplicate, swathe_error *err);

/* How many reads are duplicates. */
uint64_t sw_duplicates_count(const sw_duplicates *duplicates);

/* Appends the table of metrics, a row for each library. False when out of memory. */
bool sw_duplicates_tabulate(const sw_duplicates *duplicates, sw_text *table);

#endif

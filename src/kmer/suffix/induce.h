/* Suffix sorting of any bytes: about a third are sorted directly, and the others induced from them as in Nong, Zhang
 * and Chan's SA-IS. */
#ifndef SW_KMER_SUFFIX_INDUCE_H
#define SW_KMER_SUFFIX_INDUCE_H

#include <swathe/core.h>

/* Sorts the `length` non-empty suffixes, a prefix before what it begins. `observer` may be NULL. */
swathe_status sw_sort_suffixes(const uint8_t *text, int32_t length, int32_t *suffixes, const swathe_observer *observer,
                               swathe_error *err);

/* Refuses a text that is too long, or that needs more memory than the machine has. */
swathe_status sw_check_text_size(uint64_t length, unsigned bytes_per_letter, swathe_error *err);

#endif

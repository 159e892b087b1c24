/* Low-complexity regions. Each function sets masked[i] for their letters, and leaves the rest alone. */
#ifndef SW_SEARCH_MASK_H
#define SW_SEARCH_MASK_H

#include <stdbool.h>
#include <stdint.h>

/* Windows of low entropy, as in the first stage of SEG (Wootton and Federhen 1993). */
void sw_mask_protein(const uint8_t *codes, int32_t length, bool *masked);

/* The repeated triplets of windows that have many, by DUST's score (Morgulis and others 2006). */
void sw_mask_dna(const uint8_t *codes, int32_t length, bool *masked);

#endif

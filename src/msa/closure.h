/* Which letters have been put in one column, and the order among all letters that follows from it. */
#ifndef SW_MSA_CLOSURE_H
#define SW_MSA_CLOSURE_H

#include "msa/family.h"

enum { SW_CLOSURE_LONGEST = UINT16_MAX };

typedef struct {
    sw_family *family;
    /* For each letter and sequence: how many of that sequence's letters must stand before it or with it. */
    uint16_t *reach;
    uint16_t *joined; /* room for one such row */
} sw_closure;

typedef struct {
    uint32_t sequence, position;
} sw_letter;

/* These two return false when out of memory. Release it with free(closure.reach). */
bool sw_closure_init(sw_closure *closure, sw_family *family);

/* Sets the family's places and columns. */
bool sw_closure_lay_out(const sw_closure *closure);

/* Whether `a` must stand before `b` or with it. */
static inline bool sw_closure_reaches(const sw_closure *c, sw_letter a, sw_letter b) {
    return c->reach[(c->family->starts[b.sequence] + b.position) * c->family->count + a.sequence] > a.position;
}

/* Puts two letters, of which neither reaches the other, in one column. */
void sw_closure_join(sw_closure *closure, sw_letter a, sw_letter b);

#endif

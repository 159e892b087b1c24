#include "msa/closure.h"

#include <stdlib.h>

static uint16_t *row_of(const sw_closure *c, sw_letter letter) {
    return c->reach + (c->family->starts[letter.sequence] + letter.position) * c->family->count;
}

bool sw_closure_init(sw_closure *c, sw_family *f) {
    *c = (sw_closure){f, calloc((f->starts[f->count] + 1) * f->count, sizeof *c->reach), NULL};
    if (!c->reach) return false;
    c->joined = c->reach + f->starts[f->count] * f->count;
    for (uint32_t s = 0; s < f->count; s++)
        for (uint32_t i = 0; i < sw_length_of(f, s); i++) row_of(c, (sw_letter){s, i})[s] = (uint16_t)(i + 1);
    return true;
}

static inline int reached_by(const sw_closure *c, sw_letter a, sw_letter b, sw_letter letter) {
    return sw_closure_reaches(c, a, letter) + sw_closure_reaches(c, b, letter);
}

/* The first letter from `low` on that a or b reaches, or the sequence's end. It is mostly near, or there is none. */
static sw_letter first_reached(const sw_closure *c, sw_letter a, sw_letter b, sw_letter low) {
    sw_letter high = {low.sequence, (uint32_t)sw_length_of(c->family, low.sequence)};
    if (!high.position || !reached_by(c, a, b, (sw_letter){high.sequence, high.position - 1})) return high;
    for (uint32_t step = 1; low.position < high.position; step = SW_MIN(2 * step, SW_CLOSURE_LONGEST)) {
        const sw_letter probe = {low.sequence, low.position + SW_MIN(step - 1, (high.position - low.position) / 2)};
        if (reached_by(c, a, b, probe)) high = probe;
        else low.position = probe.position + 1;
    }
    return low;
}

void sw_closure_join(sw_closure *c, sw_letter a, sw_letter b) {
    const size_t count = c->family->count;
    uint16_t *restrict joined = c->joined;
    const uint16_t *of_a = row_of(c, a), *of_b = row_of(c, b);
    for (size_t s = 0; s < count; s++) joined[s] = SW_MAX(of_a[s], of_b[s]);
    /* Whatever one of the two reached, and the other did not, now has all that is before either before it. */
    for (uint32_t s = 0; s < count; s++) {
        const uint32_t length = (uint32_t)sw_length_of(c->family, s);
        for (sw_letter at = first_reached(c, a, b, (sw_letter){s, SW_MAX(joined[s], 1) - 1});
             at.position < length && reached_by(c, a, b, at) == 1; at.position++) {
            uint16_t *restrict row = row_of(c, at);
            for (size_t t = 0; t < count; t++) row[t] = SW_MAX(row[t], joined[t]);
        }
    }
}

typedef struct {
    size_t before; /* letters that reach it: more than for any that must stand before it */
    sw_letter letter;
} ranked;

static int compare_ranks(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    return (a->before > b->before) - (a->before < b->before);
}

/* Each letter goes as far left as those before it allow. */
bool sw_closure_lay_out(const sw_closure *c) {
    sw_family *f = c->family;
    ranked *order = malloc((f->starts[f->count] + 1) * sizeof *order), *end = order;
    if (!order) return false;
    for (uint32_t s = 0; s < f->count; s++)
        for (uint32_t i = 0; i < sw_length_of(f, s); i++, end++) {
            *end = (ranked){0, {s, i}};
            for (size_t t = 0; t < f->count; t++) end->before += row_of(c, end->letter)[t];
        }
    qsort(order, (size_t)(end - order), sizeof *order, compare_ranks);
    for (const ranked *r = order; r < end; r++) {
        uint32_t place = 0;
        for (uint32_t t = 0; t < f->count; t++) {
            uint32_t before = row_of(c, r->letter)[t];
            before -= before && sw_closure_reaches(c, r->letter, (sw_letter){t, before - 1});
            if (before) place = SW_MAX(place, f->places[f->starts[t] + before - 1] + 1);
        }
        f->places[f->starts[r->letter.sequence] + r->letter.position] = place;
        f->columns = SW_MAX(f->columns, (size_t)place + 1);
    }
    free(order);
    return true;
}

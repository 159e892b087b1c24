/* A general hidden Markov model, and the letters that it reads. */
#ifndef SW_HMM_GENERAL_MODEL_H
#define SW_HMM_GENERAL_MODEL_H

#include "base/array.h"
#include "io/output.h"

#include <swathe/markov.h>

enum { SW_MOST_SYMBOLS = '~' - ' ', SW_BREAK = 0xfe, SW_NO_SYMBOL = 0xff };

/* Any smaller probability is 0, so that a step of a path is always well within a double's range. */
#define SW_LEAST_CHANCE 1e-50

typedef struct {
    char *name, *label; /* the label may be NULL */
} sw_markov_state;

struct swathe_markov {
    size_t states, symbols;
    char alphabet[SW_MOST_SYMBOLS + 1];
    char breaks[SW_MOST_SYMBOLS + 1]; /* letters that part a sequence into runs, each read on its own */
    uint8_t code_of[256];
    bool ends; /* whether a run's last state must go to the end */
    sw_markov_state *names;
    double *chances; /* in rows that each sum to 1; counts are laid out in the same way */
};

/* The row of the transitions from a state, of which the last is to the end. "State" `states` is the start. */
static inline size_t sw_next_row(const swathe_markov *m, size_t state) { return state * (m->states + 1); }
static inline size_t sw_emit_row(const swathe_markov *m, size_t state) {
    return sw_next_row(m, m->states + 1) + state * m->symbols;
}
static inline size_t sw_chance_count(const swathe_markov *m) { return sw_emit_row(m, m->states); }

static inline const char *sw_label_of(const swathe_markov *m, size_t state) {
    return m->names[state].label ? m->names[state].label : m->names[state].name;
}

/* Without names, and with every chance 0. NULL `breaks` are DNA's ambiguous letters if the alphabet is DNA's. */
swathe_status sw_markov_create(size_t states, const char *alphabet, const char *breaks, swathe_markov **out,
                               swathe_error *err);

swathe_status sw_markov_write(const swathe_markov *model, sw_output *output, swathe_error *err);

/* `codes` may be `letters`. `err` holds just the reason, for the caller to say where. */
swathe_status sw_markov_encode(const swathe_markov *model, const char *letters, size_t length, uint8_t *codes,
                               swathe_error *err);

/* Letters without a break among them. */
typedef struct {
    const uint8_t *codes;
    size_t offset, length;
} sw_coded_run;

/* Moves from `run`, which starts zeroed, to the next one of the sequence. False after the last. */
bool sw_next_run(const uint8_t *codes, size_t length, sw_coded_run *run);

#endif

/* The sequences of one call, the threads that work on them, and the alignment that a method finds. */
#ifndef SW_MSA_FAMILY_H
#define SW_MSA_FAMILY_H

#include "base/progress.h"
#include "msa/pairer.h"

#include <swathe/msa.h>

typedef struct {
    const swathe_alignment *input;
    const swathe_msa_options *options;
    size_t count, *starts; /* sequence s has the letters from starts[s] up to starts[s + 1] */
    size_t longest;
    uint8_t *codes;
    uint32_t *places; /* the result: each letter's column, */
    size_t columns;   /* and how many there are */
    sw_msa_model model;
    swathe_tier tier;
    int threads;
    sw_pairer *pairers; /* one for each thread */
    sw_shared_progress progress;
    swathe_error *err;
} sw_family;

/* Release it with sw_family_free, even after a failure. */
swathe_status sw_family_init(sw_family *family, const swathe_alignment *sequences, bool nucleotide,
                             const swathe_msa_options *options, swathe_error *err);
void sw_family_free(sw_family *family);

static inline size_t sw_length_of(const sw_family *f, size_t s) { return f->starts[s + 1] - f->starts[s]; }
static inline const uint8_t *sw_codes_of(const sw_family *f, size_t s) { return f->codes + f->starts[s]; }

/* Starts a stage of the work, whose steps any thread then counts. A step is false once the observer has cancelled. */
void sw_family_begin(sw_family *family, const char *stage, size_t steps);
static inline bool sw_family_step(sw_family *f) { return sw_progress_add(&f->progress, 1, NULL) == SWATHE_OK; }

/* A stage that is not done was cancelled, or else ran out of memory. */
swathe_status sw_family_outcome(sw_family *family, bool done);

/* A task returns whether it is done. `thread` is below family->threads. */
typedef bool sw_msa_task(void *context, size_t number, int thread);

/* Runs the tasks numbered below `count`, started in that order, until one is not done. */
bool sw_family_share(const sw_family *family, size_t count, sw_msa_task *task, void *context);

/* A whole stage, in which each task is a step. */
swathe_status sw_family_run(sw_family *family, const char *stage, size_t count, sw_msa_task *task, void *context);

/* The alignment that `places` describes. */
swathe_status sw_family_rows(const sw_family *family, swathe_alignment **out);

/* The methods. Each sets `places` and `columns`. */
swathe_status sw_align_by_consistency(sw_family *family);
swathe_status sw_align_progressively(sw_family *family);
swathe_status sw_align_by_segments(sw_family *family);
swathe_status sw_align_exactly(sw_family *family);
swathe_status sw_align_by_hmm(sw_family *family);

#endif

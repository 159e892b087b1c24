#include "msa/family.h"

#include "base/error.h"
#include "base/machine.h"
#include "msa/rows.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_SEQUENCES = 1000000, LONGEST_SEQUENCE = 1000000 };

static swathe_status encode(sw_family *f) {
    size_t room = 1;
    for (size_t s = 0; s < f->count; s++) room += strlen(f->input->rows[s].letters);
    f->starts = calloc(f->count + 1, sizeof *f->starts), f->codes = malloc(room);
    if (!f->starts || !f->codes) return sw_fail_memory(f->err);
    for (size_t s = 0, at = 0; s < f->count; s++) {
        for (const char *letter = f->input->rows[s].letters; *letter; letter++)
            if (!swathe_is_gap(*letter)) f->codes[at++] = f->model.code_of[(uint8_t)*letter];
        f->starts[s + 1] = at;
        f->longest = SW_MAX(f->longest, sw_length_of(f, s));
        if (f->longest > LONGEST_SEQUENCE)
            return sw_fail(f->err, SWATHE_ERR_LIMIT, "record %zu (%.80s): it is past the limit of %d letters", s + 1,
                           f->input->rows[s].name, LONGEST_SEQUENCE);
    }
    return (f->places = calloc(f->starts[f->count] + 1, sizeof *f->places)) ? SWATHE_OK : sw_fail_memory(f->err);
}

swathe_status sw_family_init(sw_family *f, const swathe_alignment *sequences, bool nucleotide,
                             const swathe_msa_options *options, swathe_error *err) {
    *f = (sw_family){.input = sequences, .options = options, .count = sequences->count, .err = err};
    if (options->threads < 0 || options->threads > SW_MOST_THREADS)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "threads must be from 0 to %d", SW_MOST_THREADS);
    if (!f->count) return sw_fail(err, SWATHE_ERR_FORMAT, "there are no sequences");
    if (f->count > MOST_SEQUENCES)
        return sw_fail(err, SWATHE_ERR_LIMIT, "%zu sequences are past the limit of %d", f->count, MOST_SEQUENCES);
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &f->tier, err);
    if (status == SWATHE_OK) status = sw_msa_model_init(&f->model, nucleotide, err);
    if (status != SWATHE_OK) return status;
    f->threads = sw_thread_count(options->threads);
    if (!(f->pairers = calloc((size_t)f->threads, sizeof *f->pairers))) return sw_fail_memory(err);
    for (int t = 0; t < f->threads; t++)
        f->pairers[t] = (sw_pairer){.model = &f->model, .kernels = sw_posterior_kernels_for(f->tier)};
    return encode(f);
}

void sw_family_free(sw_family *f) {
    for (int t = 0; f->pairers && t < f->threads; t++) sw_pairer_free(f->pairers + t);
    free(f->pairers), free(f->starts), free(f->codes), free(f->places);
}

swathe_status sw_family_rows(const sw_family *f, swathe_alignment **out) {
    const swathe_status status = sw_check_room(f->count, f->columns, f->err);
    if (status != SWATHE_OK) return status;
    sw_draft draft = {0};
    bool fits = true;
    for (size_t s = 0; fits && s < f->count; s++)
        fits = sw_place_row(&draft, f->input->rows + s, false, f->places + f->starts[s], f->columns);
    return sw_finish_rows(&draft, fits, f->model.nucleotide, out, f->err);
}

void sw_family_begin(sw_family *f, const char *stage, size_t steps) {
    f->progress =
        (sw_shared_progress){.observer = &f->options->observer, .stage = stage, .unit = "steps", .total = steps};
    (void)sw_progress_add(&f->progress, 0, NULL); /* if that cancels, so does the first step */
}

swathe_status sw_family_outcome(sw_family *f, bool done) {
    if (f->progress.cancelled) return sw_progress_add(&f->progress, 0, f->err);
    return done ? SWATHE_OK : sw_fail_memory(f->err);
}

bool sw_family_share(const sw_family *f, size_t count, sw_msa_task *task, void *context) {
    atomic_bool done = true;
    atomic_size_t next = 0;
#pragma omp parallel num_threads(f->threads) if (count > 1)
    for (size_t number; done && (number = next++) < count;)
        if (!task(context, number, omp_get_thread_num())) done = false;
    return done;
}

typedef struct {
    sw_family *family;
    sw_msa_task *task;
    void *context;
} counted_task;

static bool run_counted(void *context, size_t number, int thread) {
    const counted_task *c = context;
    return c->task(c->context, number, thread) && sw_family_step(c->family);
}

swathe_status sw_family_run(sw_family *f, const char *stage, size_t count, sw_msa_task *task, void *context) {
    sw_family_begin(f, stage, count);
    return sw_family_outcome(f, sw_family_share(f, count, run_counted, &(counted_task){f, task, context}));
}

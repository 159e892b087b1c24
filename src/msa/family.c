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

swathe_status sw_family_run(const sw_family *f, const char *stage, size_t count, sw_msa_task *task, void *context) {
    atomic_int status = SWATHE_OK;
    atomic_size_t next = 0;
#pragma omp parallel num_threads(f->threads) if (count > 1)
    for (size_t number; status == SWATHE_OK && (number = next++) < count;) {
        const int thread = omp_get_thread_num();
        const swathe_progress progress = {stage, "steps", number, (double)number / (double)count};
        if (!thread && sw_report(&f->options->observer, progress, f->err) != SWATHE_OK) status = SWATHE_ERR_CANCELLED;
        else if (!task(context, number, thread)) status = SWATHE_ERR_MEMORY;
    }
    return status == SWATHE_ERR_MEMORY ? sw_fail_memory(f->err) : (swathe_status)status;
}

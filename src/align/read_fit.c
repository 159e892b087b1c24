#include "align/read_fit.h"

#include "simd/inline.h"

#include <swathe/cigar.h>

#include <stdlib.h>

enum {
    MOST_BATCH_BYTES = 64 << 20, /* a job whose batch would be larger goes to a kernel with fewer lanes */
    LONGEST_NARROW_JOB = 1500    /* a longer one that has lost much so far is unlikely to fit 8 bits */
};

/* One lane of a filled batch. */
typedef struct {
    const uint8_t *cells;
    size_t cell_step, row_step, cell_bytes;
    size_t best; /* the column that holds the best of its row */
    int64_t full;
} lane;

/* The loss up to an aligned pair; `full` if the cell is dead. */
SPECIALISED int64_t loss_at(lane cells, size_t row, size_t column) {
    uint32_t credit = 0;
    memcpy(&credit, cells.cells + row * cells.row_step + column * cells.cell_step, cells.cell_bytes);
    return cells.full - credit;
}

SPECIALISED size_t best_column(lane cells, size_t row) {
    size_t column = 0;
    for (int64_t best = loss_at(cells, row, cells.best); loss_at(cells, row, column) != best;) column++;
    return column;
}

/* Sets the job's loss and query_end, and returns the last pair's column. */
SPECIALISED size_t find_end(lane cells, const sw_band_losses *losses, sw_fit *job) {
    size_t best_row = job->length - 1;
    int64_t best = loss_at(cells, best_row, cells.best), clip = job->end_clip;
    for (size_t row = best_row; row-- && (clip += losses->unaligned_base) <= best;) {
        int64_t loss = loss_at(cells, row, cells.best) + clip;
        if (loss > best) continue;
        if (loss == best && best_column(cells, row) == best_column(cells, best_row)) continue;
        best = loss;
        best_row = row;
    }
    job->settled = best < cells.full || job->loss_to_beat <= cells.full;
    job->found = best < SW_MIN(cells.full, job->loss_to_beat);
    job->loss = (uint32_t)best;
    job->query_end = (uint32_t)best_row + 1;
    return job->found ? best_column(cells, best_row) : 0;
}

/* Finds the shortest gap that reaches the pair at (*row, *column) with the given loss, and moves to the pair before. */
SPECIALISED uint32_t cross_gap(lane cells, const sw_band_losses *losses, size_t width, int64_t loss, size_t *row,
                               size_t *column) {
    int64_t deletion = losses->deletion_first, insertion = losses->insertion_first;
    for (size_t gap = 1;; gap++, deletion += losses->deletion_next, insertion += losses->insertion_next) {
        if (gap <= *column && loss_at(cells, *row - 1, *column - gap) + deletion == loss) {
            *row -= 1;
            *column -= gap;
            return swathe_cigar_make(SWATHE_CIGAR_DELETION, (uint32_t)gap);
        }
        if (gap < *row && *column + gap < width && loss_at(cells, *row - 1 - gap, *column + gap) + insertion == loss) {
            *row -= 1 + gap;
            *column += gap;
            return swathe_cigar_make(SWATHE_CIGAR_INSERTION, (uint32_t)gap);
        }
    }
}

/* Walking back, staying on the diagonal whenever that is optimal pushes each gap as far left as it can go. */
SPECIALISED void trace(lane cells, sw_fitter *fitter, sw_fit *job) {
    const sw_band_losses *losses = &fitter->losses;
    size_t column = find_end(cells, losses, job), row = job->query_end - 1, run_end = row + 1, count = 0;
    if (!job->found) return;
    uint32_t *cigar = fitter->cigars.at + fitter->cigars.count;
    for (int64_t loss = loss_at(cells, row, column); row && loss;) {
        loss -= sw_band_pair_loss(losses, (unsigned)job->query[row] + job->target[row + column], 0);
        if (loss == loss_at(cells, row - 1, column)) {
            row--;
            continue;
        }
        if (loss == job->start_clip + (int64_t)row * losses->unaligned_base) break;
        cigar[count++] = swathe_cigar_make(SWATHE_CIGAR_MATCH, (uint32_t)(run_end - row));
        cigar[count++] = cross_gap(cells, losses, job->width, loss, &row, &column);
        loss = loss_at(cells, row, column);
        run_end = row + 1;
    }
    if (!loss_at(cells, row, column)) row = 0; /* nothing is lost up to here, so it all matches */
    cigar[count++] = swathe_cigar_make(SWATHE_CIGAR_MATCH, (uint32_t)(run_end - row));
    for (size_t i = 0, j = count - 1; i < j; i++, j--) {
        uint32_t swapped = cigar[i];
        cigar[i] = cigar[j];
        cigar[j] = swapped;
    }
    job->query_begin = (uint32_t)row;
    job->target_begin = (uint32_t)(row + column);
    job->cigar = fitter->cigars.count;
    job->cigar_length = count;
    fitter->cigars.count += count;
}

static size_t cell_bytes_of(const sw_band_kernel *kernel, size_t rows, size_t width) {
    size_t bytes = rows * (width + 1) * kernel->lanes * kernel->cell_bytes;
    return (bytes + SW_WIDEST_VECTOR - 1) / SW_WIDEST_VECTOR * SW_WIDEST_VECTOR;
}

typedef struct {
    size_t rows, width;
} extent;

static bool run_batch(sw_fitter *fitter, const sw_band_kernel *kernel, sw_fit **jobs, size_t count, extent size) {
    sw_band_batch batch = {.losses = fitter->losses, .rows = size.rows, .width = size.width};
    size_t cell_bytes = cell_bytes_of(kernel, batch.rows, batch.width);
    if (!sw_reserve(&fitter->memory, SW_WIDEST_VECTOR + cell_bytes + sw_band_scratch_bytes(batch.rows, batch.width)))
        return false;
    uint8_t *cells = fitter->memory.at + -(uintptr_t)fitter->memory.at % SW_WIDEST_VECTOR;
    batch.cells = cells;
    batch.scratch = cells + cell_bytes;
    for (size_t i = 0; i < SW_BAND_MOST_LANES; i++) {
        const sw_fit *job = jobs[i < count ? i : 0];
        batch.queries[i] = job->query;
        batch.targets[i] = job->target;
        batch.start_clips[i] = job->start_clip;
        batch.widths[i] = job->width;
    }
    kernel->fill(&batch);
    fitter->cells_filled += count * batch.rows * batch.width;
    size_t step = kernel->lanes * kernel->cell_bytes, row_step = step * (batch.width + 1);
    for (size_t i = 0; i < count; i++) {
        if (!sw_reserve_more(&fitter->cigars, 2 * (size_t)jobs[i]->length)) return false;
        switch (kernel->cell_bytes) {
        case 1: trace((lane){cells + i, step, row_step, 1, batch.width, UINT8_MAX}, fitter, jobs[i]); break;
        case 2: trace((lane){cells + 2 * i, step, row_step, 2, batch.width, UINT16_MAX}, fitter, jobs[i]); break;
        default: trace((lane){cells + 4 * i, step, row_step, 4, batch.width, UINT32_MAX}, fitter, jobs[i]);
        }
    }
    return true;
}

/* Takes as many jobs as can share a batch, and sets its size; none if the first does not suit the kernel. */
static size_t take_batch(const sw_band_kernel *kernel, sw_fit *const *jobs, size_t left, extent *size) {
    size_t count = 0, readable = SIZE_MAX;
    for (*size = (extent){0, 0}; count < SW_MIN(left, kernel->lanes); count++) {
        const sw_fit *job = jobs[count];
        const extent grown = {SW_MAX(size->rows, job->length), SW_MAX(size->width, job->width)};
        readable = SW_MIN(readable, job->length + job->width + sw_fit_overread(job->length));
        if (kernel->cell_bytes == 1 && job->length > LONGEST_NARROW_JOB && job->loss_to_beat > UINT8_MAX) break;
        if (kernel->lanes > 1 && (job->start_clip >= UINT8_MAX || grown.rows + grown.width + 16 > readable ||
                                  cell_bytes_of(kernel, grown.rows, grown.width) > MOST_BATCH_BYTES))
            break;
        *size = grown;
    }
    return count;
}

/* Runs the waiting jobs that suit the kernel. Those that it cannot settle stay waiting, in order. */
static bool run_kernel(sw_fitter *fitter, const sw_band_kernel *kernel) {
    sw_fit **jobs = fitter->waiting.at;
    size_t left = 0;
    for (size_t first = 0; first < fitter->waiting.count;) {
        extent size;
        const size_t count = take_batch(kernel, jobs + first, fitter->waiting.count - first, &size);
        if (count && !run_batch(fitter, kernel, jobs + first, count, size)) return false;
        for (size_t end = first + SW_MAX(count, 1); first < end; first++)
            if (!jobs[first]->settled) jobs[left++] = jobs[first];
    }
    fitter->waiting.count = left;
    return true;
}

/* Jobs are ordered by the doubling of their length, and then by the quarter doubling of their width, largest first. */
enum { LENGTH_CLASSES = 12, WIDTH_CLASSES = 48 };

static size_t size_class(const sw_fit *job) {
    const size_t length = SW_MIN(31 - (size_t)__builtin_clz(job->length >> 7 | 1), LENGTH_CLASSES - 1);
    const size_t doublings = 29 - (size_t)__builtin_clz(job->width | 4),
                 width = 4 * doublings + (job->width >> doublings & 3);
    return (LENGTH_CLASSES - length) * WIDTH_CLASSES - 1 - SW_MIN(width, WIDTH_CLASSES - 1);
}

static void order_by_size(sw_fit *jobs, size_t count, sw_fit **ordered) {
    uint32_t starts[LENGTH_CLASSES * WIDTH_CLASSES + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[size_class(jobs + i) + 1]++;
    for (size_t i = 1; i < SW_COUNT_OF(starts); i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++) ordered[starts[size_class(jobs + i)]++] = jobs + i;
}

static bool losses_fit_a_byte(const sw_band_losses *l) {
    return SW_MAX(SW_MAX(l->mismatch, l->ambiguous), SW_MAX(l->deletion_first, l->insertion_first)) < UINT8_MAX;
}

bool sw_fit_all(sw_fitter *fitter, sw_fit *jobs, size_t count) {
    fitter->cigars.count = 0;
    if (!count) return true;
    if (!sw_reserve(&fitter->waiting, count)) return false;
    fitter->waiting.count = count;
    for (size_t i = 0; i < count; i++) jobs[i].found = jobs[i].settled = false;
    order_by_size(jobs, count, fitter->waiting.at);
    if (fitter->tier != SWATHE_TIER_SCALAR && losses_fit_a_byte(&fitter->losses)) {
        const sw_band_kernel *widths = sw_band_kernels_for(fitter->tier)->widths;
        if (!run_kernel(fitter, &widths[0]) || !run_kernel(fitter, &widths[1])) return false;
        const bool has_narrower = fitter->tier == SWATHE_TIER_AVX2 || fitter->tier == SWATHE_TIER_AVX512;
        if (has_narrower && !run_kernel(fitter, &sw_band_kernels_for(SWATHE_TIER_SSE41)->widths[1])) return false;
    }
    return run_kernel(fitter, &sw_band_kernels_for(SWATHE_TIER_SCALAR)->widths[0]);
}

void sw_fitter_free(sw_fitter *fitter) {
    free(fitter->cigars.at);
    free(fitter->waiting.at);
    free(fitter->memory.at);
}

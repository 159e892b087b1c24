#include "base/block_progress.h"

#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"

static const double SECONDS_BETWEEN_REPORTS = 0.02;

sw_block_progress sw_block_begin(sw_file_progress *file, uint64_t items, double fraction) {
    const sw_block_progress block = {file, items, fraction - file->fraction_read, 0, sw_seconds()};
    /* A small file is all read for its first block, which then says nothing of the others. */
    if (fraction < 0 || file->read_at_once) __atomic_store_n(&file->fraction_unknown, true, __ATOMIC_RELAXED);
    file->read_at_once |= block.span >= 1, file->fraction_read = fraction;
    return block;
}

static bool report(sw_block_progress *block, double share) {
    sw_file_progress *f = block->file;
    const double more = SW_MAX(share - block->share, 0);
    bool cancelled;
    block->share += more;
#pragma omp critical(sw_file_progress)
    {
        f->done += more * (double)block->items, f->fraction += more * block->span;
        const bool unknown = __atomic_load_n(&f->fraction_unknown, __ATOMIC_RELAXED);
        const swathe_progress progress = {f->stage, f->unit, (uint64_t)(f->done + 0.01),
                                          unknown ? -1 : SW_MIN(f->fraction, 1)};
        cancelled = f->cancelled || sw_report(f->observer, progress, NULL) != SWATHE_OK;
        __atomic_store_n(&f->cancelled, cancelled, __ATOMIC_RELAXED);
    }
    return !cancelled;
}

static bool is_cancelled(const sw_block_progress *block) {
    return __atomic_load_n(&block->file->cancelled, __ATOMIC_RELAXED);
}

bool sw_block_reach(sw_block_progress *block, double share) {
    const double now = sw_seconds();
    if (now - block->reported_at < SECONDS_BETWEEN_REPORTS) return !is_cancelled(block);
    block->reported_at = now;
    return report(block, share);
}

swathe_status sw_block_outcome(const sw_block_progress *block, swathe_status status, swathe_error *err) {
    if (!is_cancelled(block)) return status;
    return sw_fail(err, SWATHE_ERR_CANCELLED, "stopped while %s", block->file->stage);
}

swathe_status sw_block_end(sw_block_progress *block, swathe_error *err) {
    report(block, 1);
    return sw_block_outcome(block, SWATHE_OK, err);
}

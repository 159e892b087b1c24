#include "base/triangle_rows.h"

#include "base/machine.h"
#include "base/progress.h"

/* Long rows and short ones take turns, so that progress is even. */
swathe_status sw_for_triangle_rows(const sw_triangle_rows *rows, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    sw_shared_progress progress = {rows->observer, "comparing", "rows", .total = rows->count};
#pragma omp parallel for num_threads(sw_thread_count(rows->threads)) schedule(dynamic, 4)
    for (size_t k = 0; k < rows->count; k++) {
        if (__atomic_load_n(&status, __ATOMIC_RELAXED) != SWATHE_OK) continue;
        const bool done = rows->work(rows->context, k % 2 ? rows->count - 1 - k / 2 : k / 2);
        const swathe_status own = done ? sw_progress_add(&progress, 1, NULL) : SWATHE_ERR_MEMORY;
        if (own != SWATHE_OK) __atomic_store_n(&status, own, __ATOMIC_RELAXED);
    }
    return status == SWATHE_ERR_MEMORY ? sw_fail_memory(err) : sw_progress_add(&progress, 0, err);
}

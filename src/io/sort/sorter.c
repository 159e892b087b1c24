#include "io/sort/sorter.h"

#include "base/error.h"
#include "base/machine.h"
#include "io/file.h"
#include "io/scratch.h"
#include "io/sort/runs.h"

#include <stdlib.h>
#include <unistd.h>

enum { LEAST_BUFFER = 1 << 12, WRITE_SIZE = 1 << 18, HANDLES_AHEAD = 8, CACHE_LINE = 64, MOST_FILES = 64 };
static const size_t MOST_BUFFER = (size_t)1 << 34; /* so that its entries can be counted in 32 bits */

/* Entries grow from the start and their handles from the end. Sorting needs as many again between them. */
typedef struct {
    _Alignas(CACHE_LINE) char *memory;
    size_t size, used, count;
    sw_text outgoing;
} buffer;

/* Threads that write to one file would wait for each other, so there are several. */
typedef struct {
    int descriptor;
    uint64_t size;
} spill_file;

struct sw_sorter {
    uint64_t memory;
    int workers, file_count;
    buffer *buffers;
    spill_file files[MOST_FILES];
    bool has_spilled;
    sw_text name;
    sw_run_merger merger;
};

static swathe_status add_file(sw_sorter *sorter, const char *folder, swathe_error *err) {
    const int descriptor = sw_scratch_open(folder);
    if (descriptor < 0) return sw_fail_errno(err, sorter->name.at);
    sorter->files[sorter->file_count++].descriptor = descriptor;
    return SWATHE_OK;
}

swathe_status sw_sorter_new(uint64_t memory, int workers, const char *folder, sw_sorter **out, swathe_error *err) {
    sw_sorter *sorter = *out = calloc(1, sizeof *sorter);
    if (!sorter) return sw_fail_memory(err);
    *sorter = (sw_sorter){.memory = memory, .workers = workers};
    sorter->buffers = aligned_alloc(CACHE_LINE, (size_t)workers * sizeof(buffer));
    if (sorter->buffers) memset(sorter->buffers, 0, (size_t)workers * sizeof(buffer));
    if (!sorter->buffers || !sw_appendf(&sorter->name, "the temporary folder %s", folder)) return sw_fail_memory(err);
    sorter->merger.name = sorter->name.at;
    swathe_status status = SWATHE_OK;
    while (status == SWATHE_OK && sorter->file_count < SW_MIN(workers, MOST_FILES))
        status = add_file(sorter, folder, err);
    return status;
}

static void release(buffer *b) {
    sw_pages_free(b->memory, b->size);
    free(b->outgoing.at);
    *b = (buffer){0};
}

void sw_sorter_free(sw_sorter *sorter) {
    if (!sorter) return;
    for (int i = 0; sorter->buffers && i < sorter->workers; i++) release(sorter->buffers + i);
    for (int i = 0; i < sorter->file_count; i++) close(sorter->files[i].descriptor);
    sw_runs_free(&sorter->merger);
    free(sorter->buffers);
    free(sorter->name.at);
    free(sorter);
}

static sw_sort_handle *handles_of(const buffer *b) { return (sw_sort_handle *)(b->memory + b->size) - b->count; }

static swathe_status flush(const sw_sorter *sorter, sw_text *outgoing, sw_sorted_run *run, swathe_error *err) {
    if (!sw_write_at(run->file, outgoing->at, outgoing->count, run->offset)) return sw_fail_errno(err, sorter->name.at);
    run->offset += outgoing->count;
    outgoing->count = 0;
    return SWATHE_OK;
}

/* Lists the buffer's run, and unless that is in memory, gives it its place in a file. */
static swathe_status add_run(sw_sorter *sorter, const buffer *b, sw_sorted_run *run, swathe_error *err) {
    spill_file *file = sorter->files + (b - sorter->buffers) % MOST_FILES;
    bool added;
#pragma omp critical(sw_sorter_runs)
    {
        if (!run->handles) {
            *run = (sw_sorted_run){.file = file->descriptor, .offset = file->size, .end = file->size + b->used};
            file->size = run->end;
            sorter->has_spilled = true;
        }
        added = sw_push(&sorter->merger.runs, *run);
    }
    return added ? SWATHE_OK : sw_fail_memory(err);
}

static swathe_status keep(sw_sorter *sorter, const buffer *b, swathe_error *err) {
    sw_sort_handles(handles_of(b), handles_of(b) - b->count, b->count);
    return add_run(sorter, b, &(sw_sorted_run){handles_of(b), .handle_count = b->count}, err);
}

static swathe_status spill(sw_sorter *sorter, buffer *b, swathe_error *err) {
    sw_sort_handle *handles = handles_of(b);
    sw_sorted_run run = {0};
    sw_sort_handles(handles, handles - b->count, b->count);
    swathe_status status = add_run(sorter, b, &run, err);
    for (size_t i = 0; i < b->count && status == SWATHE_OK; i++) {
        if (i + HANDLES_AHEAD < b->count) sw_prefetch_entry(handles[i + HANDLES_AHEAD].entry);
        if (!sw_append(&b->outgoing, handles[i].entry, sw_entry_bytes(handles[i].entry))) return sw_fail_memory(err);
        if (b->outgoing.count >= WRITE_SIZE || i + 1 == b->count) status = flush(sorter, &b->outgoing, &run, err);
    }
    b->used = b->count = 0;
    return status;
}

/* Empties the buffer, and makes sure that it can take `needed` bytes. */
static swathe_status make_room(sw_sorter *sorter, buffer *b, size_t needed, swathe_error *err) {
    swathe_status status = b->count ? spill(sorter, b, err) : SWATHE_OK;
    if (status != SWATHE_OK || needed <= b->size) return status;
    const size_t share = SW_MIN(SW_MAX(sorter->memory / (uint64_t)sorter->workers, LEAST_BUFFER), MOST_BUFFER);
    release(b);
    b->size = (SW_MAX(share, needed) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    b->memory = sw_pages_take(b->size);
    if (!b->memory) b->size = 0;
    return b->memory ? SWATHE_OK : sw_fail(err, SWATHE_ERR_MEMORY, "out of memory for sorting; try a lower --memory");
}

swathe_status sw_sorter_add(sw_sorter *sorter, int worker, sw_sort_key key, size_t size, void **content,
                            swathe_error *err) {
    buffer *b = sorter->buffers + worker;
    const size_t overhead = 2 * sizeof(sw_sort_handle), needed = sizeof(sw_sort_entry) + size + overhead;
    if (b->used + b->count * overhead + needed > b->size) {
        swathe_status status = make_room(sorter, b, needed, err);
        if (status != SWATHE_OK) return status;
    }
    sw_sort_entry *entry = (sw_sort_entry *)(b->memory + b->used);
    entry->key = key;
    entry->size = (uint32_t)size;
    b->used += sw_entry_bytes(entry);
    b->count++;
    *handles_of(b) = (sw_sort_handle){key.major, entry};
    *content = entry->content;
    return SWATHE_OK;
}

swathe_status sw_sorter_finish(sw_sorter *sorter, swathe_error *err) {
    /* Runs in the file need memory to be read back, so then all go there. */
    const bool spilled = sorter->has_spilled;
    swathe_status status = SWATHE_OK;
#pragma omp parallel for num_threads(sorter->workers)
    for (int i = 0; i < sorter->workers; i++) {
        buffer *b = sorter->buffers + i;
        swathe_error reason;
        const swathe_status own = !b->count ? SWATHE_OK
                                  : spilled ? spill(sorter, b, &reason)
                                            : keep(sorter, b, &reason);
        if (spilled) release(b);
#pragma omp critical(sw_sorter_runs)
        if (own != SWATHE_OK) status = sw_fail(err, own, "%s", reason.message);
    }
    return status == SWATHE_OK ? sw_runs_start(&sorter->merger, sorter->memory, err) : status;
}

swathe_status sw_sorter_next(sw_sorter *sorter, const sw_sort_entry **entry, swathe_error *err) {
    return sw_runs_next(&sorter->merger, entry, err);
}

#include "io/database.h"

#include "base/error.h"
#include "io/file.h"

enum { LONGEST_SEQUENCE = (1 << 28) - 1 }; /* as the aligner's */
enum { BLOCK_RECORDS = 1 << 15, LEAST_LETTERS = 1 << 13, MOST_LETTERS = 1 << 20, BLOCKS_PER_THREAD = 8 };

static swathe_status open_reader(sw_database *d, swathe_error *err) {
    return sw_reader_open(d->path, (sw_reader_rules){.longest = LONGEST_SEQUENCE}, &d->reader, err);
}

swathe_status sw_database_open(sw_database *d, const char *path, int threads, swathe_error *err) {
    uint64_t size;
    *d = (sw_database){.path = path, .threads = threads, .block_letters = MOST_LETTERS / 4};
    d->rereadable = sw_is_regular_file(path, &size);
    if (d->rereadable)
        d->block_letters = SW_MIN(MOST_LETTERS, SW_MAX(LEAST_LETTERS, size / BLOCKS_PER_THREAD / (size_t)threads));
    swathe_status status = open_reader(d, err);
    if (status != SWATHE_OK) return status;
    d->name = sw_input_name(path);
    status = sw_reader_fill(d->reader, &d->head, BLOCK_RECORDS, d->block_letters, err);
    if (status != SWATHE_OK || d->head.records.count) return status;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s: there are no sequences", d->name);
}

void sw_database_close(sw_database *d) {
    sw_reader_close(d->reader);
    sw_batch_free(&d->head);
}

swathe_status sw_database_next(sw_database *d, sw_batch *batch, swathe_error *err) {
    if (d->head.records.count) {
        sw_batch_free(batch);
        *batch = d->head, d->head = (sw_batch){0};
        return SWATHE_OK;
    }
    const swathe_status status = d->reader ? SWATHE_OK : open_reader(d, err);
    return status == SWATHE_OK ? sw_reader_fill(d->reader, batch, BLOCK_RECORDS, d->block_letters, err) : status;
}

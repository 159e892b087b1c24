#include "io/table.h"

#include "base/digits.h"
#include "base/error.h"
#include "base/machine.h"
#include "base/pipeline.h"
#include "io/output.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 1 << 17 };

typedef struct {
    const sw_table *table;
    sw_output output;
    size_t next;
} writer;

typedef struct {
    size_t begin, end;
    sw_text text;
} block;

static swathe_status take_parts(void *context, void *memory, bool *more, swathe_error *err) {
    writer *w = context;
    block *b = memory;
    (void)err;
    b->begin = w->next;
    b->end = w->next = SW_MIN(w->table->parts, w->next + 1 + BLOCK_BYTES / (w->table->part_size + 1));
    *more = b->begin < b->end;
    return SWATHE_OK;
}

static swathe_status make_parts(void *context, void *memory, int worker, swathe_error *err) {
    const sw_table *table = ((writer *)context)->table;
    block *b = memory;
    (void)worker;
    b->text.count = 0;
    for (size_t part = b->begin; part < b->end; part++)
        if (!table->put_part(table->context, part, &b->text)) return sw_fail_memory(err);
    return SWATHE_OK;
}

static swathe_status write_parts(void *context, void *memory, swathe_error *err) {
    writer *w = context;
    const block *b = memory;
    const swathe_status status = sw_output_write(&w->output, b->text.at, b->text.count, err);
    const swathe_progress progress = {"comparing", "rows", b->end, (double)b->end / (double)w->table->parts};
    return status == SWATHE_OK ? sw_report(w->table->observer, progress, err) : status;
}

static void release(void *memory) { free(((block *)memory)->text.at); }

swathe_status sw_table_write(const sw_table *table, swathe_error *err) {
    writer w = {.table = table};
    const int threads = sw_threads_for(table->threads, table->parts * table->part_size / BLOCK_BYTES + 1);
    const sw_pipeline pipeline = {&w, threads, sizeof(block), take_parts, make_parts, write_parts, release};
    swathe_status status = sw_output_open(&w.output, table->path, err);
    if (status == SWATHE_OK) status = sw_output_write(&w.output, table->header, strlen(table->header), err);
    if (status == SWATHE_OK) status = sw_pipeline_run(&pipeline, err);
    return sw_output_close(&w.output, status, err);
}

char *sw_put_measure(char *to, double value) {
    if (fabs(value) < 1e9) return sw_put_fixed(to, value, 6);
    if (isfinite(value)) return to + snprintf(to, SW_CELL_ROOM, "%.6e", value);
    return stpcpy(to, isnan(value) ? "NA" : "saturated");
}

bool sw_append_measures(sw_text *text, const double *values, size_t count) {
    if (!sw_reserve_more(text, count * SW_CELL_ROOM)) return false;
    for (size_t i = 0; i < count; i++) {
        text->at[text->count] = '\t';
        text->count = (size_t)(sw_put_measure(text->at + text->count + 1, values[i]) - text->at);
    }
    return true;
}

bool sw_append_counts(sw_text *text, const uint64_t *values, size_t count) {
    if (!sw_reserve_more(text, count * SW_CELL_ROOM)) return false;
    for (size_t i = 0; i < count; i++) {
        text->at[text->count] = '\t';
        text->count = (size_t)(sw_put_number(text->at + text->count + 1, values[i]) - text->at);
    }
    return true;
}

bool sw_append_name(sw_text *text, const char *name) {
    if (!sw_reserve_more(text, strlen(name))) return false;
    for (; *name; name++) text->at[text->count++] = *name == '\t' ? ' ' : *name;
    return true;
}

/* A whole search: each batch of queries makes its rounds over the database, and its hits are then written. */
#include "base/error.h"
#include "base/machine.h"
#include "io/output.h"
#include "search/database.h"
#include "search/iterate.h"
#include "search/saved.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH_RECORDS = 1 << 15, BATCH_LETTERS = 1 << 19, DNA_BATCH_LETTERS = 1 << 21, WRITE_SIZE = 1 << 16 };

typedef struct {
    const swathe_search_options *options;
    const char *queries_name;
    sw_reader *reader; /* NULL for profiles */
    sw_batch batch;
    sw_database database;
    sw_scoring scoring;
    sw_queries queries;
    sw_found_list found; /* of finished queries, and then of this round */
    sw_output output, profiles;
    sw_text text;
} search;

/* A pipe can be passed over only once, so all queries must then go together. */
static swathe_status read_queries(search *s, swathe_error *err) {
    const size_t letters = s->scoring.kind == SWATHE_SEARCH_DNA ? DNA_BATCH_LETTERS : BATCH_LETTERS;
    return s->database.rereadable ? sw_reader_fill(s->reader, &s->batch, BATCH_RECORDS, letters, err)
                                  : sw_reader_fill(s->reader, &s->batch, SIZE_MAX, SIZE_MAX, err);
}

static swathe_status add_queries(search *s, swathe_error *err) {
    sw_queries_reset(&s->queries);
    for (size_t i = 0; i < s->batch.records.count; i++) {
        const sw_record *r = &s->batch.records.at[i];
        swathe_error reason;
        swathe_status status = sw_queries_add(&s->queries, &s->scoring, s->batch.text.at + r->name, (int)r->name_length,
                                              (swathe_sequence){s->batch.text.at + r->letters, r->length}, &reason);
        if (status != SWATHE_OK) return sw_blame_record(s->queries_name, &s->batch, i, status, reason.message, err);
    }
    return SWATHE_OK;
}

/* Gives profiles to the queries that go on, and drops their hits, which start at `first`. A protein has one frame. */
static swathe_status prepare_round(search *s, size_t first, bool *any, swathe_error *err) {
    sw_found *hits = s->found.at;
    *any = false;
    for (size_t q = 0, begin = first, end = first; q < s->queries.queries.count; q++, begin = end) {
        while (end < s->found.count && hits[end].frame->query == q) end++;
        if (s->queries.queries.at[q].finished) continue;
        if (!sw_update_profile(&s->queries, &s->scoring, &s->queries.frames.at[q], hits + begin, end - begin))
            return sw_fail_memory(err);
        if (s->queries.queries.at[q].finished) continue;
        *any = true;
        for (size_t i = begin; i < end; i++) hits[i].rate = INFINITY;
    }
    sw_found_prune(&s->found, first, s->options->evalue, INFINITY);
    return SWATHE_OK;
}

static swathe_status flush(search *s, sw_output *to, size_t from_size, swathe_error *err) {
    const size_t size = s->text.count;
    if (size < from_size) return SWATHE_OK;
    s->text.count = 0;
    return sw_output_write(to, s->text.at, size, err);
}

static swathe_status write_results(search *s, swathe_error *err) {
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; status == SWATHE_OK && i < s->found.count; i++)
        status = sw_put_found(&s->scoring, &s->found.at[i], &s->text) ? flush(s, &s->output, WRITE_SIZE, err)
                                                                      : sw_fail_memory(err);
    if (status == SWATHE_OK) status = flush(s, &s->output, 1, err);
    for (size_t i = 0; status == SWATHE_OK && s->options->save_profile && i < s->queries.frames.count; i++)
        status = sw_put_profile(&s->scoring, &s->queries.frames.at[i], &s->text) ? flush(s, &s->profiles, 1, err)
                                                                                 : sw_fail_memory(err);
    return status;
}

static swathe_status search_batch(search *s, swathe_error *err) {
    const swathe_search_options *o = s->options;
    swathe_status status = SWATHE_OK;
    bool any = true;
    sw_found_truncate(&s->found, 0);
    for (int round = 1; status == SWATHE_OK && any && round <= o->rounds; round++) {
        const size_t first = s->found.count;
        const bool last = round == o->rounds;
        status = sw_database_search(&s->database, &s->scoring, &s->queries, o->pattern && round == 1,
                                    last ? o->evalue : fmax(o->evalue, o->inclusion), &s->found, err);
        if (status == SWATHE_OK && !last) status = prepare_round(s, first, &any, err);
    }
    if (status == SWATHE_OK && o->rounds > 1) sw_found_sort(s->found.at, s->found.count);
    return status == SWATHE_OK ? write_results(s, err) : status;
}

static swathe_status check_paths(const char *queries, const char *database, const swathe_search_options *o,
                                 swathe_error *err) {
    if (strcmp(queries, "-") == 0 && strcmp(database, "-") == 0)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "only one of the two files can be standard input");
    const char *const outputs[] = {o->output ? o->output : "-", o->save_profile};
    const swathe_status status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), queries, err);
    return status == SWATHE_OK ? sw_outputs_check(outputs, SW_COUNT_OF(outputs), database, err) : status;
}

static swathe_status start(search *s, const char *queries, const char *database, swathe_error *err) {
    const swathe_search_options *o = s->options;
    swathe_status status = sw_search_check_options(o, err);
    if (status == SWATHE_OK) status = check_paths(queries, database, o, err);
    if (status == SWATHE_OK && !o->queries_are_profiles)
        status = sw_reader_open(queries, (sw_reader_rules){.longest = SWATHE_SEARCH_LONGEST_QUERY}, &s->reader, err);
    if (status == SWATHE_OK) status = sw_database_open(&s->database, database, sw_thread_count(o->threads), err);
    if (status == SWATHE_OK && o->rounds > 1 && !s->database.rereadable)
        status = sw_fail(err, SWATHE_ERR_ARGUMENT,
                         "%s: each round reads the database, so it must be a file, not a pipe", s->database.name);
    if (status == SWATHE_OK && s->reader) status = read_queries(s, err);
    if (status != SWATHE_OK) return status;
    s->queries_name = s->reader ? sw_source_name(sw_reader_source(s->reader)) : queries;
    status = sw_scoring_choose(o, (sw_sample){s->queries_name, sw_census_of_batch(&s->batch)},
                               (sw_sample){s->database.name, sw_census_of_batch(&s->database.head)}, &s->scoring, err);
    if (status == SWATHE_OK)
        status = s->reader ? add_queries(s, err) : sw_read_profiles(queries, &s->scoring, &s->queries, err);
    if (status == SWATHE_OK) status = sw_output_open(&s->output, o->output, err);
    if (status == SWATHE_OK && o->save_profile) status = sw_output_open(&s->profiles, o->save_profile, err);
    if (status == SWATHE_OK && !s->queries.queries.count)
        sw_notify(&o->observer, SWATHE_NOTICE_WARNING, "%s: there are no sequences", s->queries_name);
    return status;
}

swathe_status swathe_search_files(const char *queries, const char *database, const swathe_search_options *options,
                                  swathe_error *err) {
    search s = {.options = options};
    swathe_status status = start(&s, queries, database, err);
    while (status == SWATHE_OK && s.queries.queries.count) {
        status = search_batch(&s, err);
        if (status == SWATHE_OK && s.reader) status = read_queries(&s, err);
        if (status == SWATHE_OK) status = add_queries(&s, err);
    }
    sw_found_truncate(&s.found, 0);
    free(s.found.at), free(s.text.at), swathe_matrix_free(s.scoring.matrix);
    sw_queries_free(&s.queries), sw_batch_free(&s.batch);
    sw_database_close(&s.database), sw_reader_close(s.reader);
    return sw_output_close(&s.output, sw_output_close(&s.profiles, status, err), err);
}

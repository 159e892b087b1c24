#include "job/finish/sink.h"

#include "base/error.h"
#include "io/output.h"
#include "io/path.h"
#include "job/finish/held.h"
#include "job/finish/report.h"
#include "job/shard/label.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_LEVEL = 1, MOST_LEVEL = 9, LEAST_MEMORY = 1 << 16 };

struct sw_sink {
    sw_sink_plan plan;
    swathe_output_format format;
    sw_alignment_writer *writer;
    sw_held held;
    sw_statistics *statistics; /* one for each worker, if there is a report */
    sw_output report, metrics;
    sw_text metrics_path;
};

swathe_status sw_sink_check(const swathe_output *o, swathe_error *err) {
    if (o->format < SWATHE_OUTPUT_BY_NAME || o->format > SWATHE_OUTPUT_PAF)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the format of the output is unknown");
    if (o->level < SWATHE_UNCOMPRESSED || o->level > MOST_LEVEL)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--level %d: expected at most %d", o->level, MOST_LEVEL);
    const swathe_output_format format = sw_format_of(o);
    if (o->level && format != SWATHE_OUTPUT_BAM && format != SWATHE_OUTPUT_CRAM)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--level is for BAM and CRAM; name the output so, or give --format");
    if (format == SWATHE_OUTPUT_PAF && (o->sort || o->mark_duplicates))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--sort and --mark-duplicates need SAM, BAM or CRAM, not PAF");
    if (o->memory && o->memory < LEAST_MEMORY)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--memory is %" PRIu64 " bytes; give it a unit, as in 4G", o->memory);
    if (o->metrics && !o->mark_duplicates)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--metrics needs --mark-duplicates");
    if (o->report && sw_report_kind_of(o->report) == SW_REPORT_UNKNOWN)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--report %s: the name must end in .html or .json", o->report);
    const char *paths[] = {o->path ? o->path : "-", o->metrics, o->report};
    return sw_outputs_check(paths, SW_COUNT_OF(paths), NULL, err);
}

swathe_status sw_sink_check_input(const swathe_output *o, const char *input, swathe_error *err) {
    swathe_status status = sw_output_check_distinct(o->path, input, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(o->metrics, input, err);
    return status == SWATHE_OK ? sw_output_check_distinct(o->report, input, err) : status;
}

static swathe_status open_side_files(sw_sink *sink, swathe_error *err) {
    const swathe_output *o = sink->plan.output;
    const char *metrics = o->metrics;
    if (!metrics && o->mark_duplicates && sw_alignments_have_file(sink->writer)) {
        if (!sw_appendf(&sink->metrics_path, "%s.duplicates.tsv", o->path)) return sw_fail_memory(err);
        metrics = sink->metrics_path.at;
    }
    swathe_status status = metrics ? sw_output_open(&sink->metrics, metrics, err) : SWATHE_OK;
    if (status != SWATHE_OK || !o->report) return status;
    if (sw_report_kind_of(o->report) == SW_REPORT_JSON && !strstr(o->report, "_mqc.json"))
        sw_notify(sink->plan.observer, SWATHE_NOTICE_WARNING, "MultiQC will find %s only if its name ends in _mqc.json",
                  o->report);
    sink->statistics = calloc((size_t)sink->plan.threads, sizeof *sink->statistics);
    return sink->statistics ? sw_output_open(&sink->report, o->report, err) : sw_fail_memory(err);
}

/* A shard is read once and deleted, and packing and unpacking it would cost as much as mapping. */
static int level_of(const sw_sink_plan *plan) {
    const int given = plan->output->level;
    return given > 0 ? given : given == SWATHE_UNCOMPRESSED || plan->is_shard ? 0 : USUAL_LEVEL;
}

swathe_status sw_sink_open(const sw_sink_plan *plan, sw_sink **out, swathe_error *err) {
    sw_sink *sink = *out = calloc(1, sizeof *sink);
    if (!sink) return sw_fail_memory(err);
    const swathe_output *o = plan->output;
    sink->plan = *plan;
    sink->format = sw_format_of(o);
    const sw_alignment_file file = {.path = o->path,
                                    .format = sink->format,
                                    .level = level_of(plan),
                                    .header = plan->header,
                                    .fasta = plan->fasta,
                                    .last_word =
                                        plan->is_shard && sink->format == SWATHE_OUTPUT_SAM ? SW_END_TAG_TEXT : NULL,
                                    .sorted = o->sort,
                                    .threads = plan->threads};
    const bool holds = o->sort || o->mark_duplicates || plan->is_shuffled;
    swathe_status status = holds ? sw_held_open(&sink->held, &sink->plan, err) : SWATHE_OK;
    if (status == SWATHE_OK) status = sw_alignments_open(&file, &sink->writer, err);
    return status == SWATHE_OK ? open_side_files(sink, err) : status;
}

bool sw_sink_accepts_text(const sw_sink *sink) {
    return !sink->held.plan && (sink->format == SWATHE_OUTPUT_SAM || sink->format == SWATHE_OUTPUT_PAF);
}

bool sw_sink_needs_records(const sw_sink *sink) { return !sw_sink_accepts_text(sink) || sink->statistics; }

swathe_status sw_sink_take(sw_sink *sink, int worker, const char *records, size_t size, uint64_t first_read,
                           swathe_error *err) {
    if (sink->statistics) {
        SW_FOR_EACH_BAM(record, records, size) { sw_statistics_add(sink->statistics + worker, record); }
    }
    return sink->held.plan ? sw_held_take(&sink->held, worker, records, size, first_read, err) : SWATHE_OK;
}

swathe_status sw_sink_encode(const sw_sink *sink, sw_alignment_block *block, swathe_error *err) {
    return sink->held.plan ? SWATHE_OK : sw_alignments_encode(sink->writer, block, err);
}

swathe_status sw_sink_write(sw_sink *sink, const sw_alignment_block *block, swathe_error *err) {
    return sink->held.plan ? SWATHE_OK : sw_alignments_write(sink->writer, block, err);
}

static sw_span sample_name(const sw_sink *sink) {
    SW_FOR_EACH_LINE(line, sink->plan.header, "@RG") {
        if (sw_header_field(line, "SM").at) return sw_header_field(line, "SM");
    }
    const char *path = sw_alignments_have_file(sink->writer) ? sink->plan.output->path : sink->plan.source;
    const char *name = sw_file_name(path);
    return (sw_span){name, sw_stem_length(name)};
}

static swathe_status write_side_files(sw_sink *sink, swathe_error *err) {
    const sw_duplicates *duplicates = sink->held.duplicates;
    const uint64_t count = duplicates ? sw_duplicates_count(duplicates) : 0;
    if (duplicates) sw_notify(sink->plan.observer, SWATHE_NOTICE_INFO, "marked %" PRIu64 " reads as duplicates", count);
    sw_text text = {0};
    swathe_status status = SWATHE_OK;
    if (sink->metrics.name)
        status = sw_duplicates_tabulate(duplicates, &text) ? sw_output_write(&sink->metrics, text.at, text.count, err)
                                                           : sw_fail_memory(err);
    if (status == SWATHE_OK && sink->report.name) {
        text.count = 0;
        sw_statistics_total(sink->statistics, (size_t)sink->plan.threads);
        status = sw_write_report(&text, sw_report_kind_of(sink->report.name), sample_name(sink), sink->statistics,
                                 duplicates ? &count : NULL)
                     ? sw_output_write(&sink->report, text.at, text.count, err)
                     : sw_fail_memory(err);
    }
    free(text.at);
    return status;
}

swathe_status sw_sink_close(sw_sink *sink, swathe_status status, swathe_error *err) {
    if (!sink) return status;
    if (status == SWATHE_OK && sink->held.plan) status = sw_held_release(&sink->held, sink->writer, err);
    if (status == SWATHE_OK) status = write_side_files(sink, err);
    status = sw_alignments_close(sink->writer, status, err);
    status = sw_output_close(&sink->metrics, status, err);
    status = sw_output_close(&sink->report, status, err);
    sw_held_free(&sink->held);
    free(sink->statistics);
    free(sink->metrics_path.at);
    free(sink);
    return status;
}

/* The folder of results, in kallisto's names and columns. */
#include "base/pipeline.h"
#include "io/file.h"
#include "io/printer.h"
#include "job/input/paths.h"
#include "kmer/graph/graph.h"
#include "kmer/quant/estimate.h"
#include "kmer/stream.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char ABUNDANCES[] = "abundance.tsv", LENGTHS[] = "fragment_lengths.tsv", CLASSES[] = "classes.tsv",
                  SUMMARY[] = "run_info.json";

typedef struct {
    const char *source;
    const swathe_quant_options *options;
    const swathe_quant_outputs *outputs;
    swathe_transcripts *transcripts;
    swathe_abundances *abundances;
    int next_bootstrap;
} job;

typedef struct {
    char at[PATH_MAX + 64]; /* too long to open if it is cut */
} file_path;

static file_path path_of(const job *j, const char *name) {
    file_path path;
    snprintf(path.at, sizeof path.at, "%s/%s", j->outputs->folder, name);
    return path;
}

static file_path bootstrap_path(const job *j, int number) {
    char name[32];
    snprintf(name, sizeof name, "bs_abundance_%d.tsv", number);
    return path_of(j, name);
}

static swathe_status write_table(const job *j, file_path path, const double *counts, const double *tpm,
                                 swathe_error *err) {
    sw_printer out;
    const swathe_status status = sw_printer_open(&out, path.at, err);
    sw_print_words(&out, "target_id\tlength\teff_length\test_counts\ttpm\n");
    for (uint32_t t = 0; status == SWATHE_OK && t < swathe_transcript_count(j->transcripts); t++) {
        sw_print_words(&out, swathe_transcript_name(j->transcripts, t));
        sw_print(&out, "\t%" PRIu32 "\t%g\t%.*g\t%g\n", swathe_transcript_length(j->transcripts, t),
                 j->abundances->effective_lengths[t], counts[t] < 1e4 ? 6 : 10, counts[t], tpm[t]);
    }
    return sw_printer_close(&out, status);
}

static swathe_status write_lengths(const job *j, swathe_error *err) {
    const file_path path = path_of(j, LENGTHS);
    sw_printer out;
    const swathe_status status = sw_printer_open(&out, path.at, err);
    sw_print_words(&out, "#length\tpairs\n");
    for (int length = 1; length <= SWATHE_LONGEST_FRAGMENT; length++)
        if (j->abundances->fragment_lengths[length])
            sw_print(&out, "%d\t%" PRIu64 "\n", length, j->abundances->fragment_lengths[length]);
    return sw_printer_close(&out, status);
}

static void drop_notes(const void *context, uint32_t *members, uint32_t size) {
    (void)context;
    for (uint32_t i = 0; i < size; i++) members[i] = sw_member(sw_member_transcript(members[i]), 0);
}

static swathe_status write_classes(const job *j, swathe_error *err) {
    const file_path path = path_of(j, CLASSES);
    sw_classes copy = {0}, plain = {0};
    sw_printer out;
    swathe_status status = sw_printer_open(&out, path.at, err);
    const bool copied = sw_classes_merge(&copy, &j->abundances->evidence->classes);
    sw_classes_renote(&copy, drop_notes, NULL);
    if (!copied || !sw_classes_merge(&plain, &copy) || !sw_classes_sort(&plain)) status = sw_fail_memory(err);
    sw_classes_free(&copy);
    sw_print_words(&out, "#fragments\ttranscripts\n");
    for (size_t i = 0; status == SWATHE_OK && i < plain.list.count; i++) {
        const sw_class *c = plain.list.at + i;
        const swathe_progress progress = {"writing", "classes", i, (double)i / (double)plain.list.count};
        status = sw_report(&j->options->observer, progress, err);
        sw_print_number(&out, c->fragments, "\t");
        for (uint32_t m = 0; m < c->size; m++) {
            sw_print_words(
                &out, swathe_transcript_name(j->transcripts, sw_member_transcript(plain.members.at[c->first + m])));
            sw_print_letter(&out, m + 1 < c->size ? ' ' : '\n');
        }
    }
    sw_classes_free(&plain);
    return sw_printer_close(&out, status);
}

static double percent(uint64_t part, uint64_t whole) { return whole ? 100.0 * (double)part / (double)whole : 0; }

static swathe_status write_summary(const job *j, swathe_error *err) {
    const swathe_abundances *a = j->abundances;
    json_t *summary =
        json_pack("{sI si sI sI sI sf sf sf ss so*}", "n_targets", (json_int_t)swathe_transcript_count(j->transcripts),
                  "n_bootstraps", j->outputs->bootstraps, "n_processed", (json_int_t)a->fragments, "n_pseudoaligned",
                  (json_int_t)a->assigned, "n_unique", (json_int_t)a->unique, "p_pseudoaligned",
                  percent(a->assigned, a->fragments), "p_unique", percent(a->unique, a->fragments), "fragment_mean",
                  a->fragment_mean, "swathe_version", swathe_version(), "call", json_string(j->outputs->command_line));
    char *text = summary ? json_dumps(summary, JSON_INDENT(2) | JSON_REAL_PRECISION(5)) : NULL;
    json_decref(summary);
    if (!text) return sw_fail_memory(err);
    const size_t size = strlen(text);
    text[size] = '\n';
    const file_path path = path_of(j, SUMMARY);
    const swathe_status status = sw_output_save(path.at, text, size + 1, err);
    free(text);
    return status;
}

static swathe_status next_bootstrap(void *context, void *number, bool *more, swathe_error *err) {
    (void)err;
    job *j = context;
    *more = (*(int *)number = j->next_bootstrap++) < j->outputs->bootstraps;
    return SWATHE_OK;
}

static swathe_status run_bootstrap(void *context, void *item, int worker, swathe_error *err) {
    (void)worker;
    const job *j = context;
    const int number = *(int *)item;
    const size_t count = swathe_transcript_count(j->transcripts);
    double *counts = malloc(2 * count * sizeof *counts);
    if (!counts) return sw_fail_memory(err);
    swathe_status status =
        swathe_bootstrap(j->abundances, (uint64_t)j->outputs->seed << 32 | (uint32_t)number, counts, err);
    if (status == SWATHE_OK) {
        sw_counts_to_tpm(j->abundances, counts, counts + count);
        status = write_table(j, bootstrap_path(j, number), counts, counts + count, err);
    }
    free(counts);
    return status;
}

static swathe_status report_bootstrap(void *context, void *number, swathe_error *err) {
    const job *j = context;
    const int done = *(int *)number + 1;
    const swathe_progress progress = {"bootstrapping", "samples", (uint64_t)done, 1.0 * done / j->outputs->bootstraps};
    return sw_report(&j->options->observer, progress, err);
}

static void release_nothing(void *number) { (void)number; }

/* What an earlier run left must not pass for part of this one. */
static void remove_earlier_results(const job *j) {
    file_path path = path_of(j, ABUNDANCES);
    unlink(path.at);
    path = path_of(j, CLASSES);
    unlink(path.at);
    for (int number = j->outputs->bootstraps; path = bootstrap_path(j, number), unlink(path.at) == 0;) number++;
}

static swathe_status write_results(job *j, swathe_error *err) {
    const swathe_abundances *a = j->abundances;
    const sw_pipeline bootstraps = {j,
                                    sw_thread_count(j->options->threads),
                                    sizeof(int),
                                    next_bootstrap,
                                    run_bootstrap,
                                    report_bootstrap,
                                    release_nothing};
    remove_earlier_results(j);
    swathe_status status = write_lengths(j, err);
    if (status == SWATHE_OK && j->outputs->classes) status = write_classes(j, err);
    if (status == SWATHE_OK && j->outputs->bootstraps > 0) status = sw_pipeline_run(&bootstraps, err);
    if (status == SWATHE_OK) status = write_summary(j, err);
    if (status == SWATHE_OK) status = write_table(j, path_of(j, ABUNDANCES), a->counts, a->tpm, err);
    if (status == SWATHE_OK)
        sw_notify(&j->options->observer, a->assigned ? SWATHE_NOTICE_INFO : SWATHE_NOTICE_WARNING,
                  "%" PRIu64 " of %" PRIu64 " fragments pseudoaligned (%.1f%%); their mean length is %.1f", a->assigned,
                  a->fragments, percent(a->assigned, a->fragments), a->fragment_mean);
    return status;
}

static swathe_status check_input(const job *j, const char *input, swathe_error *err) {
    static const char *const NAMES[] = {ABUNDANCES, LENGTHS, CLASSES, SUMMARY};
    swathe_status status = sw_stream_check(input, j->outputs->index, err);
    for (size_t i = 0; i < SW_COUNT_OF(NAMES) && j->outputs->folder && status == SWATHE_OK; i++) {
        const file_path path = path_of(j, NAMES[i]);
        status = sw_output_check_distinct(path.at, input, err);
    }
    return status;
}

static swathe_status check(const job *j, swathe_error *err) {
    const swathe_quant_options *o = j->options;
    if (o->lane_count && !j->outputs->folder)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "name a folder for the results (-o)");
    if (!o->lane_count && (j->outputs->folder || !j->outputs->index))
        return sw_fail(err, SWATHE_ERR_ARGUMENT,
                       "there are no reads; to only index the transcripts, give just --save-index");
    swathe_status status = o->k ? sw_check_k(o->k, err) : SWATHE_OK;
    if (status == SWATHE_OK) status = check_input(j, j->source, err);
    if (status == SWATHE_OK) status = sw_check_lane_paths(o->lanes, o->lane_count, o->interleaved, err);
    for (size_t i = 0; i < 2 * o->lane_count && status == SWATHE_OK; i++) {
        const char *path = sw_lane_path(o->lanes, o->interleaved, i);
        if (strcmp(j->source, "-") == 0 && sw_same_file(j->source, path))
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "the transcripts and the reads cannot both be standard input");
        status = check_input(j, path, err);
    }
    return status;
}

/* Sets `made` to the length of the shortest part of the path that had to be made. */
static swathe_status make_folder(const char *folder, size_t *made, swathe_error *err) {
    struct stat file;
    for (size_t end = 1; end <= strlen(folder); end++) {
        if (folder[end] && folder[end] != '/') continue;
        file_path part;
        snprintf(part.at, sizeof part.at, "%.*s", (int)end, folder);
        if (mkdir(part.at, 0777) == 0) *made = SW_MIN(*made, end);
        else if (errno != EEXIST && access(part.at, F_OK) != 0) return sw_fail_errno(err, folder);
    }
    if (stat(folder, &file) != 0 || !S_ISDIR(file.st_mode))
        return sw_fail(err, SWATHE_ERR_IO, "%s: not a folder", folder);
    return access(folder, W_OK) == 0 ? SWATHE_OK : sw_fail_errno(err, folder);
}

static void unmake_folder(const char *folder, size_t made) {
    file_path part;
    snprintf(part.at, sizeof part.at, "%s", folder);
    for (char *end = part.at + strlen(part.at); end && (size_t)(end - part.at) >= made; end = strrchr(part.at, '/')) {
        *end = '\0';
        rmdir(part.at);
    }
}

swathe_status swathe_quant_files(const char *transcripts, const swathe_quant_options *options,
                                 const swathe_quant_outputs *outputs, swathe_error *err) {
    job j = {transcripts, options, .outputs = outputs};
    size_t made = SIZE_MAX;
    swathe_status status = check(&j, err);
    if (status == SWATHE_OK && outputs->folder) status = make_folder(outputs->folder, &made, err);
    if (status == SWATHE_OK) status = swathe_transcripts_open(transcripts, options, &j.transcripts, err);
    if (status == SWATHE_OK && outputs->index) status = swathe_transcripts_save(j.transcripts, outputs->index, err);
    if (status == SWATHE_OK && outputs->folder) status = swathe_quantify(j.transcripts, options, &j.abundances, err);
    if (status == SWATHE_OK && outputs->folder) status = write_results(&j, err);
    if (status != SWATHE_OK && outputs->folder) unmake_folder(outputs->folder, made);
    swathe_abundances_free(j.abundances);
    swathe_transcripts_free(j.transcripts);
    return status;
}

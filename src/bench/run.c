#include "base/error.h"
#include "base/machine.h"
#include "bench/cases.h"
#include "bench/results.h"
#include "io/output.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <swathe/bench.h>
#include <sys/utsname.h>

enum { USUAL_SECONDS = 20, NAME_SIZE = 200 };

/* Virtual machines blur the name, and Linux on ARM gives none, so the numbers that identify the core follow it. */
static void name_cpu(char *name) {
    char model[128] = "", family[32] = "?", part[32] = "?";
    FILE *file = fopen("/proc/cpuinfo", "r");
    for (char line[256]; file && fgets(line, sizeof line, file) && *line != '\n';) {
        sscanf(line, "model name : %127[ -~]", model);
        sscanf(line, "cpu family : %31s", family), sscanf(line, "CPU implementer : %31s", family);
        sscanf(line, "model : %31s", part), sscanf(line, "CPU part : %31s", part);
    }
    if (file) fclose(file);
    struct utsname system;
    snprintf(name, NAME_SIZE, "%s (%s/%s)", *model || uname(&system) != 0 ? model : system.machine, family, part);
}

/* The fastest run counts: other work on the machine only ever slows one. */
static swathe_status measure(sw_case *c, sw_case_inputs *inputs, double seconds, double *value, swathe_error *err) {
    swathe_status status = c->kind->open(c, inputs, err);
    double fastest = 1e9, now = sw_seconds();
    for (const double until = now + seconds; status == SWATHE_OK;) {
        const double began = now;
        status = c->kind->run(c, err);
        now = sw_seconds();
        fastest = SW_MIN(fastest, now - began);
        if (now >= until) break;
    }
    *value = sw_case_value(c, SW_MAX(fastest, 1e-9));
    c->kind->close(c);
    return status;
}

/* A row for each name, and a column for each tier that was measured. A case with no tier goes in the last. */
static bool format_table(const sw_cases *cases, const double *values, const char *cpu, int threads, sw_text *text) {
    bool measured[SWATHE_TIER_COUNT] = {false};
    swathe_tier last = SWATHE_TIER_AUTO;
    for (size_t i = 0; i < cases->count; i++) last = SW_MAX(last, cases->at[i].tier);
    for (size_t i = 0; i < cases->count; i++) measured[cases->at[i].tier ? cases->at[i].tier : last] = true;
    bool done = sw_appendf(text, "# %s; threads: %d; swathe %s\n#case\tunit", cpu, threads, swathe_version());
    for (swathe_tier tier = 0; tier < SWATHE_TIER_COUNT; tier++)
        if (measured[tier]) done &= sw_appendf(text, "\t%s", tier ? swathe_tier_name(tier) : "value");
    for (size_t i = 0; i < cases->count;) {
        const char *name = cases->at[i].name;
        done &= sw_appendf(text, "\n%s\t%s", name, cases->at[i].kind->unit);
        for (swathe_tier tier = 0; tier < SWATHE_TIER_COUNT; tier++) {
            const sw_case *c = &cases->at[i];
            if (i < cases->count && strcmp(c->name, name) == 0 && (c->tier ? c->tier : last) == tier)
                done &= sw_appendf(text, "\t%.2f", values[i++]);
            else if (measured[tier]) done &= sw_appendf(text, "\t-");
        }
    }
    return done && sw_appendf(text, "\n");
}

static bool format_json(const sw_cases *cases, const double *values, const char *cpu, int threads, sw_text *text) {
    json_t *results = json_array();
    bool done = true;
    for (size_t i = 0; i < cases->count; i++) {
        const sw_case *c = &cases->at[i];
        const char *tier = c->tier ? swathe_tier_name(c->tier) : "any";
        done &= json_array_append_new(results,
                                      json_pack(SW_RESULT_JSON("f", c->name, tier, values[i], c->kind->unit))) == 0;
    }
    json_t *machine = json_pack(SW_MACHINE_JSON(SW_RESULTS_VERSION, swathe_version(), cpu, threads, results));
    char *dumped = json_dumps(machine, JSON_INDENT(1) | JSON_REAL_PRECISION(5));
    done = done && dumped && sw_appendf(text, "%s\n", dumped);
    free(dumped);
    json_decref(machine);
    return done;
}

typedef bool formatter(const sw_cases *cases, const double *values, const char *cpu, int threads, sw_text *text);

static swathe_status write_results(formatter *format, const sw_cases *cases, const double *values, int threads,
                                   sw_output *output, swathe_error *err) {
    char cpu[NAME_SIZE];
    sw_text text = {0};
    name_cpu(cpu);
    swathe_status status = format(cases, values, cpu, threads, &text)
                               ? sw_output_write(output, text.at, text.count, err)
                               : sw_fail_memory(err);
    free(text.at);
    return status;
}

static swathe_status keep_matching(sw_cases *cases, const char *part, swathe_error *err) {
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (strstr(cases->at[i].name, part)) cases->at[kept++] = cases->at[i];
    cases->count = kept;
    return kept ? SWATHE_OK : sw_fail(err, SWATHE_ERR_ARGUMENT, "no case has %s in its name", part);
}

swathe_status swathe_bench_run(const swathe_bench_options *options, swathe_error *err) {
    sw_cases cases = {0};
    sw_case_inputs inputs = {0};
    sw_output table = {0}, json = {0};
    const int threads = sw_thread_count(options->threads);
    swathe_status status = sw_cases_list(threads, &cases, err);
    const double seconds = (options->seconds > 0 ? options->seconds : USUAL_SECONDS) / (double)SW_MAX(cases.count, 1);
    double *values = calloc(cases.count + 1, sizeof *values);
    if (status == SWATHE_OK)
        status = values ? keep_matching(&cases, options->only ? options->only : "", err) : sw_fail_memory(err);
    if (status == SWATHE_OK)
        status = sw_outputs_check((const char *const[]){options->table, options->json}, 2, NULL, err);
    /* Opened first, so that a bad path is not found only after all the work. */
    if (status == SWATHE_OK && options->json) status = sw_output_open(&json, options->json, err);
    const bool json_displaces_table = json.name && strcmp(options->json, "-") == 0 && !options->table;
    if (status == SWATHE_OK && !json_displaces_table) status = sw_output_open(&table, options->table, err);
    for (size_t i = 0; status == SWATHE_OK && i < cases.count; i++) {
        status = sw_report(&options->observer,
                           (swathe_progress){"measuring", "cases", i, (double)i / (double)cases.count}, err);
        if (status == SWATHE_OK) status = measure(&cases.at[i], &inputs, seconds, &values[i], err);
    }
    if (status == SWATHE_OK && json.name) status = write_results(format_json, &cases, values, threads, &json, err);
    status = sw_output_close(&json, status, err);
    if (status == SWATHE_OK && table.name) status = write_results(format_table, &cases, values, threads, &table, err);
    sw_case_inputs_free(&inputs);
    free(cases.at);
    free(values);
    return sw_output_close(&table, status, err);
}

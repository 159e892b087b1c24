/* Times the cases of `swathe bench` beside other aligners on the same inputs, and `swathe align` as a process beside a
 * loop over parasail. Every answer is checked first. It ends with each job's ratio to its fastest correct peer. */
#include "base/error.h"
#include "bench/cases.h"
#include "peers.h"
#include "shim.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROCESS_CELLS = 2000000000, MOST_ENTRIES = 2000 };

typedef struct {
    char name[112];
    sw_case c;        /* of a peer or a process, only the job and the tier count */
    const peer *peer; /* NULL for swathe */
    bool is_process;
    void *state;
    double seconds; /* a pair, in the last and longest timing; 0 if there was none */
} entry;

static entry entries[MOST_ENTRIES];
static size_t entry_count;
static sw_case_inputs inputs;
static swathe_error error;
static bool swathe_failed;

static const char *open_case(void *context, double *items) {
    sw_case *c = &((entry *)context)->c;
    const bool opened = c->kind->open(c, &inputs, &error) == SWATHE_OK;
    *items = c->items;
    swathe_failed |= !opened;
    return opened ? NULL : error.message;
}

static bool run_case(void *context) {
    sw_case *c = &((entry *)context)->c;
    return c->kind->run(c, &error) == SWATHE_OK;
}

static void close_case(void *context, double seconds) {
    entry *e = context;
    e->c.kind->close(&e->c);
    if (e->c.job && !e->c.shape && !e->c.threads) e->seconds = seconds / e->c.job->count;
}

static bool run_peer(void *context) {
    const entry *e = context;
    const sw_workload *w = &inputs.workload;
    for (size_t i = 0; i < w->count; i++)
        if (e->peer->align(e->state, w->queries[i], w->targets[i]) != w->expected[i].score) return false;
    return true;
}

static const char *open_peer(void *context, double *items) {
    entry *e = context;
    e->state = e->peer->open(e->c.job, e->peer->variant);
    if (sw_case_inputs_for(&inputs, e->c.job, &error) != SWATHE_OK) return error.message;
    *items = (double)inputs.workload.cells;
    return run_peer(e) ? NULL : "wrong scores";
}

static void close_peer(void *context, double seconds) {
    entry *e = context;
    e->peer->close(e->state);
    e->seconds = seconds / e->c.job->count;
}

/* `library` may be NULL for any. */
static const entry *fastest_peer(const sw_bench_job *job, bool is_process, const char *library) {
    const entry *best = NULL;
    for (const entry *e = entries; e < entries + entry_count; e++)
        if (e->peer && e->c.job == job && e->is_process == is_process && e->seconds > 0 &&
            (!library || strcmp(library, e->peer->library) == 0) && (!best || e->seconds < best->seconds))
            best = e;
    return best;
}

/* A process's queries, targets and output are files in memory, which it inherits. */
static struct {
    const sw_bench_job *job;
    size_t count;
    double cells;
    FILE *files[3];
    char paths[3][32];
} process;

static bool write_process_inputs(const sw_bench_job *job) {
    sw_workload w;
    process.count = PROCESS_CELLS / (size_t)(job->longest * job->shortest);
    bool written = sw_workload_make(job, process.count, &w, &error) == SWATHE_OK;
    for (int f = 0; written && f < 3; f++) {
        if (process.files[f]) fclose(process.files[f]);
        if (!(written = (process.files[f] = fdopen(memfd_create("process", 0), "w+")))) break;
        snprintf(process.paths[f], sizeof process.paths[f], "/dev/fd/%d", fileno(process.files[f]));
        for (size_t i = 0; f < 2 && i < w.count; i++)
            fprintf(process.files[f], ">%c%zu\n%s\n", "qt"[f], i, (f ? w.targets : w.queries)[i].letters);
        written = fflush(process.files[f]) == 0;
    }
    process.job = written ? job : NULL, process.cells = (double)w.cells;
    sw_workload_free(&w);
    return written;
}

static bool run_process(void *context) {
    const entry *e = context;
    const sw_bench_job *job = e->c.job;
    char line[512], setting[32], *words[32], *rest = line;
    if (e->peer) snprintf(line, sizeof line, "kernels --loop %s %s", job->name, e->peer->variant);
    else {
        char scores[64] = "--matrix BLOSUM62";
        if (job->scoring.mismatch)
            snprintf(scores, sizeof scores, "--match %d --mismatch %d", job->scoring.match, job->scoring.mismatch);
        snprintf(line, sizeof line, "swathe align -t 1 --paired --mode %s %s --gap-open %d --gap-extend %d%s",
                 job->mode == SWATHE_MODE_LOCAL ? "local" : "global", scores, job->scoring.open, job->scoring.extend,
                 job->detail == SWATHE_DETAIL_SCORE ? " --score-only" : "");
    }
    size_t count = 0;
    while (rest) words[count++] = strsep(&rest, " ");
    words[count++] = process.paths[0], words[count++] = process.paths[1], words[count] = NULL;
    snprintf(setting, sizeof setting, "SWATHE_SIMD=%s", swathe_tier_name(e->c.tier));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, process.paths[2], O_WRONLY | O_TRUNC, 0);
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, e->peer ? "/proc/self/exe" : SWATHE_PROGRAM, &actions, NULL, words,
                    (char *[]){setting, NULL}) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0;
}

/* There is a row for every pair, and the first ones, which are the job's workload, have its scores. */
static bool process_output_is_right(void) {
    FILE *output = fopen(process.paths[2], "r");
    size_t rows = 0, size = 0;
    char *line = NULL;
    while (output && getline(&line, &size, output) > 0) {
        if (*line == '#') continue;
        char *rest = line;
        strsep(&rest, "\t"), strsep(&rest, "\t");
        if (!rest || (rows < inputs.workload.count && strtol(rest, NULL, 10) != inputs.workload.expected[rows].score))
            break;
        rows++;
    }
    free(line);
    if (output) fclose(output);
    return rows == process.count;
}

static const char *open_process(void *context, double *items) {
    entry *e = context;
    const entry *best = fastest_peer(e->c.job, false, "parasail");
    if (e->peer && !best) return "it needs this job's parasail cases, to choose the best kernel";
    if (e->peer) e->peer = best->peer;
    if (sw_case_inputs_for(&inputs, e->c.job, &error) != SWATHE_OK) return error.message;
    if (process.job != e->c.job && !write_process_inputs(e->c.job)) return "could not write the inputs";
    *items = process.cells;
    const bool right = run_process(e) && process_output_is_right();
    swathe_failed |= !right && !e->peer;
    return right ? NULL : "wrong scores";
}

static void close_process(void *context, double seconds) {
    ((entry *)context)->seconds = seconds / (double)SW_MAX(process.count, 1);
}

static void add(entry e, const char *who, const char *how) {
    static const shim_steps cases = {open_case, run_case, close_case}, others = {open_peer, run_peer, close_peer},
                            processes = {open_process, run_process, close_process};
    if (entry_count == MOST_ENTRIES) abort();
    snprintf(e.name, sizeof e.name, "%s/%s%s/%s", e.c.name, e.is_process ? "process/" : "", who, how);
    entries[entry_count] = e;
    shim_add(e.name, e.is_process ? &processes : e.peer ? &others : &cases, &entries[entry_count++]);
}

/* Follows a job's last tier. `first` is its first. */
static void add_peers(const sw_case *first, const sw_case *last) {
    const sw_bench_job *job = first->job;
    for (const peer *p = peers; p->library; p++)
        if (p->takes(job, p->variant)) add((entry){.c = *first, .peer = p}, p->library, p->variant);
    if (job->one_at_a_time || job->changes == 1000) return;
    add((entry){.c = *first, .peer = peers, .is_process = true}, "parasail", "best");
    for (const sw_case *c = first; c <= last; c++)
        if (c->tier != SWATHE_TIER_SCALAR)
            add((entry){.c = *c, .is_process = true}, "swathe", swathe_tier_name(c->tier));
}

static void print_ratios(void) {
    printf("\n#case\tmicroseconds_a_pair\tfastest_peer\tits_microseconds\tratio\n");
    for (const entry *e = entries; e < entries + entry_count; e++) {
        const entry *rival = !e->peer && e->seconds > 0 ? fastest_peer(e->c.job, e->is_process, NULL) : NULL;
        if (rival)
            printf("%s\t%.2f\t%s %s\t%.2f\t%.2f\n", e->name, e->seconds * 1e6, rival->peer->library,
                   rival->peer->variant, rival->seconds * 1e6, rival->seconds / e->seconds);
    }
}

int main(int argc, char **argv) {
    for (const sw_bench_job *job = sw_jobs; argc == 6 && strcmp(argv[1], "--loop") == 0 && job->name; job++)
        if (strcmp(job->name, argv[2]) == 0) return parasail_loop(job, argv[3], argv[4], argv[5]);
    sw_cases cases = {0};
    if (sw_cases_list(0, &cases, &error) != SWATHE_OK) return fprintf(stderr, "%s\n", error.message), EXIT_FAILURE;
    for (const sw_case *c = cases.at, *first = c, *end = c + cases.count; c < end; c++) {
        add((entry){.c = *c}, "swathe", swathe_tier_name(c->tier));
        if (c + 1 < end && strcmp(c[1].name, c->name) == 0) continue;
        if (c->job && !c->shape && !c->threads) add_peers(first, c);
        first = c + 1;
    }
    const bool ran = shim_run(argc, argv);
    if (ran) print_ratios();
    sw_case_inputs_free(&inputs);
    free(cases.at);
    return ran && !swathe_failed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The cases that wait for memory: the index's rank and locate, and a chain of dependent reads. */
#include "base/error.h"
#include "base/machine.h"
#include "base/random.h"
#include "bench/cases.h"
#include "index/index.h"
#include "io/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GENOME_WORDS = 1 << 19, SAMPLE = 8, SEARCHES = 1 << 16, LINE_WORDS = 8, HOPS = 1 << 16 };

/* The genome is random, and each search is for one of its words. */
typedef struct {
    const sw_fm *fm;
    const sw_fm_kernels *kernels;
    uint64_t words[SEARCHES + 2], rows[SEARCHES], positions[SEARCHES];
    sw_fm_search searches[SEARCHES];
    uint64_t steps;
} index_state;

/* Without the XOR, the words of i and 4i would now and then be the same bases, one place apart. */
static uint64_t genome_word(uint64_t i) { return sw_mix(i ^ 0x9e3779b97f4a7c15); }
static uint64_t word_sought(size_t search) { return sw_mix(search) % GENOME_WORDS; }

static swathe_status build_index(swathe_index **out, swathe_error *err) {
    static const char header[] = ">random\n";
    sw_text fasta = {0};
    if (!sw_reserve(&fasta, sizeof header + (size_t)GENOME_WORDS * SW_WORD_BASES)) return sw_fail_memory(err);
    sw_append(&fasta, header, strlen(header));
    for (uint64_t i = 0; i < GENOME_WORDS; i++)
        for (int base = 0; base < SW_WORD_BASES; base++)
            fasta.at[fasta.count++] = "ACGT"[genome_word(i) >> 2 * base & 3];
    sw_output file = {.name = "a file in memory", .descriptor = memfd_create("genome", MFD_CLOEXEC)};
    swathe_status status =
        file.descriptor < 0 ? sw_fail_errno(err, file.name) : sw_output_write(&file, fasta.at, fasta.count, err);
    free(fasta.at);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file.descriptor);
    if (status == SWATHE_OK) status = swathe_index_build(path, &(swathe_index_options){.sample = SAMPLE}, out, err);
    return sw_output_close(&file, status, err);
}

static swathe_status run_rank(sw_case *c, swathe_error *err) {
    (void)err;
    index_state *s = c->state;
    for (size_t i = 0; i < SEARCHES; i++)
        s->searches[i] =
            (sw_fm_search){.bases = (const uint8_t *)&s->words[i], .enough = SW_WORD_BASES, .limit = SW_WORD_BASES};
    s->steps = s->kernels->start(s->fm, s->searches, SEARCHES);
    s->steps += s->kernels->extend(s->fm, s->searches, SEARCHES, 0);
    return SWATHE_OK;
}

static swathe_status run_locate(sw_case *c, swathe_error *err) {
    (void)err;
    index_state *s = c->state;
    s->kernels->locate(s->fm, memcpy(s->positions, s->rows, sizeof s->rows), SEARCHES);
    return SWATHE_OK;
}

static swathe_status open_index(sw_case *c, sw_case_inputs *inputs, swathe_error *err) {
    index_state *s = c->state = calloc(1, sizeof *s);
    swathe_status status = !s ? sw_fail_memory(err) : inputs->index ? SWATHE_OK : build_index(&inputs->index, err);
    if (status != SWATHE_OK) return status;
    s->fm = &inputs->index->fm, s->kernels = sw_fm_kernels_for(c->tier);
    for (size_t i = 0; i < SEARCHES; i++) s->words[i] = genome_word(word_sought(i));
    run_rank(c, err);
    for (size_t i = 0; i < SEARCHES; i++) s->rows[i] = s->searches[i].low;
    run_locate(c, err);
    c->items = c->kind == &sw_rank_case ? (double)s->steps : SEARCHES;
    for (size_t i = 0; i < SEARCHES; i++) { /* a search finds its reverse complement, on the other strand */
        uint64_t expected = s->fm->rows - 1 - (word_sought(i) + 1) * SW_WORD_BASES;
        if (s->searches[i].high != s->searches[i].low + 1 || s->positions[i] != expected) return sw_case_wrong(c, err);
    }
    return SWATHE_OK;
}

static void close_index(sw_case *c) { free(c->state); }

const sw_case_kind sw_rank_case = {"M steps/s", false, 1e6, open_index, run_rank, close_index};
const sw_case_kind sw_locate_case = {"M rows/s", false, 1e6, open_index, run_locate, close_index};

/* The first word of each cache line is the number of the next, all in one random cycle (Sattolo's shuffle).
 * The second word of all is the line reached, so that each run goes on from the last. */
static swathe_status open_chain(sw_case *c, sw_case_inputs *inputs, swathe_error *err) {
    (void)inputs;
    uint64_t *words = c->state = sw_pages_take(c->bytes);
    if (!words) return sw_fail_memory(err);
    const size_t lines = c->bytes / LINE_WORDS / sizeof *words;
    sw_random random = {1};
    for (size_t line = 1; line < lines; line++) {
        size_t earlier = sw_random_below(&random, (uint32_t)line);
        words[line * LINE_WORDS] = words[earlier * LINE_WORDS];
        words[earlier * LINE_WORDS] = line;
    }
    c->items = HOPS;
    return SWATHE_OK;
}

static swathe_status run_chain(sw_case *c, swathe_error *err) {
    (void)err;
    uint64_t *words = c->state, line = words[1];
    for (int hop = 0; hop < HOPS; hop++) line = words[line * LINE_WORDS];
    words[1] = line;
    return SWATHE_OK;
}

static void close_chain(sw_case *c) { sw_pages_free(c->state, c->bytes); }

const sw_case_kind sw_latency_case = {"ns", true, 1, open_chain, run_chain, close_chain};

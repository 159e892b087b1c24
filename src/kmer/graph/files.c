/* Files of sequences in; unitigs and the spectrum out. */
#include "io/printer.h"
#include "kmer/graph/graph.h"
#include "kmer/stream.h"

#include <stdlib.h>

enum { UNITIGS_AT_A_TIME = 1 << 14, AHEAD = 8 };

typedef struct {
    uint32_t ahead[4];
    int count;
} links;

static void print_letters(const swathe_graph *g, const sw_piece *unitig, sw_printer *out) {
    for (uint64_t at = 0; at < unitig->length; at += SW_PADDING) {
        const size_t count = SW_MIN(unitig->length - at, SW_PADDING);
        sw_spell(g->unitigs.bases.at + unitig->offset + at / 4, count, sw_printer_room(out));
        out->used += count;
    }
}

/* The tags of GFA, which BCALM also uses in FASTA. */
static void print_tags(const swathe_graph *g, const sw_piece *unitig, char separator, sw_printer *out) {
    const uint64_t kmers = unitig->length - g->setup.k + 1, tenths = (10 * unitig->total_count + kmers / 2) / kmers;
    const struct {
        const char *name;
        uint64_t value;
    } tags[] = {{"LN:i:", unitig->length}, {"KC:i:", unitig->total_count}, {"km:f:", tenths / 10}};
    for (size_t i = 0; i < SW_COUNT_OF(tags); i++) {
        sw_print_letter(out, separator);
        sw_print_words(out, tags[i].name);
        sw_print_number(out, tags[i].value, "");
    }
    sw_print_letter(out, '.');
    sw_print_number(out, tenths % 10, "");
}

/* GFA lists a link once, though it can be followed along both strands. */
static void print_links(const swathe_graph *g, uint32_t number, const links *own, bool gfa, sw_printer *out) {
    for (uint32_t strand = 2 * number; strand < 2 * number + 2; strand++) {
        const uint32_t *ahead = own[strand % 2].ahead;
        for (int i = 0; i < own[strand % 2].count; i++) {
            if (!gfa) {
                sw_print_words(out, strand % 2 ? " L:-:" : " L:+:");
                sw_print_number(out, ahead[i] / 2, ahead[i] % 2 ? ":-" : ":+");
            } else if (strand <= (ahead[i] ^ 1)) {
                sw_print_words(out, "L\t");
                sw_print_number(out, number, strand % 2 ? "\t-\t" : "\t+\t");
                sw_print_number(out, ahead[i] / 2, ahead[i] % 2 ? "\t-\t" : "\t+\t");
                sw_print_number(out, g->setup.k - 1, "M\n");
            }
        }
    }
}

static void print_unitig(const swathe_graph *g, uint32_t number, const links *own, bool gfa, sw_printer *out) {
    const sw_piece *unitig = g->unitigs.list.at + number;
    sw_print_words(out, gfa ? "S\t" : ">");
    sw_print_number(out, number, gfa ? "\t" : "");
    if (gfa) {
        print_letters(g, unitig, out);
        print_tags(g, unitig, '\t', out);
        sw_print_letter(out, '\n');
        print_links(g, number, own, true, out);
    } else {
        print_tags(g, unitig, ' ', out);
        print_links(g, number, own, false, out);
        sw_print_letter(out, '\n');
        print_letters(g, unitig, out);
        sw_print_letter(out, '\n');
    }
}

static void find_links(const swathe_graph *g, uint32_t first, uint32_t count, links *found) {
#pragma omp parallel for num_threads(g->setup.threads) schedule(dynamic, 8) if (count > UNITIGS_AT_A_TIME)
    for (uint32_t begin = 0; begin < count; begin += SW_SLOTS_AT_A_TIME) {
        const uint32_t end = SW_MIN(begin + SW_SLOTS_AT_A_TIME, count);
        sw_prefetch_successors(&g->unitigs, &g->heads, first + begin, end - begin);
        for (uint32_t i = begin; i < end; i++) found[i].count = swathe_graph_successors(g, first + i, found[i].ahead);
    }
}

static swathe_status print_unitigs(const swathe_graph *g, bool gfa, sw_printer *out, swathe_error *err) {
    const uint32_t count = swathe_graph_size(g);
    links *found = calloc(2 * UNITIGS_AT_A_TIME, sizeof *found);
    if (!found) return sw_fail_memory(err);
    if (gfa) sw_print_words(out, "H\tVN:Z:1.0\n");
    for (uint32_t i = 0; i < count && out->status == SWATHE_OK; i++) {
        if (i % UNITIGS_AT_A_TIME == 0) {
            out->status =
                sw_report(&g->setup.observer, (swathe_progress){"writing", "unitigs", i, 1.0 * i / count}, err);
            find_links(g, 2 * i, 2 * SW_MIN(count - i, UNITIGS_AT_A_TIME), found);
        }
        if (i + AHEAD < count) __builtin_prefetch(sw_strand_address(&g->unitigs, 2 * (i + AHEAD)));
        print_unitig(g, i, found + 2 * (i % UNITIGS_AT_A_TIME), gfa, out);
    }
    free(found);
    sw_printer_flush(out);
    if (!count)
        sw_notify(&g->setup.observer, SWATHE_NOTICE_WARNING, "the graph is empty: no %u-mer has a count of %d or more",
                  g->setup.k, g->options.min_count);
    return out->status;
}

static void print_spectrum(const swathe_graph *g, sw_printer *out) {
    sw_print_words(out, "#count\tkmers\n");
    for (uint64_t count = 1; count <= SWATHE_SPECTRUM_TOP; count++) {
        if (!g->spectrum[count]) continue;
        sw_print_number(out, count, "\t");
        sw_print_number(out, g->spectrum[count], "\n");
    }
}

static swathe_status check_paths(const char *const *paths, size_t count, const swathe_graph_outputs *outputs,
                                 swathe_error *err) {
    const char *const written[] = {outputs->unitigs ? outputs->unitigs : "-", outputs->spectrum};
    swathe_status status = sw_outputs_check(written, SW_COUNT_OF(written), NULL, err);
    for (size_t i = 0; i < count && status == SWATHE_OK; i++) {
        status = sw_stream_check(paths[i], outputs->unitigs, err);
        if (status == SWATHE_OK) status = sw_output_check_distinct(outputs->spectrum, paths[i], err);
    }
    return status;
}

swathe_status swathe_graph_files(const char *const *paths, size_t count, const swathe_graph_options *options,
                                 const swathe_graph_outputs *outputs, swathe_error *err) {
    sw_printer unitigs = {0}, spectrum = {0};
    swathe_graph *graph = NULL;
    swathe_status status = check_paths(paths, count, outputs, err);
    if (status == SWATHE_OK) status = sw_printer_open(&unitigs, outputs->unitigs, err);
    if (status == SWATHE_OK && outputs->spectrum) status = sw_printer_open(&spectrum, outputs->spectrum, err);
    if (status == SWATHE_OK) status = swathe_graph_read(paths, count, options, &graph, err);
    if (status == SWATHE_OK) status = print_unitigs(graph, outputs->gfa, &unitigs, err);
    if (status == SWATHE_OK && outputs->spectrum) print_spectrum(graph, &spectrum);
    swathe_graph_free(graph);
    return sw_printer_close(&unitigs, sw_printer_close(&spectrum, status));
}

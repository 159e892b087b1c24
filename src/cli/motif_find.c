#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"

#include <limits.h>
#include <stdlib.h>
#include <swathe/motif.h>

enum { MOST_MOTIFS = 1000 };

typedef struct {
    swathe_motif_options motif;
    int method, sites, width[2], seed;
    const char *output, *site_table, *logos;
} settings;

static const cli_option OPTIONS[] = {
    {0, "method", "em|gibbs|patterns", CLI_CHOICE, FIELD(method),
     .help = "EM, Gibbs sampling, or every pattern with wildcards (em)"},
    {0, "width", "W|LEAST,MOST", CLI_PAIR, FIELD(width), 2, SWATHE_WIDEST_FOUND, "of a motif (6,24)"},
    {0, "sites", "zero-or-one|one|any", CLI_CHOICE, FIELD(sites), .help = "in each sequence (zero-or-one)"},
    {0, "motifs", "N", CLI_INTEGER, FIELD(motif.count), 1, MOST_MOTIFS, "how many to find (1)"},
    {0, "one-strand", NULL, CLI_FLAG, FIELD(motif.one_strand), .help = "only the strand given, as for RNA"},
    {0, "order", "N", CLI_INTEGER, FIELD(motif.order), 0, 3,
     "of the background and the shuffles (DNA: up to 2; proteins: 0)"},
    {0, "shuffles", "N", CLI_INTEGER, FIELD(motif.shuffles), 0, 100000,
     "searches of shuffled input, for the E-values (10)"},
    {0, "seed", "N", CLI_INTEGER, FIELD(seed), 0, INT_MAX, "for the random numbers (1)"},
    {0, "literals", "L", CLI_INTEGER, FIELD(motif.literals), 2, 32, "patterns: the fewest letters (6; proteins: 3)"},
    {0, "window", "W", CLI_INTEGER, FIELD(motif.window), 2, 32, "patterns: the most that any L letters span (L + 2)"},
    {0, "support", "K", CLI_INTEGER, FIELD(motif.support), 2, INT_MAX, "patterns: the fewest sequences (a third)"},
    {0, "all-patterns", "FILE", CLI_TEXT, FIELD(motif.all_patterns), .help = "patterns: also list every one"},
    {0, "site-table", "FILE", CLI_TEXT, FIELD(site_table), .help = "also list the motifs' sites"},
    {0, "logos", "PREFIX", CLI_TEXT, FIELD(logos), .help = "also draw PREFIX1.svg, PREFIX2.svg and so on"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(motif.threads)),
};

static void set_defaults(void *context) {
    const swathe_motif_options usual = swathe_motif_defaults();
    *(settings *)context =
        (settings){.motif = usual, .width = {usual.least_width, usual.most_width}, .seed = (int)usual.seed};
}

/* Checks the outputs with logo `number` among them, and draws that if there are `motifs`. */
static swathe_status handle_logo(const settings *s, const char *input, size_t number, const swathe_motifs *motifs,
                                 swathe_error *err) {
    sw_text logo = {0};
    if (s->logos && !sw_appendf(&logo, "%s%zu.svg", s->logos, number)) return sw_fail_memory(err);
    const char *outputs[] = {s->output ? s->output : "-", s->site_table, s->motif.all_patterns, logo.at};
    swathe_status status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), input, err);
    if (status == SWATHE_OK && motifs) status = swathe_columns_logo(&motifs->at[number - 1].profile, logo.at, err);
    free(logo.at);
    return status;
}

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    const settings *s = context;
    const char *path = arguments->operands[0];
    swathe_motif_options options = s->motif;
    options.method = (swathe_motif_method)s->method, options.sites = (swathe_site_model)s->sites;
    options.least_width = s->width[0], options.most_width = s->width[1];
    options.seed = (uint64_t)s->seed, options.observer = cli_observer();
    swathe_alignment *sequences = NULL;
    swathe_motifs *motifs = NULL;
    swathe_status status = handle_logo(s, path, 1, NULL, err);
    if (status == SWATHE_OK) status = swathe_sequences_read(path, &sequences, err);
    if (status == SWATHE_OK) status = sw_blame_file(path, swathe_motifs_find(sequences, &options, &motifs, err), err);
    for (size_t k = 1; status == SWATHE_OK && s->logos && k <= motifs->count; k++)
        status = handle_logo(s, path, k, motifs, err);
    if (status == SWATHE_OK && s->site_table) status = swathe_motifs_write_sites(motifs, sequences, s->site_table, err);
    if (status == SWATHE_OK) status = swathe_motifs_write(motifs, s->output, err);
    swathe_motifs_free(motifs), swathe_alignment_free(sequences);
    return status;
}

const cli_command cli_motif_find = {
    .name = "motif find",
    .summary = "Discover motifs, and write them in MEME's format",
    .operands = "SEQUENCES",
    .example = "swathe motif find --motifs 2 --logos logo promoters.fa > motifs.meme",
    .least_operands = 1,
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

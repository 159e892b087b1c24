#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <swathe/quant.h>

enum { MOST_FILES = 1024, USUAL_SEED = 1 };

typedef struct {
    swathe_quant_options quant;
    swathe_quant_outputs outputs;
    bool single, forward, reverse;
    swathe_lane lanes[MOST_FILES];
} settings;

static const cli_option OPTIONS[] = {
    {'o', "output-dir", "DIR", CLI_TEXT, FIELD(outputs.folder), .help = "for abundance.tsv and the other results"},
    {0, "single", NULL, CLI_FLAG, FIELD(single), .help = "all the files hold single reads, not mates in turn"},
    {'p', "interleaved", NULL, CLI_FLAG, FIELD(quant.interleaved), .help = "adjacent reads of one name are a pair"},
    {0, "fr-stranded", NULL, CLI_FLAG, FIELD(forward), .help = "read 1 has the transcript's sense"},
    {0, "rf-stranded", NULL, CLI_FLAG, FIELD(reverse), .help = "read 1 has the opposite sense, as with dUTP"},
    {'l', "fragment-length", "MEAN", CLI_REAL, FIELD(quant.fragment_mean), 1, SWATHE_LONGEST_FRAGMENT,
     "(default: learned from pairs; without pairs, 200)"},
    {'s', "sd", "SD", CLI_REAL, FIELD(quant.fragment_deviation), 0, SWATHE_LONGEST_FRAGMENT,
     "its standard deviation (a tenth of it)"},
    {'b', "bootstrap", "N", CLI_INTEGER, FIELD(outputs.bootstraps), 0, 10000, "also estimate from N resamplings (0)"},
    {0, "bootstrap-samples", "N", CLI_INTEGER, FIELD(outputs.bootstraps), 0, 10000, NULL}, /* kallisto's name */
    {0, "seed", "N", CLI_INTEGER, FIELD(outputs.seed), 0, INT32_MAX, "of those (1)"},
    {0, "classes", NULL, CLI_FLAG, FIELD(outputs.classes), .help = "also write the equivalence classes"},
    {'k', "kmer", "K", CLI_INTEGER, FIELD(quant.k), SWATHE_LEAST_K, SWATHE_MOST_K, "odd, from 3 to 63 (31)"},
    {0, "save-index", "FILE", CLI_TEXT, FIELD(outputs.index),
     .help = "keep the index, to give as TRANSCRIPTS later; reads are then optional"},
    CLI_THREADS(FIELD(quant.threads)),
    {0, "plaintext", .kind = CLI_IGNORED},
};

static void set_defaults(void *context) { ((settings *)context)->outputs.seed = USUAL_SEED; }

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    const int files = arguments->operand_count - 1, per_lane = s->single || s->quant.interleaved || files == 1 ? 1 : 2;
    if (s->forward && s->reverse)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--fr-stranded and --rf-stranded exclude each other");
    if (s->single && s->quant.interleaved)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--single and --interleaved exclude each other");
    if (files % per_lane)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%d files cannot be pairs of mate files; see --single", files);
    for (char **path = arguments->operands + 1; path <= arguments->operands + files; path += per_lane)
        s->lanes[s->quant.lane_count++] = (swathe_lane){path[0], .mates = per_lane == 2 ? path[1] : NULL};
    s->quant.strand = s->forward ? SWATHE_STRAND_FORWARD : s->reverse ? SWATHE_STRAND_REVERSE : SWATHE_UNSTRANDED;
    s->quant.lanes = s->lanes, s->quant.observer = cli_observer();
    s->outputs.command_line = arguments->command_line;
    return swathe_quant_files(arguments->operands[0], &s->quant, &s->outputs, err);
}

const cli_command cli_quant = {
    .name = "quant",
    .summary = "Estimate transcript abundances from RNA-seq reads by pseudoalignment",
    .operands = "TRANSCRIPTS READS [MATES]...",
    .example = "swathe quant -o sample1 transcripts.fa r1.fq.gz r2.fq.gz",
    .least_operands = 1,
    .most_operands = 1 + MOST_FILES,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

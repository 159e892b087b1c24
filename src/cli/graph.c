#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/path.h"

#include <swathe/graph.h>

enum { BY_ENDING = -1, FASTA, GFA };

typedef struct {
    swathe_graph_options graph;
    swathe_graph_outputs outputs;
    int format, order;
    const char *alphabet;
} settings;

static const cli_option OPTIONS[] = {
    {'k', "kmer", "K", CLI_INTEGER, FIELD(graph.k), SWATHE_LEAST_K, SWATHE_MOST_K, "odd, from 3 to 63 (31)"},
    {0, "min-count", "N", CLI_INTEGER, FIELD(graph.min_count), 1, INT32_MAX,
     "leave out rarer k-mers; 2 or 3 suits reads (1)"},
    {0, "contigs", NULL, CLI_FLAG, FIELD(graph.contigs), .help = "remove tips and bubbles, and join what remains"},
    {0, "tip-length", "N", CLI_INTEGER, FIELD(graph.tip_length), 1, 100000, "the most k-mers in such a tip (2K)"},
    {0, "bubble-length", "N", CLI_INTEGER, FIELD(graph.bubble_length), 1, 100000, "and in a bubble's side (3K)"},
    CLI_OUTPUT(FIELD(outputs.unitigs)),
    {0, "format", "fasta|gfa", CLI_CHOICE, FIELD(format), .help = "(fasta, unless FILE ends in .gfa)"},
    {0, "spectrum", "FILE", CLI_TEXT, FIELD(outputs.spectrum), .help = "also write how many k-mers have each count"},
    {0, "memory", "SIZE", CLI_SIZE, FIELD(graph.memory),
     .help = "use at most this much, such as 4G (default: 3/4 of the machine's)"},
    {0, "tmp", "DIR", CLI_TEXT, FIELD(graph.scratch),
     .help = "for input that does not fit in that (default: $TMPDIR, or /tmp)"},
    CLI_THREADS(FIELD(graph.threads)),
    {0, "de-bruijn", "ORDER", CLI_INTEGER, FIELD(order), 1, INT32_MAX,
     "read nothing; write the least cyclic sequence that has each word of this length once"},
    {0, "alphabet", "LETTERS", CLI_TEXT, FIELD(alphabet), .help = "of that sequence (ACGT)"},
};

static void set_defaults(void *context) { ((settings *)context)->format = BY_ENDING; }

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    const char *output = s->outputs.unitigs;
    s->graph.observer = cli_observer();
    s->outputs.gfa = s->format == BY_ENDING ? sw_has_ending(output, ".gfa") : s->format == GFA;
    if (!s->order == !arguments->operand_count || (s->alphabet && !s->order))
        return sw_fail(err, SWATHE_ERR_ARGUMENT,
                       "usage: swathe graph [options] SEQUENCES..., or swathe graph --de-bruijn ORDER [--alphabet "
                       "LETTERS]; see swathe graph --help");
    if ((s->graph.tip_length || s->graph.bubble_length) && !s->graph.contigs)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--tip-length and --bubble-length need --contigs");
    if (s->order) return swathe_de_bruijn_sequence(s->alphabet, s->order, output, &s->graph.observer, err);
    return swathe_graph_files((const char *const *)arguments->operands, (size_t)arguments->operand_count, &s->graph,
                              &s->outputs, err);
}

const cli_command cli_graph = {
    .name = "graph",
    .summary = "Build the compacted de Bruijn graph of genomes or reads",
    .operands = "SEQUENCES...",
    .example = "swathe graph -k 31 --min-count 2 -o unitigs.gfa r1.fq.gz r2.fq.gz",
    .most_operands = INT32_MAX,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

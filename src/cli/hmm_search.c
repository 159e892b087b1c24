#include "cli/console.h"
#include "cli/hmm.h"

#include <limits.h>
#include <swathe/hmm.h>

typedef struct {
    swathe_hmm_search_options search;
    int cutoff, format;
    bool no_composition;
} settings;

static const cli_option OPTIONS[] = {
    {0, "evalue", "E", CLI_REAL, FIELD(search.evalue), 0, INT_MAX, "report hits up to this E-value (10)"},
    {0, "domain-evalue", "E", CLI_REAL, FIELD(search.domain_evalue), 0, INT_MAX,
     "and their domains up to this conditional E-value (10)"},
    {0, "cutoff", "evalue|ga|tc|nc", CLI_CHOICE, FIELD(cutoff),
     .help = "or go by each model's gathering, trusted or noise scores"},
    {0, "database-size", "N", CLI_REAL, FIELD(search.database_size), 1, INT_MAX,
     "reckon E-values for this many proteins, or million bases"},
    {0, "exhaustive", NULL, CLI_FLAG, FIELD(search.exhaustive), .help = "no filters: Forward with every sequence"},
    {0, "no-composition", NULL, CLI_FLAG, FIELD(no_composition),
     .help = "do not correct scores for biased composition"},
    {0, "format", "sequences|domains|text", CLI_CHOICE, FIELD(format),
     .help = "a row for each hit or domain, or alignments to read (sequences)"},
    {0, "domains", "FILE", CLI_TEXT, FIELD(search.domains), .help = "also write the table of domains"},
    {0, "alignments", "FILE", CLI_TEXT, FIELD(search.alignments), .help = "also write the alignments"},
    CLI_OUTPUT(FIELD(search.output)),
    CLI_THREADS(FIELD(search.threads)),
};

static void set_defaults(void *context) { ((settings *)context)->search = swathe_hmm_search_defaults(); }

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    s->search.cutoff = (swathe_hmm_cutoff)s->cutoff, s->search.format = (swathe_hmm_format)s->format;
    s->search.correct_composition = !s->no_composition, s->search.observer = cli_observer();
    return swathe_hmm_search_files(arguments->operands[0], arguments->operands[1], &s->search, err);
}

const cli_command cli_hmm_search = {
    .name = "hmm search",
    .summary = "Search a file of proteins or DNA with profile HMMs",
    .operands = "MODELS DATABASE",
    .example = "swathe hmm search --evalue 1e-5 --domains domains.tsv family.hmm proteins.fa > hits.tsv",
    .least_operands = 2,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

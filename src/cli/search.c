#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"

#include <swathe/search.h>

enum { MOST_EVALUE = 2000000000 };

typedef struct {
    swathe_search_options search;
    const char *matrix;
    int kind, format;
    bool no_mask, no_composition;
} settings;

static const cli_option OPTIONS[] = {
    {0, "evalue", "E", CLI_REAL, FIELD(search.evalue), 0, MOST_EVALUE, "report every hit up to this E-value (10)"},
    {0, "exhaustive", NULL, CLI_FLAG, FIELD(search.exhaustive),
     .help = "Smith-Waterman with every sequence: no seeds, no masking"},
    {0, "type", "auto|protein|dna|translated", CLI_CHOICE, FIELD(kind),
     .help = "translated is DNA queries against proteins (auto)"},
    {0, "rounds", "N", CLI_INTEGER, FIELD(search.rounds), 1, 100,
     "search again with a profile of the hits, and report the last (1)"},
    {0, "inclusion", "E", CLI_REAL, FIELD(search.inclusion), 0, MOST_EVALUE,
     "hits up to this E-value make the profile (0.002)"},
    {0, "save-profile", "FILE", CLI_TEXT, FIELD(search.save_profile),
     .help = "write the profiles that the last round used"},
    {0, "profile", NULL, CLI_FLAG, FIELD(search.queries_are_profiles), .help = "QUERIES is such a file"},
    {0, "pattern", "P", CLI_TEXT, FIELD(search.pattern),
     .help = "only hits that pair up this PROSITE pattern, such as 'C-x(2,4)-[ST]'"},
    {0, "matrix", "NAME|FILE", CLI_TEXT, FIELD(matrix), .help = "as in align (BLOSUM62)"},
    {0, "match", "N", CLI_INTEGER, FIELD(search.match), 0, INT8_MAX, "score of equal bases (2)"},
    {0, "mismatch", "N", CLI_INTEGER, FIELD(search.mismatch), 0, INT8_MAX, "penalty for different bases (3)"},
    {0, "gap-open", "N", CLI_INTEGER, FIELD(search.gap_open), 0, INT8_MAX,
     "a gap of length l costs open + l * extend (11; DNA: 5)"},
    {0, "gap-extend", "N", CLI_INTEGER, FIELD(search.gap_extend), 1, INT8_MAX, "(1; DNA: 2)"},
    {0, "word", "N", CLI_INTEGER, FIELD(search.word), 6, 12, "bases in a DNA seed (11)"},
    {0, "genetic-code", "N", CLI_INTEGER, FIELD(search.genetic_code), 1, 99, "NCBI's number, for translating (1)"},
    {0, "no-mask", NULL, CLI_FLAG, FIELD(no_mask), .help = "let hits start in low-complexity regions"},
    {0, "no-composition", NULL, CLI_FLAG, FIELD(no_composition),
     .help = "do not correct E-values for biased composition"},
    {0, "format", "tsv|text", CLI_CHOICE, FIELD(format), .help = "BLAST's 12 columns, or alignments to read (tsv)"},
    {0, "raw-score", NULL, CLI_FLAG, FIELD(search.raw_score), .help = "add the score as a 13th column"},
    CLI_OUTPUT(FIELD(search.output)),
    CLI_THREADS(FIELD(search.threads)),
};

static void set_defaults(void *context) { ((settings *)context)->search = swathe_search_defaults(); }

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    swathe_search_options *options = &s->search;
    swathe_matrix *matrix = NULL;
    swathe_status status = s->matrix ? swathe_matrix_load(s->matrix, &matrix, err) : SWATHE_OK;
    if (status == SWATHE_OK) status = sw_output_check_distinct(options->output, s->matrix, err);
    if (status == SWATHE_OK) status = sw_output_check_distinct(options->save_profile, s->matrix, err);
    options->matrix = matrix, options->observer = cli_observer();
    options->kind = (swathe_search_kind)s->kind, options->format = (swathe_search_format)s->format;
    options->mask = !s->no_mask, options->correct_composition = !s->no_composition;
    if (status == SWATHE_OK) status = swathe_search_files(arguments->operands[0], arguments->operands[1], options, err);
    swathe_matrix_free(matrix);
    return status;
}

const cli_command cli_search = {
    .name = "search",
    .summary = "Search a file of proteins or DNA for homologs",
    .operands = "QUERIES DATABASE",
    .example = "swathe search --evalue 0.001 queries.fa proteins.fa > hits.tsv",
    .least_operands = 2,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

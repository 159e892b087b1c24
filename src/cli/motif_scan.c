#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"

#include <swathe/motif.h>

typedef struct {
    swathe_scan_options scan;
    cli_texts patterns;
    int alphabet;
} settings;

static const cli_option OPTIONS[] = {
    {0, "pattern", "P", CLI_TEXTS, FIELD(patterns),
     .help = "in place of MOTIFS, such as 'N-{P}-[ST]-{P}'; may be repeated"},
    {0, "pvalue", "P", CLI_REAL, FIELD(scan.pvalue), 0, 1, "report a matrix's hits up to this p-value (0.0001)"},
    {0, "background", "NAME|LIST", CLI_TEXT, FIELD(scan.background),
     .help = "uniform, natural, or frequencies such as 0.3,0.2,0.2,0.3 (that of MOTIFS)"},
    {0, "pseudocounts", "N", CLI_REAL, FIELD(scan.pseudocounts), 0, 1000000,
     "add N sites' worth of the background (0.1)"},
    {0, "one-strand", NULL, CLI_FLAG, FIELD(scan.one_strand), .help = "only the strand given"},
    {0, "type", "auto|dna|protein", CLI_CHOICE, FIELD(alphabet), .help = "of the sequences (auto)"},
    CLI_OUTPUT(FIELD(scan.output)),
    CLI_THREADS(FIELD(scan.threads)),
};

static void set_defaults(void *context) { ((settings *)context)->scan = swathe_scan_defaults(); }

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    const char *file = arguments->operand_count == 2 ? arguments->operands[0] : NULL;
    const char *sequences = arguments->operands[arguments->operand_count - 1];
    if (!file == !s->patterns.count)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "give either MOTIFS or --pattern, and SEQUENCES");
    s->scan.alphabet = (swathe_scan_alphabet)s->alphabet, s->scan.observer = cli_observer();
    swathe_motifs *motifs = NULL;
    swathe_status status = sw_output_check_distinct(s->scan.output, file, err);
    if (status == SWATHE_OK)
        status = file ? swathe_motifs_read(file, &motifs, err)
                      : swathe_motifs_of_patterns(s->patterns.at, s->patterns.count, &motifs, err);
    if (status == SWATHE_OK) status = swathe_motifs_scan(motifs, sequences, &s->scan, err);
    swathe_motifs_free(motifs);
    return status;
}

const cli_command cli_motif_scan = {
    .name = "motif scan",
    .summary = "List where weight matrices or PROSITE patterns match",
    .operands = "MOTIFS SEQUENCES | --pattern P SEQUENCES",
    .example = "swathe motif find promoters.fa | swathe motif scan --pvalue 1e-5 - ref.fa > hits.tsv",
    .least_operands = 1,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

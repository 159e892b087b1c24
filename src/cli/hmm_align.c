#include "base/array.h"
#include "base/error.h"
#include "cli/console.h"
#include "cli/hmm.h"

#include <swathe/hmm.h>

typedef struct {
    swathe_hmm_align_options align;
    int format;
    bool scores;
    const char *output;
} settings;

static const cli_option OPTIONS[] = {
    {0, "global", NULL, CLI_FLAG, FIELD(align.global),
     .help = "Viterbi's path of the whole sequence through the whole model"},
    {0, "trim", NULL, CLI_FLAG, FIELD(align.trim), .help = "leave out the letters before and after the match"},
    {0, "matches-only", NULL, CLI_FLAG, FIELD(align.matches_only), .help = "leave out all inserted letters"},
    {0, "format", "auto|fasta|clustal|stockholm|phylip", CLI_CHOICE, FIELD(format),
     .help = "auto goes by the output's name, or is fasta"},
    {0, "scores", NULL, CLI_FLAG, FIELD(scores),
     .help = "no alignment, but each sequence's global Forward and Viterbi scores"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(align.threads)),
};

static swathe_status align(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    const char *model = arguments->operands[0], *sequences = arguments->operands[1];
    s->align.observer = cli_observer();
    if (!s->scores)
        return swathe_hmm_align_files(model, sequences, &s->align, s->output, (swathe_alignment_format)s->format, err);
    if (s->align.trim || s->align.matches_only || s->format)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--trim, --matches-only and --format do not apply to --scores");
    return swathe_hmm_score_files(model, sequences, &s->align, s->output, err);
}

const cli_command cli_hmm_align = {
    .name = "hmm align",
    .summary = "Align sequences to a profile HMM, and so to each other",
    .operands = "MODEL SEQUENCES",
    .example = "swathe hmm align --trim -o family.sto family.hmm family.fa",
    .least_operands = 2,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .run = align,
};

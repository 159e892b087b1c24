#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"
#include "score/census.h"

#include <swathe/align.h>
#include <swathe/msa.h>

#include <inttypes.h>

enum { UNSET = -1, MOST = SWATHE_MOST_SCORE };
enum { ANY_TYPE, PROTEIN, DNA };

typedef struct {
    swathe_msa_options msa;
    const char *merge, *add, *matrix, *output;
    int method, rounds, type, format, match, mismatch, open, extend;
    bool score, convert;
} settings;

static const cli_option OPTIONS[] = {
    {0, "method", "consistency|progressive|segments|exact|hmm", CLI_CHOICE, FIELD(method),
     .help = "progressive is the fastest; exact is for a few short sequences (consistency)"},
    {0, "rounds", "N", CLI_INTEGER, FIELD(rounds), 0, 1000,
     "refine the alignment for at most this many; 0 is faster (1)"},
    {0, "type", "auto|protein|dna", CLI_CHOICE, FIELD(type), .help = "what the letters are (auto)"},
    {0, "merge", "ALIGNMENT", CLI_TEXT, FIELD(merge), .help = "SEQUENCES are aligned too: align the two alignments"},
    {0, "add", "ALIGNMENT", CLI_TEXT, FIELD(add), .help = "add SEQUENCES to this alignment"},
    {0, "score", NULL, CLI_FLAG, FIELD(score), .help = "SEQUENCES are aligned: print their sum of pairs"},
    {0, "convert", NULL, CLI_FLAG, FIELD(convert), .help = "SEQUENCES are aligned: just write them in --format"},
    {0, "matrix", "NAME|FILE", CLI_TEXT, FIELD(matrix),
     .help = "for --score and exact, as are the next four (BLOSUM62)"},
    {0, "match", "N", CLI_INTEGER, FIELD(match), 0, MOST, "score of equal letters (DNA: 2)"},
    {0, "mismatch", "N", CLI_INTEGER, FIELD(mismatch), 0, MOST, "penalty for different letters (DNA: 3)"},
    {0, "gap-open", "N", CLI_INTEGER, FIELD(open), 0, MOST, "a gap of length l costs open + l * extend (11; DNA: 5)"},
    {0, "gap-extend", "N", CLI_INTEGER, FIELD(extend), 0, MOST, "(1; DNA: 2)"},
    {0, "format", "auto|fasta|clustal|stockholm|phylip", CLI_CHOICE, FIELD(format),
     .help = "auto goes by the ending of -o, and is else FASTA"},
    CLI_OUTPUT(FIELD(output)),
    CLI_THREADS(FIELD(msa.threads)),
};

static void set_defaults(void *context) {
    settings *s = context;
    s->method = s->rounds = s->match = s->mismatch = s->open = s->extend = UNSET;
}

static int or_else(int given, int usual) { return given == UNSET ? usual : given; }
static bool has_letter_scores(const settings *s) { return s->match != UNSET || s->mismatch != UNSET; }
static bool uses_scores(const settings *s) { return s->score || s->method == SWATHE_MSA_EXACT; }

static const char *conflict_in(const settings *s) {
    if ((s->method != UNSET) + !!s->merge + !!s->add + s->score + s->convert > 1)
        return "choose one of --method, --merge, --add, --score and --convert";
    if (s->rounds != UNSET && (s->method > SWATHE_MSA_CONSISTENCY || s->merge || s->add || s->score || s->convert))
        return "--rounds serves only --method consistency";
    if (s->matrix && has_letter_scores(s)) return "--matrix replaces --match and --mismatch";
    if (!uses_scores(s) && (s->matrix || has_letter_scores(s) || s->open != UNSET || s->extend != UNSET))
        return "scores and gap costs serve only --score and --method exact; the other methods work with probabilities";
    return NULL;
}

static swathe_status read_rows(const settings *s, const char *path, bool aligned, swathe_alignment **out,
                               swathe_error *err) {
    swathe_status status = sw_output_check_distinct(s->output, path, err);
    if (status == SWATHE_OK) status = (aligned ? swathe_alignment_read : swathe_sequences_read)(path, out, err);
    if (status != SWATHE_OK || s->type == ANY_TYPE) return status;
    sw_census census = {0};
    for (const swathe_row *row = (*out)->rows; row < (*out)->rows + (*out)->count; row++)
        sw_census_add(&census, row->letters, strlen(row->letters));
    swathe_error reason;
    (*out)->nucleotide = s->type == DNA; /* any letters can be protein, but not the reverse */
    if (s->type == PROTEIN || sw_census_check(census, true, &reason) == SWATHE_OK) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_FORMAT, "%s: %s", path, reason.message);
}

static swathe_status load_scores(const settings *s, bool nucleotide, swathe_matrix **matrix, swathe_gaps *gaps,
                                 swathe_error *err) {
    const int match = or_else(s->match, SWATHE_USUAL_MATCH), mismatch = or_else(s->mismatch, SWATHE_USUAL_MISMATCH);
    swathe_status status = sw_output_check_distinct(s->output, s->matrix, err);
    if (status != SWATHE_OK) return status;
    if (s->matrix) status = swathe_matrix_load(s->matrix, matrix, err);
    else if (nucleotide) status = swathe_matrix_dna(match, mismatch, matrix, err);
    else if (!has_letter_scores(s)) status = swathe_matrix_load("BLOSUM62", matrix, err);
    else status = swathe_matrix_identity("ABCDEFGHIJKLMNOPQRSTUVWXYZ*", match, mismatch, matrix, err);
    if (status != SWATHE_OK) return status;
    *gaps = swathe_align_defaults(*matrix).gaps;
    gaps->open = or_else(s->open, gaps->open), gaps->extend = or_else(s->extend, gaps->extend);
    return SWATHE_OK;
}

static swathe_status work(const settings *s, const char *path, const swathe_alignment *base,
                          const swathe_alignment *rows, swathe_error *err) {
    swathe_alignment *result = NULL;
    swathe_error reason;
    int64_t score = 0;
    swathe_status status = s->convert ? SWATHE_OK
                           : s->score ? swathe_sum_of_pairs(rows, &s->msa, &score, &reason)
                           : s->merge ? swathe_msa_merge(base, rows, &s->msa, &result, &reason)
                           : s->add   ? swathe_msa_add(base, rows, &s->msa, &result, &reason)
                                      : swathe_msa(rows, &s->msa, &result, &reason);
    if (status != SWATHE_OK)
        return sw_fail(err, status, "%s%s%s: %s",
                       s->merge ? s->merge
                       : s->add ? s->add
                                : "",
                       base ? " with " : "", sw_input_name(path), reason.message);
    char line[32];
    if (s->score)
        return sw_output_save(s->output, line, (size_t)snprintf(line, sizeof line, "%" PRId64 "\n", score), err);
    status = swathe_alignment_write(result ? result : rows, s->output, (swathe_alignment_format)s->format, err);
    swathe_alignment_free(result);
    return status;
}

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    const char *conflict = conflict_in(s), *base_path = s->merge ? s->merge : s->add, *path = arguments->operands[0];
    if (conflict) return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s", conflict);
    swathe_alignment *base = NULL, *rows = NULL;
    swathe_matrix *matrix = NULL;
    swathe_gaps gaps;
    swathe_status status = base_path ? read_rows(s, base_path, true, &base, err) : SWATHE_OK;
    if (status == SWATHE_OK) status = read_rows(s, path, s->merge || s->score || s->convert, &rows, err);
    if (status == SWATHE_OK && uses_scores(s)) status = load_scores(s, rows->nucleotide, &matrix, &gaps, err);
    s->msa.method = (swathe_msa_method)or_else(s->method, SWATHE_MSA_CONSISTENCY);
    s->msa.rounds = s->rounds ? or_else(s->rounds, 0) : -1;
    s->msa.matrix = matrix, s->msa.gaps = matrix ? &gaps : NULL, s->msa.observer = cli_observer();
    if (status == SWATHE_OK) status = work(s, path, base, rows, err);
    swathe_alignment_free(base), swathe_alignment_free(rows), swathe_matrix_free(matrix);
    return status;
}

const cli_command cli_msa = {
    .name = "msa",
    .summary = "Align a family of proteins or DNA; merge, extend, score or convert alignments",
    .operands = "SEQUENCES",
    .example = "swathe msa family.fa > aligned.afa",
    .least_operands = 1,
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

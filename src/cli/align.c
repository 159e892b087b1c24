#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"

#include <stdlib.h>
#include <swathe/align_files.h>

enum { UNSET = -1, MOST = SWATHE_MOST_SCORE };

typedef struct {
    swathe_align_files_options files;
    const char *matrix, *alphabet, *gap_table, *free_ends;
    int mode, format, shape, bits, band, xdrop, best;
    int match, mismatch, open, extend, open2, extend2;
    bool score_only, ends_only;
} settings;

static const cli_option OPTIONS[] = {
    {0, "mode", "global|local|fit|overlap|extend", CLI_CHOICE, FIELD(mode), .help = "what must be aligned (global)"},
    {0, "free-ends", "LIST", CLI_TEXT, FIELD(free_ends),
     .help = "in global mode, any of query-start,query-end,target-start,target-end"},
    {0, "band", "N", CLI_INTEGER, FIELD(band), 0, SWATHE_ALIGN_LONGEST,
     "stray at most N diagonals (default: no limit)"},
    {0, "xdrop", "N", CLI_INTEGER, FIELD(xdrop), 0, MOST, "stop extending N below the best score (default: never)"},
    {0, "paired", NULL, CLI_FLAG, FIELD(files.paired), .help = "query i with target i, rather than all against all"},
    {0, "match", "N", CLI_INTEGER, FIELD(match), 0, MOST, "score of equal letters (2)"},
    {0, "mismatch", "N", CLI_INTEGER, FIELD(mismatch), 0, MOST, "penalty for different letters (3)"},
    {0, "alphabet", "dna|protein|LETTERS", CLI_TEXT, FIELD(alphabet),
     .help = "for those two (dna, which has RNA and IUPAC codes)"},
    {0, "matrix", "NAME|FILE", CLI_TEXT, FIELD(matrix),
     .help = "BLOSUM30 to 100, PAM10 to 500, GONNET, NUC.4.4, or NCBI's format"},
    {0, "gap-open", "N", CLI_INTEGER, FIELD(open), 0, MOST,
     "a gap of length l costs open + l * extend (5; not DNA: 11)"},
    {0, "gap-extend", "N", CLI_INTEGER, FIELD(extend), 0, MOST, "(2; not DNA: 1)"},
    {0, "gap-open2", "N", CLI_INTEGER, FIELD(open2), 0, MOST, "or open2 + l * extend2, where that is less"},
    {0, "gap-extend2", "N", CLI_INTEGER, FIELD(extend2), 0, MOST, "(give both or neither)"},
    {0, "gap-table", "FILE", CLI_TEXT, FIELD(gap_table), .help = "or any costs: line l of this file"},
    {0, "score-only", NULL, CLI_FLAG, FIELD(score_only), .help = "only the score: the fastest"},
    {0, "ends-only", NULL, CLI_FLAG, FIELD(ends_only), .help = "only the score and where the alignment ends"},
    {0, "best", "N", CLI_INTEGER, FIELD(best), 1, 10000, "the best N local alignments that share no pair of letters"},
    {0, "ties", NULL, CLI_FLAG, FIELD(files.ties), .help = "every optimal alignment of small inputs"},
    {0, "table", NULL, CLI_FLAG, FIELD(files.table), .help = "print the table of small inputs, with the path"},
    {0, "dotplot", "FILE", CLI_TEXT, FIELD(files.dot_plot), .help = "also draw one query against one target, as SVG"},
    {0, "word", "N", CLI_INTEGER, FIELD(files.word), 1, 1000,
     "letters that a dot stands for (default: by the lengths)"},
    {0, "format", "tsv|text|sam|paf", CLI_CHOICE, FIELD(format), .help = "of the output (tsv)"},
    CLI_OUTPUT(FIELD(files.output)),
    CLI_THREADS(FIELD(files.threads)),
    {0, "shape", "auto|lanes|striped|diagonal", CLI_CHOICE, FIELD(shape),
     .help = "force a kernel; results stay the same"},
    {0, "bits", "N", CLI_INTEGER, FIELD(bits), 8, 32, "start with cells of 8, 16 or 32 bits"},
};

static void set_defaults(void *context) {
    settings *s = context;
    s->band = s->xdrop = SWATHE_UNLIMITED;
    s->format = s->match = s->mismatch = s->open = s->extend = s->open2 = s->extend2 = UNSET;
}

static int or_else(int given, int usual) { return given == UNSET ? usual : given; }

static const char *conflict_in(const settings *s) {
    if (s->matrix && (s->match != UNSET || s->mismatch != UNSET || s->alphabet))
        return "--matrix replaces --match, --mismatch and --alphabet";
    if (s->gap_table && (s->open != UNSET || s->extend != UNSET || s->open2 != UNSET))
        return "--gap-table replaces the other gap costs";
    if ((s->open2 == UNSET) != (s->extend2 == UNSET)) return "--gap-open2 and --gap-extend2 go together";
    if (s->score_only && s->ends_only) return "choose one of --score-only and --ends-only";
    if (s->best && s->mode != SWATHE_MODE_LOCAL) return "--best needs --mode local";
    return s->files.word && !s->files.dot_plot ? "--word needs --dotplot" : NULL;
}

static swathe_status parse_free_ends(const char *list, unsigned *ends, swathe_error *err) {
    static const char *const names[] = {"query-start", "query-end", "target-start",
                                        "target-end"}; /* as the flags' bits */
    for (const char *at = list; at && *at; at += *at == ',') {
        size_t length = strcspn(at, ","), i = 0;
        while (i < SW_COUNT_OF(names) && (strlen(names[i]) != length || strncasecmp(at, names[i], length) != 0)) i++;
        if (i == SW_COUNT_OF(names))
            return sw_fail(err, SWATHE_ERR_ARGUMENT,
                           "--free-ends %s: expected any of query-start,query-end,target-start,target-end", list);
        *ends |= 1U << i;
        at += length;
    }
    return SWATHE_OK;
}

static swathe_status make_matrix(const settings *s, swathe_matrix **matrix, swathe_error *err) {
    const int match = or_else(s->match, SWATHE_USUAL_MATCH), mismatch = or_else(s->mismatch, SWATHE_USUAL_MISMATCH);
    if (s->matrix) return swathe_matrix_load(s->matrix, matrix, err);
    if (!s->alphabet || strcasecmp(s->alphabet, "dna") == 0 || strcasecmp(s->alphabet, "rna") == 0)
        return swathe_matrix_dna(match, mismatch, matrix, err);
    const char *letters = strcasecmp(s->alphabet, "protein") == 0 ? "ABCDEFGHIJKLMNOPQRSTUVWXYZ*" : s->alphabet;
    return swathe_matrix_identity(letters, match, mismatch, matrix, err);
}

static void set_options(settings *s, const swathe_matrix *matrix) {
    swathe_align_options *align = &s->files.align;
    *align = swathe_align_defaults(matrix);
    align->gaps.open = or_else(s->open, align->gaps.open), align->gaps.extend = or_else(s->extend, align->gaps.extend);
    align->gaps.two_piece = s->open2 != UNSET;
    align->gaps.open2 = or_else(s->open2, 0), align->gaps.extend2 = or_else(s->extend2, 0);
    align->mode = (swathe_mode)s->mode, align->band = s->band, align->xdrop = s->xdrop;
    align->detail = s->score_only ? SWATHE_DETAIL_SCORE : s->ends_only ? SWATHE_DETAIL_ENDS : SWATHE_DETAIL_CIGAR;
    align->shape = (swathe_shape)s->shape, align->bits = s->bits;
    s->files.format = (swathe_align_format)or_else(s->format, s->files.table ? SWATHE_FORMAT_TEXT : SWATHE_FORMAT_TSV);
    s->files.best = (size_t)s->best;
    s->files.observer = cli_observer();
}

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    swathe_gaps *gaps = &s->files.align.gaps;
    swathe_matrix *matrix = NULL;
    int32_t *table = NULL;
    const char *const outputs[] = {s->files.output, s->files.dot_plot};
    const char *conflict = conflict_in(s);
    swathe_status status = conflict ? sw_fail(err, SWATHE_ERR_ARGUMENT, "%s", conflict) : make_matrix(s, &matrix, err);
    set_options(s, matrix);
    if (status == SWATHE_OK) status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), s->matrix, err);
    if (status == SWATHE_OK) status = sw_outputs_check(outputs, SW_COUNT_OF(outputs), s->gap_table, err);
    if (status == SWATHE_OK) status = parse_free_ends(s->free_ends, &s->files.align.free_ends, err);
    if (status == SWATHE_OK && s->gap_table)
        status = swathe_gap_table_read(s->gap_table, &table, &gaps->table_length, err);
    gaps->table = table;
    s->files.command_line = arguments->command_line;
    if (status == SWATHE_OK)
        status = swathe_align_files(arguments->operands[0], arguments->operands[1], &s->files, err);
    free(table);
    swathe_matrix_free(matrix);
    return status;
}

const cli_command cli_align = {
    .name = "align",
    .summary = "Align pairs of sequences, optimally",
    .operands = "QUERIES TARGETS",
    .example = "swathe align --mode local --matrix BLOSUM62 --format text queries.fa proteins.fa",
    .least_operands = 2,
    .most_operands = 2,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

#include "base/array.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/output.h"

#include <limits.h>
#include <strings.h>
#include <swathe/align.h>
#include <swathe/matrix.h>

enum { UNSET = -1, MOST = SWATHE_MOST_SCORE };

/* The first are as swathe_matrix_method. */
typedef enum { LOG_ODDS, BLOSUM, PAM, DNA, GENETIC_CODE, HYDROPHOBICITY, SHOW, ANALYSE, SIMULATE } action;

typedef struct {
    double identity, scale;
    int distance, match, mismatch, transition, genetic_code, open, extend, seed;
    const char *output;
} settings;

static const cli_option OPTIONS[] = {
    {0, "identity", "PERCENT", CLI_REAL, FIELD(identity), 0, 100,
     "blosum: cluster rows this alike (62); pam: count only those (85)"},
    {0, "distance", "N", CLI_INTEGER, FIELD(distance), 0, 100000,
     "pam, dna, simulate: PAMs, or changes per 100 letters"},
    {0, "scale", "N", CLI_REAL, FIELD(scale), 0, 1000, "points per bit, for log odds (2)"},
    {0, "match", "N", CLI_INTEGER, FIELD(match), 0, MOST, "dna: score of equal bases (2)"},
    {0, "mismatch", "N", CLI_INTEGER, FIELD(mismatch), 0, MOST, "dna: penalty for different bases (3)"},
    {0, "transition", "N", CLI_INTEGER, FIELD(transition), 0, MOST,
     "dna: penalty for A with G and C with T (as a mismatch)"},
    {0, "genetic-code", "N", CLI_INTEGER, FIELD(genetic_code), 1, 99, "genetic-code: NCBI's number (1)"},
    {0, "gap-open", "N", CLI_INTEGER, FIELD(open), 0, MOST, "analyse: also give the statistics with these gap costs"},
    {0, "gap-extend", "N", CLI_INTEGER, FIELD(extend), 1, MOST, "(either alone takes the other from align's defaults)"},
    {0, "seed", "N", CLI_INTEGER, FIELD(seed), 0, INT_MAX, "simulate: for its random numbers (1)"},
    CLI_OUTPUT(FIELD(output)),
};

static void set_defaults(void *context) {
    *(settings *)context = (settings){UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, UNSET, NULL};
}

/* Sets *used to the number of operands that name the action. */
static swathe_status parse_action(const cli_arguments *arguments, action *out, int *used, swathe_error *err) {
    static const char *const names[] = {"log-odds",       "blosum", "pam",     "dna",     "genetic-code",
                                        "hydrophobicity", "show",   "analyse", "simulate"};
    const bool builds = strcasecmp(arguments->operands[0], "build") == 0;
    const char *word =
        strcasecmp(arguments->operands[builds], "analyze") == 0 ? "analyse" : arguments->operands[builds];
    *used = 1 + builds;
    for (*out = builds ? LOG_ODDS : SHOW; *out <= (builds ? HYDROPHOBICITY : SIMULATE); ++*out)
        if (strcasecmp(word, names[*out]) == 0) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: expected %s", word,
                   builds ? "log-odds, blosum, pam, dna, genetic-code or hydrophobicity"
                          : "show, analyse, build or simulate");
}

/* An option that would silently do nothing, or NULL. */
static const char *stray_option(const settings *s, action a) {
    const bool by_distance = a == PAM || a == SIMULATE || (a == DNA && s->distance != UNSET);
    if (s->identity != UNSET && a != BLOSUM && a != PAM && a != SIMULATE) return "--identity";
    if (s->distance != UNSET && !by_distance) return "--distance";
    if (s->scale != UNSET && a > PAM && !(a == DNA && by_distance)) return "--scale";
    if ((s->match != UNSET || s->mismatch != UNSET || s->transition != UNSET) && (a != DNA || by_distance))
        return "--match, --mismatch or --transition";
    if (s->genetic_code != UNSET && a != GENETIC_CODE) return "--genetic-code";
    if ((s->open != UNSET || s->extend != UNSET) && a != ANALYSE) return "a gap cost";
    return s->seed != UNSET && a != SIMULATE ? "--seed" : NULL;
}

static swathe_matrix_recipe recipe_of(const settings *s, swathe_matrix_method method, char **files, int count) {
    swathe_matrix_recipe r = swathe_matrix_recipe_for(method);
    r.alignments = (const char *const *)files, r.alignment_count = (size_t)count, r.observer = cli_observer();
    r.identity = s->identity, r.distance = s->distance, r.transition = s->transition;
    if (s->scale != UNSET) r.scale = s->scale;
    if (s->match != UNSET) r.match = s->match;
    if (s->mismatch != UNSET) r.mismatch = s->mismatch;
    if (s->genetic_code != UNSET) r.genetic_code = s->genetic_code;
    return r;
}

static swathe_status analyse(const settings *s, const swathe_matrix *matrix, swathe_error *err) {
    swathe_gaps gaps = swathe_align_defaults(matrix).gaps;
    if (s->open != UNSET) gaps.open = s->open;
    if (s->extend != UNSET) gaps.extend = s->extend;
    return swathe_matrix_analyse(matrix, s->open != UNSET || s->extend != UNSET ? &gaps : NULL, s->output, err);
}

static swathe_status perform(const settings *s, action a, char **files, int count, swathe_error *err) {
    if (a == SIMULATE) {
        const swathe_matrix_recipe recipe = recipe_of(s, SWATHE_BUILD_PAM, files + 1, count - 1);
        return swathe_evolve_file(files[0], &recipe, s->seed == UNSET ? 1 : (uint64_t)s->seed, s->output, err);
    }
    if (a >= SHOW && count > 1) return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: expected just one matrix", files[1]);
    const swathe_matrix_recipe recipe = recipe_of(s, (swathe_matrix_method)SW_MIN(a, HYDROPHOBICITY), files, count);
    swathe_matrix *matrix;
    swathe_status status =
        a >= SHOW ? swathe_matrix_load(files[0], &matrix, err) : swathe_matrix_build(&recipe, &matrix, err);
    if (status == SWATHE_OK)
        status = a == ANALYSE ? analyse(s, matrix, err) : swathe_matrix_write(matrix, s->output, err);
    swathe_matrix_free(matrix);
    return status;
}

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    const settings *s = context;
    action a;
    int used;
    swathe_status status = parse_action(arguments, &a, &used, err);
    if (status == SWATHE_OK && stray_option(s, a))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s does not apply to %s as given", stray_option(s, a),
                       arguments->operands[used - 1]);
    for (int i = used; status == SWATHE_OK && i < arguments->operand_count; i++)
        status = sw_output_check_distinct(s->output, arguments->operands[i], err);
    return status == SWATHE_OK ? perform(s, a, arguments->operands + used, arguments->operand_count - used, err)
                               : status;
}

const cli_command cli_matrix = {
    .name = "matrix",
    .summary = "Show, analyse and build scoring matrices, and evolve sequences",
    .operands = "show|analyse MATRIX | simulate SEQUENCES [ALIGNMENT...] | "
                "build log-odds|blosum|pam|dna|genetic-code|hydrophobicity [ALIGNMENT...]",
    .example = "swathe matrix build blosum --identity 62 -o mine.txt family.afa",
    .least_operands = 2,
    .most_operands = INT_MAX,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

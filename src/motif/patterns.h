/* Every maximal pattern of letters and wildcards that is dense and frequent enough: those that TEIRESIAS finds
 * (Rigoutsos and Floratos 1998). A pattern is maximal if no more specific one has the same occurrences. */
#ifndef SW_MOTIF_PATTERNS_H
#define SW_MOTIF_PATTERNS_H

#include "motif/fit.h"

enum { SW_WIDEST_WINDOW = 32 };

/* The options with the usual values in place of zeros. */
typedef struct {
    size_t literals, window, support;
} sw_pattern_rules;

sw_pattern_rules sw_pattern_rules_of(const swathe_motif_options *options, const swathe_alignment *sequences);

/* About the surprise that one of the shortest patterns has by chance, given how many there can be. */
double sw_chance_surprise(sw_pattern_rules rules, size_t letters);

typedef struct {
    sw_text best; /* the most surprising, ending in a NUL, with '.' for a wildcard; empty if there is none */
    double score; /* its surprise, in nats */
} sw_found_pattern;

/* Leaves the best one's sites in the fitter. If `table` is not NULL, it gets a line for each. The caller frees
 * found->best.at, also after a failure. */
swathe_status sw_find_patterns(sw_motif_fitter *fitter, sw_pattern_rules rules, sw_text *table, sw_found_pattern *found,
                               swathe_error *err);

#endif

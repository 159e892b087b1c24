#include "phylo/taxa.h"

#include "base/error.h"
#include "base/machine.h"
#include "profile/alignment.h"

#include <math.h>
#include <stdlib.h>

static const double FARTHEST = 1e30; /* so that sums fit in a float */
static const double ASYMMETRY = 1e-5;

swathe_status sw_taxa_init(sw_taxa *taxa, size_t count, swathe_error *err) {
    if (count < 2) return sw_fail(err, SWATHE_ERR_FORMAT, "a tree needs at least 2 taxa");
    if (count > SWATHE_MOST_TAXA)
        return sw_fail(err, SWATHE_ERR_LIMIT, "a tree may have at most %d taxa", SWATHE_MOST_TAXA);
    if (sw_triangle_size(count) > sw_memory_allowed())
        return sw_fail(err, SWATHE_ERR_MEMORY, "the distances of %zu taxa need %zu MB, more than this process may use",
                       count, sw_triangle_size(count) >> 20);
    taxa->rows = calloc(count, sizeof *taxa->rows);
    return taxa->rows && sw_triangle_init(&taxa->distances, count) ? SWATHE_OK : sw_fail_memory(err);
}

void sw_taxa_free(sw_taxa *taxa) {
    for (size_t i = 0; taxa->rows && i < taxa->distances.count; i++) free((char *)taxa->rows[i].name);
    free(taxa->rows);
    sw_triangle_free(&taxa->distances);
}

swathe_status sw_taxa_name(sw_taxa *taxa, size_t row, const char *name, size_t length, swathe_error *err) {
    return (taxa->rows[row].name = strndup(name, length)) ? SWATHE_OK : sw_fail_memory(err);
}

swathe_status sw_taxa_check_names(const sw_taxa *taxa, swathe_error *err) {
    const size_t repeat = sw_repeated_name(taxa->rows, taxa->distances.count, "");
    if (repeat == SIZE_MAX) return sw_fail_memory(err);
    return repeat ? sw_fail(err, SWATHE_ERR_FORMAT, "row %zu (%.200s): an earlier row has the same name", repeat + 1,
                            taxa->rows[repeat].name)
                  : SWATHE_OK;
}

static bool agree(float a, float b) {
    return a == b || (isnan(a) && isnan(b)) || fabsf(a - b) <= ASYMMETRY * SW_MIN(a, b);
}

swathe_status sw_taxa_set_row(sw_taxa *taxa, size_t row, const double *values, size_t count, bool square,
                              swathe_error *err) {
    const char *name = taxa->rows[row].name;
    for (size_t j = 0; j < count; j++) {
        if (values[j] < 0 || (values[j] > FARTHEST && isfinite(values[j])))
            return sw_fail(err, SWATHE_ERR_FORMAT, "row %zu (%.200s): distance %zu is %g, which is %s", row + 1, name,
                           j + 1, values[j], values[j] < 0 ? "negative" : "too large");
        if (j == row) {
            if (values[j] == 0) continue;
            return sw_fail(err, SWATHE_ERR_FORMAT, "row %zu (%.200s): its distance to itself is %g, not 0", row + 1,
                           name, values[j]);
        }
        float *cell = sw_triangle_at(&taxa->distances, row, j);
        if (square && j < row && !agree(*cell, (float)values[j]))
            return sw_fail(err, SWATHE_ERR_FORMAT,
                           "row %zu (%.200s): the matrix is asymmetric: to %.200s it has %.7g, but back %.7g", row + 1,
                           name, taxa->rows[j].name, values[j], *cell);
        *cell = (float)values[j];
    }
    return SWATHE_OK;
}

/* Returns how many taxa have this name, or else this first word, and sets *found to one of them. */
static size_t find_taxon(const sw_taxa *taxa, const char *name, size_t length, size_t *found) {
    size_t matches = 0;
    for (size_t i = 0; i < taxa->distances.count; i++) {
        const char *own = taxa->rows[i].name;
        if (strncmp(own, name, length) != 0 || !strchr(" \t", own[length])) continue;
        *found = i, matches++;
        if (!own[length]) return 1;
    }
    return matches;
}

swathe_status sw_taxa_choose(const sw_taxa *taxa, swathe_taxa wanted, bool *chosen, swathe_error *err) {
    for (size_t k = 0, found; k < wanted.count; k++) {
        const char *name = wanted.names[k], *stops = find_taxon(taxa, name, strlen(name), &found) ? "" : ",";
        do {
            name += strspn(name, " ");
            const size_t length = strcspn(name, stops), matches = find_taxon(taxa, name, length, &found);
            if (matches != 1)
                return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s named %.*s", matches ? "several taxa are" : "no taxon is",
                               (int)SW_MIN(length, 200), name);
            chosen[found] = true;
            name += length;
        } while (*name++);
    }
    return SWATHE_OK;
}

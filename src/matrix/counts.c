#include "matrix/counts.h"

#include "base/error.h"
#include "score/census.h"

#include <swathe/alignment.h>

#include <stdlib.h>

enum { MOST_ROWS = 20000, NO_LETTER = 0xff, USUAL_BLOSUM = 62, USUAL_PAM = 85 };

/* A row's place in the spanning tree that joins the rows by their highest identities. */
typedef struct {
    size_t row, parent; /* the parent is an earlier node */
    double identity;    /* with it, in percent */
    size_t cluster;
} node;

typedef struct {
    swathe_alignment *read; /* its letters are replaced by their codes */
    size_t rows, columns;
    SW_ARRAY(node) nodes;
} alignment;

static uint8_t *row_of(const alignment *a, size_t row) { return (uint8_t *)a->read->rows[row].letters; }

static swathe_status take_sizes(const char *path, alignment *a, swathe_error *err) {
    a->rows = a->read->count, a->columns = a->read->columns;
    if (a->rows < 2) return sw_fail(err, SWATHE_ERR_FORMAT, "%s: an alignment needs at least 2 rows", path);
    if (a->rows > MOST_ROWS)
        return sw_fail(err, SWATHE_ERR_LIMIT, "%s: an alignment may have at most %d rows", path, MOST_ROWS);
    return sw_reserve(&a->nodes, a->rows) ? SWATHE_OK : sw_fail_memory(err);
}

static double identity_of(const uint8_t *x, const uint8_t *y, size_t columns) {
    uint32_t shared = 0, equal = 0;
    for (size_t i = 0; i < columns; i++) {
        shared += (x[i] != NO_LETTER) & (y[i] != NO_LETTER);
        equal += (x[i] != NO_LETTER) & (x[i] == y[i]);
    }
    return shared ? 100.0 * equal / shared : 0;
}

/* Prim's algorithm. It finishes each single-linkage cluster before it starts the next, so those are runs of nodes. */
static void grow_tree(alignment *a, double least_identity) {
    node *nodes = a->nodes.at;
    for (size_t i = 0; i < a->rows; i++) nodes[i] = (node){i, 0, -1, i};
    for (size_t done = 1; least_identity <= 100 && done < a->rows; done++) {
        size_t best = done;
        for (size_t i = done; i < a->rows; i++) {
            const double identity = identity_of(row_of(a, nodes[done - 1].row), row_of(a, nodes[i].row), a->columns);
            if (identity > nodes[i].identity) nodes[i].identity = identity, nodes[i].parent = done - 1;
            if (nodes[i].identity > nodes[best].identity) best = i;
        }
        const node next = nodes[best];
        nodes[best] = nodes[done], nodes[done] = next;
        nodes[done].cluster = next.identity >= least_identity ? nodes[next.parent].cluster : done;
    }
}

static void add_pair(sw_square *pairs, int x, int y, double weight) {
    pairs->at[x][y] += weight, pairs->at[y][x] += weight;
}

static void count_along_tree(const alignment *a, sw_square *pairs) {
    for (const node *n = a->nodes.at + 1; n < a->nodes.at + a->rows; n++) {
        const node *parent = &a->nodes.at[n->parent];
        const uint8_t *x = row_of(a, n->row), *y = row_of(a, parent->row);
        for (size_t i = 0; n->cluster == parent->cluster && i < a->columns; i++)
            if (x[i] != NO_LETTER && y[i] != NO_LETTER) add_pair(pairs, x[i], y[i], 1);
    }
}

/* Each cluster weighs 1, and is paired with those before it. */
static void count_between_clusters(const alignment *a, size_t column, sw_square *pairs) {
    double before[SW_AMINO_ACIDS] = {0};
    for (size_t first = 0, end = 0; first < a->rows; first = end) {
        uint32_t own[SW_AMINO_ACIDS] = {0};
        for (; end < a->rows && a->nodes.at[end].cluster == first; end++) {
            const uint8_t code = row_of(a, a->nodes.at[end].row)[column];
            if (code != NO_LETTER) own[code]++;
        }
        const double weight = 1.0 / (double)(end - first);
        for (int x = 0; x < SW_AMINO_ACIDS; x++)
            for (int y = 0; own[x] && y < SW_AMINO_ACIDS; y++) add_pair(pairs, x, y, own[x] * weight * before[y]);
        for (int x = 0; x < SW_AMINO_ACIDS; x++) before[x] += own[x] * weight;
    }
}

static swathe_status count_alignment(const char *path, swathe_matrix_method method, double identity, alignment *a,
                                     sw_pair_counts *counts, swathe_error *err) {
    swathe_status status = take_sizes(path, a, err);
    if (status != SWATHE_OK) return status;
    sw_census census = {0};
    for (size_t row = 0; row < a->rows; row++) sw_census_add(&census, a->read->rows[row].letters, a->columns);
    if (!counts->alphabet) counts->alphabet = sw_alphabet_of(sw_census_is_dna(census));
    swathe_error reason;
    if (sw_census_check(census, counts->alphabet->standard == SW_BASES, &reason) != SWATHE_OK)
        return sw_fail(err, SWATHE_ERR_FORMAT, "%s: %s", path, reason.message);
    for (size_t row = 0; row < a->rows; row++)
        for (uint8_t *at = row_of(a, row), *end = at + a->columns; at < end; at++)
            *at = (uint8_t)sw_standard_code(counts->alphabet, (char)*at);
    grow_tree(a, identity);
    if (method == SWATHE_BUILD_PAM) count_along_tree(a, &counts->pairs);
    else
        for (size_t column = 0; column < a->columns; column++) count_between_clusters(a, column, &counts->pairs);
    return SWATHE_OK;
}

static swathe_status count_file(const char *path, swathe_matrix_method method, double identity, alignment *a,
                                sw_pair_counts *counts, swathe_error *err) {
    swathe_alignment_reader *reader;
    swathe_status status = swathe_alignment_open(path, &reader, err);
    while (status == SWATHE_OK && (status = swathe_alignment_next(reader, &a->read, err)) == SWATHE_OK && a->read) {
        status = count_alignment(path, method, identity, a, counts, err);
        swathe_alignment_free(a->read);
    }
    swathe_alignment_close(reader);
    return status;
}

swathe_status sw_count_pairs(const swathe_matrix_recipe *recipe, sw_pair_counts *out, swathe_error *err) {
    const bool pam = recipe->method == SWATHE_BUILD_PAM;
    const double identity = recipe->method == SWATHE_BUILD_LOG_ODDS ? 101
                            : recipe->identity >= 0                 ? recipe->identity
                            : pam                                   ? USUAL_PAM
                                                                    : USUAL_BLOSUM;
    *out = (sw_pair_counts){0};
    if (!recipe->alignment_count)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "this matrix is built from alignments: give at least one file");
    alignment a = {0};
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; status == SWATHE_OK && i < recipe->alignment_count; i++) {
        status = count_file(recipe->alignments[i], recipe->method, identity, &a, out, err);
        if (status == SWATHE_OK)
            status = sw_report(
                &recipe->observer,
                (swathe_progress){"counting", "alignments", i + 1, (double)(i + 1) / (double)recipe->alignment_count},
                err);
    }
    free(a.nodes.at);
    double frequencies[SW_AMINO_ACIDS];
    if (status != SWATHE_OK || sw_pair_frequencies(out, frequencies) > 0) return status;
    if (recipe->method == SWATHE_BUILD_LOG_ODDS)
        return sw_fail(err, SWATHE_ERR_FORMAT, "the alignments pair no letters");
    return sw_fail(err, SWATHE_ERR_FORMAT,
                   pam ? "no two rows are %g%% identical, so there is nothing to count"
                       : "at %g%% identity each alignment is one cluster, so there is nothing to count",
                   identity);
}

double sw_pair_frequencies(const sw_pair_counts *counts, double *frequencies) {
    double total = 0;
    for (int x = 0; x < SW_AMINO_ACIDS; x++) {
        frequencies[x] = 0;
        for (int y = 0; y < SW_AMINO_ACIDS; y++) frequencies[x] += counts->pairs.at[x][y];
        total += frequencies[x];
    }
    for (int x = 0; total && x < SW_AMINO_ACIDS; x++) frequencies[x] /= total;
    return total;
}

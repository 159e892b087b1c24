#include "matrix/counts.h"

#include "base/error.h"
#include "score/census.h"
#include "simd/likeness.h"

#include <swathe/alignment.h>

#include <stdlib.h>

enum { MOST_ROWS = 20000, USUAL_BLOSUM = 62, USUAL_PAM = 85, LETTERS_PER_REPORT = 1 << 26 };

/* A row's place in the spanning tree that joins the rows by their highest identities. */
typedef struct {
    size_t row, parent; /* the parent is an earlier node */
    double identity;    /* with it, in percent */
    size_t cluster;
} node;

typedef struct {
    const swathe_matrix_recipe *recipe;
    double least_identity; /* within a cluster */
    const sw_likeness_kernels *kernels;
    sw_pair_counts *counts;
    uint8_t code_of[256]; /* 1 + the standard code, or 0 */
    uint64_t rows_done, unreported;
    /* The alignment in hand. Its rows are padded with zeros to `stride`. */
    size_t rows, columns, stride;
    sw_bytes codes;
    SW_ARRAY(node) nodes;
} counter;

static uint8_t *row_of(const counter *c, size_t row) { return c->codes.at + row * c->stride; }

/* The first alignment sets the alphabet. A later one may be too short to show its own. */
static swathe_status check_alphabet(counter *c, const swathe_alignment *a, swathe_error *err) {
    if (!c->counts->alphabet) {
        c->counts->alphabet = sw_alphabet_of(a->nucleotide);
        for (int byte = 0; byte < 256; byte++)
            c->code_of[byte] = (uint8_t)(1 + sw_standard_code(c->counts->alphabet, (char)byte));
    }
    if (c->counts->alphabet == sw_alphabet_of(a->nucleotide)) return SWATHE_OK;
    sw_census census = {0};
    for (size_t row = 0; row < a->count; row++) sw_census_add(&census, a->rows[row].letters, a->columns);
    return sw_census_check(census, !a->nucleotide, err);
}

static swathe_status take_rows(counter *c, const swathe_alignment *a, swathe_error *err) {
    if (a->count < 2) return sw_fail(err, SWATHE_ERR_FORMAT, "an alignment needs at least 2 rows");
    if (a->count > MOST_ROWS) return sw_fail(err, SWATHE_ERR_LIMIT, "an alignment may have at most %d rows", MOST_ROWS);
    const swathe_status status = check_alphabet(c, a, err);
    if (status != SWATHE_OK) return status;
    c->rows = a->count, c->columns = a->columns;
    c->stride = (a->columns + SW_WIDEST_VECTOR - 1) / SW_WIDEST_VECTOR * SW_WIDEST_VECTOR;
    if (!sw_reserve(&c->nodes, c->rows) || !sw_reserve(&c->codes, c->rows * c->stride)) return sw_fail_memory(err);
    for (size_t row = 0; row < a->count; row++) {
        uint8_t *restrict codes = memset(row_of(c, row), 0, c->stride);
        for (size_t i = 0; i < a->columns; i++) codes[i] = c->code_of[(uint8_t)a->rows[row].letters[i]];
    }
    return SWATHE_OK;
}

static double identity_of(const counter *c, const node *one, const node *other) {
    uint32_t paired, equal;
    c->kernels->compare_rows(row_of(c, one->row), row_of(c, other->row), c->stride, &paired, &equal);
    return paired ? 100.0 * equal / paired : 0;
}

static swathe_status report(counter *c, size_t rows, swathe_error *err) {
    c->unreported = 0;
    return sw_report(&c->recipe->observer, (swathe_progress){"counting", "rows", c->rows_done + rows, -1}, err);
}

/* Prim's algorithm. It finishes each single-linkage cluster before it starts the next, so those are runs of nodes. */
static swathe_status grow_tree(counter *c, swathe_error *err) {
    node *nodes = c->nodes.at;
    swathe_status status = SWATHE_OK;
    for (size_t i = 0; i < c->rows; i++) nodes[i] = (node){i, 0, -1, i};
    for (size_t done = 1; status == SWATHE_OK && c->least_identity <= 100 && done < c->rows; done++) {
        size_t best = done;
        for (size_t i = done; i < c->rows; i++) {
            const double identity = identity_of(c, &nodes[done - 1], &nodes[i]);
            if (identity > nodes[i].identity) nodes[i].identity = identity, nodes[i].parent = done - 1;
            if (nodes[i].identity > nodes[best].identity) best = i;
        }
        const node next = nodes[best];
        nodes[best] = nodes[done], nodes[done] = next;
        nodes[done].cluster = next.identity >= c->least_identity ? nodes[next.parent].cluster : done;
        if ((c->unreported += (c->rows - done) * c->stride) > LETTERS_PER_REPORT) status = report(c, done, err);
    }
    return status;
}

/* This and the next count each pair in one order. */
static void count_along_tree(const counter *c, sw_square *pairs) {
    for (const node *n = c->nodes.at + 1; n < c->nodes.at + c->rows; n++) {
        const node *parent = &c->nodes.at[n->parent];
        const uint8_t *x = row_of(c, n->row), *y = row_of(c, parent->row);
        for (size_t i = 0; n->cluster == parent->cluster && i < c->columns; i++)
            if (x[i] && y[i]) pairs->at[x[i] - 1][y[i] - 1]++;
    }
}

/* Each cluster weighs 1, and is paired with those before it. */
static void count_between_clusters(const counter *c, size_t column, sw_square *pairs) {
    double before[SW_AMINO_ACIDS] = {0};
    uint32_t own[1 + SW_AMINO_ACIDS] = {0};
    for (size_t first = 0, end = 0; first < c->rows; first = end) {
        uint32_t present = 0;
        for (; end < c->rows && c->nodes.at[end].cluster == first; end++) {
            const uint8_t code = row_of(c, c->nodes.at[end].row)[column];
            own[code]++, present |= 1U << code;
        }
        const double weight = 1.0 / (double)(end - first);
        for (uint32_t left = present >> 1; left; left &= left - 1) {
            const int x = __builtin_ctz(left);
            for (int y = 0; y < SW_AMINO_ACIDS; y++) pairs->at[x][y] += own[1 + x] * weight * before[y];
        }
        for (uint32_t left = present >> 1; left; left &= left - 1) {
            const int x = __builtin_ctz(left);
            before[x] += own[1 + x] * weight, own[1 + x] = 0;
        }
    }
}

static swathe_status count_alignment(counter *c, const swathe_alignment *a, swathe_error *err) {
    swathe_status status = take_rows(c, a, err);
    if (status == SWATHE_OK) status = grow_tree(c, err);
    if (status != SWATHE_OK) return status;
    sw_square pairs = {0};
    if (c->recipe->method == SWATHE_BUILD_PAM) count_along_tree(c, &pairs);
    else
        for (size_t column = 0; column < c->columns; column++) count_between_clusters(c, column, &pairs);
    for (int x = 0; x < SW_AMINO_ACIDS; x++)
        for (int y = 0; y < SW_AMINO_ACIDS; y++) c->counts->pairs.at[x][y] += pairs.at[x][y] + pairs.at[y][x];
    c->rows_done += c->rows;
    return report(c, 0, err);
}

static swathe_status count_file(counter *c, const char *path, swathe_error *err) {
    swathe_alignment_reader *reader;
    swathe_alignment *a;
    swathe_status status = swathe_alignment_open(path, &reader, err);
    while (status == SWATHE_OK && (status = swathe_alignment_next(reader, &a, err)) == SWATHE_OK && a) {
        status = sw_blame_file(path, count_alignment(c, a, err), err);
        swathe_alignment_free(a);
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
    swathe_tier tier;
    swathe_status status = swathe_tier_resolve(SWATHE_TIER_AUTO, &tier, err);
    if (status != SWATHE_OK) return status;
    counter c = {recipe, identity, sw_likeness_kernels_for(tier), .counts = out};
    for (size_t i = 0; status == SWATHE_OK && i < recipe->alignment_count; i++)
        status = count_file(&c, recipe->alignments[i], err);
    free(c.codes.at), free(c.nodes.at);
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

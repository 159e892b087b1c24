#include "hmm/counts.h"

#include "base/error.h"

#include <stdlib.h>

enum { GAP = SW_PROTEIN_CODES, COLUMNS_AT_ONCE = 1024 };

typedef struct {
    const swathe_alignment *alignment;
    const sw_alphabet *alphabet;
    uint8_t *codes;       /* of whole rows */
    sw_aligned_row *rows; /* a fragment's leaves out the gaps at its ends */
    double *weights;
    bool *is_match;
} table;

/* A row that spans at most half of the columns is a fragment: it lacks its ends, and has not deleted them. */
static swathe_status encode_rows(table *t, const swathe_matrix *coder, swathe_error *err) {
    const swathe_alignment *a = t->alignment;
    uint8_t code_of[256];
    for (int byte = 0; byte < 256; byte++)
        code_of[byte] = swathe_is_gap((char)byte) || byte == '*' ? GAP : coder->codes.of_byte[byte == '?' ? 'X' : byte];
    for (size_t r = 0; r < a->count; r++) {
        uint8_t *codes = t->codes + r * a->columns;
        uint32_t begin = 0, end = (uint32_t)a->columns;
        for (size_t c = 0; c < a->columns; c++)
            if ((codes[c] = code_of[(uint8_t)a->rows[r].letters[c]]) == SW_NOT_A_LETTER)
                return sw_fail(err, SWATHE_ERR_FORMAT, "record %zu (%.80s): '%c' in column %zu is not %s", r + 1,
                               a->rows[r].name, a->rows[r].letters[c], c + 1,
                               coder->nucleotide ? "a base" : "an amino acid");
        while (begin < end && codes[begin] == GAP) begin++;
        while (begin < end && codes[end - 1] == GAP) end--;
        if (2 * (size_t)(end - begin) > a->columns) begin = 0, end = (uint32_t)a->columns;
        t->rows[r] = (sw_aligned_row){codes + begin, begin, end};
        t->weights[r] = 1;
    }
    return SWATHE_OK;
}

/* Marks the match columns from `first` to `end`. */
static void choose_some_columns(table *t, const swathe_hmm_build_options *o, size_t first, size_t end) {
    const swathe_alignment *a = t->alignment;
    double seen[COLUMNS_AT_ONCE][2] = {{0}}; /* gaps and letters */
    for (size_t r = 0; r < a->count; r++)
        for (size_t c = SW_MAX(first, t->rows[r].begin); c < SW_MIN(end, t->rows[r].end); c++)
            seen[c - first][t->codes[r * a->columns + c] != GAP] += t->weights[r];
    for (size_t c = first; c < end; c++) {
        const double gaps = seen[c - first][0], letters = seen[c - first][1];
        t->is_match[c] = o->by_reference ? !swathe_is_gap(a->reference[c])
                                         : letters > 0 && letters >= (o->occupancy - 1e-9) * (gaps + letters);
    }
}

static swathe_status choose_columns(table *t, const swathe_hmm_build_options *o, size_t *length, swathe_error *err) {
    const size_t columns = t->alignment->columns;
    for (size_t first = 0; first < columns; first += COLUMNS_AT_ONCE)
        choose_some_columns(t, o, first, SW_MIN(first + COLUMNS_AT_ONCE, columns));
    *length = 0;
    for (size_t c = 0; c < columns; c++) *length += t->is_match[c];
    if (*length <= SWATHE_HMM_MOST_NODES) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_LIMIT, "%zu match columns are past the limit of %d", *length, SWATHE_HMM_MOST_NODES);
}

/* Only match columns count, since a row would otherwise gain weight by its long insertions. */
static bool weigh_rows(table *t, size_t length) {
    const swathe_alignment *a = t->alignment;
    uint8_t *codes = malloc(a->count * length + 1), *next = codes;
    sw_aligned_row *rows = malloc(a->count * sizeof *rows);
    sw_column *counts = malloc((length + 1) * sizeof *counts);
    const bool ready = codes && rows && counts;
    for (size_t r = 0; ready && r < a->count; r++) {
        rows[r] = (sw_aligned_row){next, 0, (uint32_t)length};
        for (size_t c = 0; c < a->columns; c++) *next = t->codes[r * a->columns + c], next += t->is_match[c];
    }
    if (ready) {
        const sw_aligned_rows aligned = {rows, a->count, length, t->alphabet->standard};
        sw_count_letters(&aligned, NULL, counts);
        sw_weigh_rows(&aligned, (const sw_column *)counts, t->weights);
        double total = 0;
        for (size_t r = 0; r < a->count; r++) total += t->weights[r];
        for (size_t r = 0; r < a->count; r++) t->weights[r] = total > 0 ? t->weights[r] * (double)a->count : 1;
    }
    free(codes), free(rows), free(counts);
    return ready;
}

static void count_letter(const sw_alphabet *alphabet, int code, double weight, sw_column counts) {
    if (code < alphabet->standard) counts[code] += weight;
    if (code < alphabet->standard || !alphabet->letters[code]) return;
    double total = 0;
    for (int a = 0; a < alphabet->standard; a++) total += sw_share_of(alphabet, alphabet->letters[code], a);
    for (int a = 0; a < alphabet->standard; a++)
        counts[a] += weight * sw_share_of(alphabet, alphabet->letters[code], a) / total;
}

/* A row's use of a node. */
typedef struct {
    enum { ABSENT, DELETED, MATCHED } state;
    int code;
    uint32_t inserts;
} visit;

/* A model cannot go between insert and delete states, so an inserted letter next to a deletion fills it. */
static void fill_deletion(visit *deleted, visit *inserting, int code) {
    if (deleted->state == DELETED && inserting->inserts)
        deleted->state = MATCHED, deleted->code = code, inserting->inserts--;
}

static void trace_row(const table *t, size_t r, size_t length, visit *visits) {
    const size_t columns = t->alignment->columns;
    const sw_aligned_row row = t->rows[r];
    const uint8_t *codes = t->codes + r * columns;
    const bool whole = row.end - row.begin == columns;
    visit *at = visits;
    int last_inserted = 0;
    *at = (visit){.state = whole ? MATCHED : ABSENT};
    for (size_t c = 0; c < columns; c++) {
        if (t->is_match[c]) {
            *++at = (visit){c < row.begin || c >= row.end ? ABSENT : codes[c] == GAP ? DELETED : MATCHED, codes[c], 0};
            fill_deletion(at, at - 1, last_inserted);
        } else if (codes[c] != GAP) {
            at->inserts++, last_inserted = codes[c];
            fill_deletion(at, at, codes[c]);
        }
    }
    visits[length + 1].state = whole ? MATCHED : ABSENT;
}

static void count_visits(const visit *visits, const sw_alphabet *alphabet, double weight, sw_hmm_counts *out) {
    for (size_t k = 0; k <= out->length; k++) {
        const visit v = visits[k];
        const bool to_match = visits[k + 1].state == MATCHED;
        double *to = out->transitions[k];
        if (k && v.state == MATCHED) count_letter(alphabet, v.code, weight, out->emissions[k]);
        if (v.state == ABSENT || visits[k + 1].state == ABSENT) continue;
        if (v.state == DELETED) to[to_match ? SW_DM : SW_DD] += weight;
        else if (!v.inserts) to[to_match ? SW_MM : SW_MD] += weight;
        else to[SW_MI] += weight, to[SW_II] += weight * (v.inserts - 1), to[SW_IM] += weight;
    }
}

static swathe_status count_table(table *t, const swathe_hmm_build_options *o, sw_hmm_counts *out, swathe_error *err) {
    swathe_status status = choose_columns(t, o, &out->length, err);
    if (status == SWATHE_OK && o->weigh_rows)
        status = weigh_rows(t, out->length) ? choose_columns(t, o, &out->length, err) : sw_fail_memory(err);
    if (status != SWATHE_OK) return status;
    if (!out->length)
        return o->by_reference
                   ? sw_fail(err, SWATHE_ERR_FORMAT, "the reference line marks no column")
                   : sw_fail(err, SWATHE_ERR_FORMAT, "no column has letters in %g%% of the rows", 100 * o->occupancy);
    out->emissions = calloc(out->length + 1, sizeof *out->emissions);
    out->transitions = calloc(out->length + 1, sizeof *out->transitions);
    out->columns = calloc(out->length + 1, sizeof *out->columns);
    visit *visits = calloc(out->length + 2, sizeof *visits);
    if (!out->emissions || !out->transitions || !out->columns || !visits) return free(visits), sw_fail_memory(err);
    for (uint32_t c = 0, k = 0; c < t->alignment->columns; c++)
        if (t->is_match[c]) out->columns[++k] = c + 1;
    for (size_t r = 0; r < out->rows; r++) {
        trace_row(t, r, out->length, visits);
        count_visits(visits, t->alphabet, t->weights[r], out);
    }
    free(visits);
    return SWATHE_OK;
}

swathe_status sw_hmm_count(const swathe_alignment *a, const swathe_hmm_build_options *o, sw_hmm_counts *out,
                           swathe_error *err) {
    *out = (sw_hmm_counts){o->alphabet ? o->alphabet == SWATHE_HMM_DNA : a->nucleotide, .rows = a->count};
    if (!(o->occupancy >= 0 && o->occupancy <= 1))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "the occupancy must be from 0 to 1");
    if (o->by_reference && !a->reference)
        return sw_fail(err, SWATHE_ERR_FORMAT, "there is no reference line (Stockholm's #=GC RF)");
    if (!a->columns) return sw_fail(err, SWATHE_ERR_FORMAT, "the alignment has no columns");
    table t = {a,
               sw_hmm_alphabet(out->nucleotide),
               malloc(a->count * a->columns),
               malloc(a->count * sizeof *t.rows),
               malloc(a->count * sizeof *t.weights),
               malloc(a->columns * sizeof *t.is_match)};
    swathe_matrix *coder = NULL;
    swathe_status status =
        t.codes && t.rows && t.weights && t.is_match ? sw_hmm_coder(out->nucleotide, &coder, err) : sw_fail_memory(err);
    if (status == SWATHE_OK) status = encode_rows(&t, coder, err);
    if (status == SWATHE_OK) status = count_table(&t, o, out, err);
    free(t.codes), free(t.rows), free(t.weights), free(t.is_match), swathe_matrix_free(coder);
    return status;
}

void sw_hmm_counts_free(sw_hmm_counts *counts) {
    free(counts->emissions), free(counts->transitions), free(counts->columns);
}

/* The tabular formats. Each row reserves its room first, so that its fields need no checks. */
#include "align/report.h"

#include "base/error.h"
#include "io/sam_names.h"

#include <stdlib.h>

enum { FIXED_FIELDS = 256, CIGAR_OPERATION = 12, UNMAPPED = 4, SECONDARY = 256 };

char sw_column_mark(const swathe_matrix *matrix, uint8_t query, uint8_t target) {
    if (query == target && !matrix->ambiguous[query]) return '|';
    return matrix->scores[query * matrix->size + target] > 0 ? '+' : ' ';
}

sw_column_counts sw_count_columns(const swathe_matrix *matrix, const sw_hit *hit) {
    sw_column_counts counts = {0};
    for (sw_walk w = sw_walk_start(&hit->alignment); sw_walk_next(&w); counts.columns++) {
        if (!w.in_query || !w.in_target) {
            counts.gaps++;
            continue;
        }
        const uint8_t query = hit->query->encoded.codes[w.row - 1], target = hit->target->encoded.codes[w.column - 1];
        counts.identical += (query == target) & !matrix->ambiguous[query];
        counts.positive += matrix->scores[query * matrix->size + target] > 0;
    }
    return counts;
}

static bool reserve_row(const sw_hit *hit, size_t more, kstring_t *out) {
    size_t names = (size_t)hit->query->name_length + (hit->target ? (size_t)hit->target->name_length : 0);
    return ks_resize(out,
                     out->l + FIXED_FIELDS + names + hit->alignment.cigar_length * (size_t)CIGAR_OPERATION + more) == 0;
}

static void put_name(const sw_named *record, kstring_t *out) { kputsn(record->name, (size_t)record->name_length, out); }

static void put_field(const char *before, int64_t value, kstring_t *out) {
    kputs(before, out);
    kputw((int)value, out);
}

static void put_operation(uint32_t length, char letter, kstring_t *out) {
    if (length) kputuw(length, out), kputc(letter, out);
}

static void put_cigar(const swathe_pairing *a, kstring_t *out) {
    for (uint32_t i = 0; i < a->cigar_length; i++)
        put_operation(swathe_cigar_length(a->cigar[i]), swathe_cigar_letter(a->cigar[i]), out);
}

const char *sw_tsv_header(swathe_detail detail) {
    if (detail == SWATHE_DETAIL_SCORE) return "#query\ttarget\tscore\n";
    if (detail == SWATHE_DETAIL_ENDS) return "#query\ttarget\tscore\tquery_end\ttarget_end\n";
    return "#query\ttarget\tscore\tquery_begin\tquery_end\ttarget_begin\ttarget_end\tcigar\n";
}

bool sw_put_tsv(swathe_detail detail, const sw_hit *hit, kstring_t *out) {
    const swathe_pairing *a = &hit->alignment;
    const bool whole = detail == SWATHE_DETAIL_CIGAR, ends = detail != SWATHE_DETAIL_SCORE;
    if (!reserve_row(hit, 0, out)) return false;
    put_name(hit->query, out), kputc('\t', out), put_name(hit->target, out);
    put_field("\t", a->score, out);
    if (whole) put_field("\t", a->query_begin, out);
    if (ends) put_field("\t", a->query_end, out);
    if (whole) put_field("\t", a->target_begin, out);
    if (ends) put_field("\t", a->target_end, out);
    if (whole) kputs(a->cigar_length ? "\t" : "\t*", out), put_cigar(a, out);
    kputc('\n', out);
    return true;
}

static void put_paf_range(const sw_named *record, uint32_t begin, uint32_t end, kstring_t *out) {
    put_name(record, out);
    put_field("\t", record->encoded.length, out), put_field("\t", begin, out), put_field("\t", end, out);
}

bool sw_put_paf(const swathe_matrix *matrix, const sw_hit *hit, kstring_t *out) {
    const swathe_pairing *a = &hit->alignment;
    const sw_column_counts counts = sw_count_columns(matrix, hit);
    if (!reserve_row(hit, 0, out)) return false;
    put_paf_range(hit->query, a->query_begin, a->query_end, out);
    kputs("\t+\t", out);
    put_paf_range(hit->target, a->target_begin, a->target_end, out);
    put_field("\t", counts.identical, out), put_field("\t", counts.columns, out);
    put_field("\t255\tNM:i:", counts.columns - counts.identical, out), put_field("\tAS:i:", a->score, out);
    if (a->cigar_length) kputs("\tcg:Z:", out), put_cigar(a, out);
    kputc('\n', out);
    return true;
}

static bool are_printable(const char *text, int length) {
    bool printable = true;
    for (int i = 0; i < length; i++) printable &= text[i] > ' ' && text[i] <= '~';
    return printable;
}

const char *sw_sam_query_fault(const sw_named *query) {
    if (sw_sam_fault_of_read_name(query->name, (size_t)query->name_length))
        return "SAM needs a query's name to be 1 to 254 printable ASCII characters, without '@'";
    if (query->qualities && !are_printable(query->qualities, query->encoded.length))
        return "SAM needs qualities from '!' to '~'";
    return NULL;
}

const char *sw_sam_target_fault(const sw_named *target) {
    const bool allowed = sw_sam_allows_reference_name(target->name, target->name_length);
    return allowed ? NULL
                   : "SAM needs a target's name to be printable ASCII without \\ , quotes or brackets, and not to "
                     "start with * or =";
}

static int compare_names(const sw_named *x, const sw_named *y) {
    int order = memcmp(x->name, y->name, (size_t)sw_least(x->name_length, y->name_length));
    return order ? order : x->name_length - y->name_length;
}

static int by_name(const void *a, const void *b) {
    const sw_named *x = *(const sw_named *const *)a, *y = *(const sw_named *const *)b;
    int order = compare_names(x, y);
    return order ? order : (x > y) - (x < y);
}

static swathe_status mark_repeats(const sw_named *targets, size_t count, const char *path, bool *repeated,
                                  swathe_error *err) {
    const sw_named **sorted = malloc((count + 1) * sizeof *sorted);
    if (!sorted) return sw_fail_memory(err);
    for (size_t i = 0; i < count; i++) sorted[i] = &targets[i];
    qsort(sorted, count, sizeof *sorted, by_name);
    swathe_status status = SWATHE_OK;
    for (size_t i = 1; i < count && status == SWATHE_OK; i++) {
        const sw_named *x = sorted[i - 1], *y = sorted[i];
        repeated[y - targets] = compare_names(x, y) == 0;
        if (repeated[y - targets] && (x->encoded.length != y->encoded.length ||
                                      memcmp(x->encoded.codes, y->encoded.codes, (size_t)x->encoded.length) != 0))
            status = sw_fail(err, SWATHE_ERR_FORMAT,
                             "%s: records %td and %td differ but are both named %.*s, which SAM cannot hold", path,
                             x - targets + 1, y - targets + 1, x->name_length, x->name);
    }
    free(sorted);
    return status;
}

swathe_status sw_put_sam_header(const sw_named *targets, size_t count, const char *path, const char *command_line,
                                kstring_t *out, swathe_error *err) {
    bool *repeated = calloc(count + 1, sizeof *repeated);
    swathe_status status = repeated ? mark_repeats(targets, count, path, repeated, err) : sw_fail_memory(err);
    bool put = kputs("@HD\tVN:1.6\tSO:unsorted\tGO:query\n", out) >= 0;
    for (size_t i = 0; status == SWATHE_OK && i < count; i++)
        if (!repeated[i] && targets[i].encoded.length) /* SAM has no empty references, and nothing aligns to one */
            put &= ksprintf(out, "@SQ\tSN:%.*s\tLN:%d\n", targets[i].name_length, targets[i].name,
                            targets[i].encoded.length) >= 0;
    free(repeated);
    put &= ksprintf(out, "@PG\tID:swathe\tPN:swathe\tVN:%s%s", swathe_version(), command_line ? "\tCL:" : "") >= 0;
    for (const char *c = command_line; c && *c; c++) put &= kputc((uint8_t)*c < ' ' ? ' ' : *c, out) >= 0;
    return status != SWATHE_OK || (put && kputc('\n', out) >= 0) ? status : sw_fail_memory(err);
}

static bool pairs_letters(const swathe_pairing *a) {
    for (uint32_t i = 0; i < a->cigar_length; i++)
        if (swathe_cigar_kind_of(a->cigar[i]) == SWATHE_CIGAR_MATCH) return true;
    return false;
}

/* SAM's bases have no U, and no symbols. */
static void put_bases(const swathe_matrix *matrix, const sw_named *query, kstring_t *out) {
    const size_t length = (size_t)query->encoded.length;
    char *bases = out->s + out->l;
    for (size_t i = 0; i < length; i++) bases[i] = matrix->bases[query->encoded.codes[i]];
    out->l += length;
    kputs(length ? "\t" : "*\t", out);
    if (length && query->qualities) kputsn(query->qualities, length, out);
    else kputc('*', out);
}

static bool put_sam_record(const swathe_matrix *matrix, const sw_hit *hit, int flag, kstring_t *out) {
    const swathe_pairing *a = &hit->alignment;
    if (!reserve_row(hit, 2 * (size_t)hit->query->encoded.length, out)) return false;
    put_name(hit->query, out), put_field("\t", flag, out);
    if (flag == UNMAPPED) kputs("\t*\t0\t0\t*", out);
    else {
        kputc('\t', out), put_name(hit->target, out), put_field("\t", a->target_begin + 1, out), kputs("\t255\t", out);
        put_operation(a->query_begin, 'S', out);
        put_cigar(a, out);
        put_operation((uint32_t)hit->query->encoded.length - a->query_end, 'S', out);
    }
    kputs("\t*\t0\t0\t", out);
    put_bases(matrix, hit->query, out);
    const sw_column_counts counts = sw_count_columns(matrix, hit);
    if (flag != UNMAPPED) put_field("\tNM:i:", counts.columns - counts.identical, out);
    if (hit->target) put_field("\tAS:i:", a->score, out);
    kputc('\n', out);
    return true;
}

bool sw_put_sam(const swathe_matrix *matrix, const sw_named *query, const sw_hit *hits, size_t count, kstring_t *out) {
    const sw_hit *primary = NULL;
    for (size_t i = 0; i < count; i++)
        if (pairs_letters(&hits[i].alignment) && (!primary || hits[i].alignment.score > primary->alignment.score))
            primary = &hits[i];
    if (!primary) return put_sam_record(matrix, hits && count == 1 ? hits : &(sw_hit){.query = query}, UNMAPPED, out);
    for (const sw_hit *hit = hits; hit < hits + count; hit++)
        if (pairs_letters(&hit->alignment) && !put_sam_record(matrix, hit, hit == primary ? 0 : SECONDARY, out))
            return false;
    return true;
}

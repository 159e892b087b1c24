#include "search/hits.h"

#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

bool sw_found_add(sw_found_list *list, const sw_scoring *s, const sw_named *target, sw_found found) {
    const sw_hit hit = {&found.frame->named, target, found.alignment};
    kstring_t text = KS_INITIALIZE;
    bool added = kputsn(target->name, (size_t)target->name_length, &text) >= 0 && kputc('\0', &text) >= 0;
    found.view = text.l;
    if (s->options->format == SWATHE_SEARCH_TEXT)
        added &= sw_put_numbered_view(s->matrix, &hit, found.frame->numbering, &text);
    added &= kputc('\0', &text) >= 0;
    found.codes = text.l;
    for (sw_walk w = sw_walk_start(&hit.alignment); s->options->rounds > 1 && sw_walk_next(&w);)
        if (w.in_query) added &= kputc(w.in_target ? target->encoded.codes[w.column - 1] : SW_PROTEIN_X, &text) >= 0;
    found.counts = sw_count_columns(s->matrix, &hit);
    for (uint32_t i = 0; i < hit.alignment.cigar_length; i++)
        found.gap_opens += swathe_cigar_kind_of(hit.alignment.cigar[i]) != SWATHE_CIGAR_MATCH;
    found.alignment.cigar = NULL, found.text = text.s;
    if (added && sw_push(list, found)) return true;
    ks_free(&text);
    return false;
}

void sw_found_prune(sw_found_list *list, size_t first, double rate, double gate_rate) {
    size_t kept = first;
    for (size_t i = first; i < list->count; i++) {
        if (list->at[i].rate <= rate && list->at[i].gate_rate <= gate_rate) list->at[kept++] = list->at[i];
        else free(list->at[i].text);
    }
    list->count = kept;
}

void sw_found_truncate(sw_found_list *list, size_t first) {
    while (list->count > first) free(list->at[--list->count].text);
}

/* Rates underflow to 0, so scores break their ties. */
static int in_order(const void *a, const void *b) {
    const sw_found *x = a, *y = b;
    const int orders[] = {COMPARE(x->frame->query, y->frame->query),
                          COMPARE(x->best_rate, y->best_rate),
                          COMPARE(y->best_score, x->best_score),
                          COMPARE(x->target, y->target),
                          COMPARE(x->rate, y->rate),
                          COMPARE(y->alignment.score, x->alignment.score),
                          COMPARE(x->frame, y->frame),
                          COMPARE(x->alignment.target_begin, y->alignment.target_begin),
                          COMPARE(x->alignment.query_begin, y->alignment.query_begin)};
    for (size_t i = 0; i < SW_COUNT_OF(orders); i++)
        if (orders[i]) return orders[i];
    return 0;
}

void sw_found_sort(sw_found *found, size_t count) {
    if (!count) return;
    for (size_t i = 0; i < count; i++) found[i].best_rate = found[i].best_score = 0;
    qsort(found, count, sizeof *found, in_order); /* by target */
    for (size_t i = 0, best = 0; i < count; i++) {
        if (found[i].target != found[best].target || found[i].frame->query != found[best].frame->query) best = i;
        found[i].best_rate = found[best].rate, found[i].best_score = found[best].alignment.score;
    }
    qsort(found, count, sizeof *found, in_order);
}

bool sw_put_found(const sw_scoring *s, const sw_found *found, sw_text *out) {
    const swathe_pairing *a = &found->alignment;
    const sw_frame *frame = found->frame;
    const double bits = swathe_bit_score(&s->gapped, a->score);
    if (s->options->format == SWATHE_SEARCH_TEXT)
        return sw_appendf(out, "E-value %.3g, %.1f bits\n%s", found->rate, bits, found->text + found->view);
    int32_t query[] = {sw_number_first(frame->numbering, a->query_begin),
                       sw_number_last(frame->numbering, a->query_end)};
    const uint32_t target[] = {a->target_begin + 1, a->target_end};
    /* As in BLAST, the other strand counts down in the target, but a translated one in the query. */
    const int flip = frame->numbering.step == -1;
    const sw_column_counts c = found->counts;
    return sw_appendf(out, "%.*s\t%s\t%.3f\t%u\t%u\t%u\t%d\t%d\t%u\t%u\t%.3g\t%.1f", frame->named.name_length,
                      frame->named.name, found->text, 100.0 * c.identical / c.columns, c.columns,
                      c.columns - c.gaps - c.identical, found->gap_opens, query[flip], query[!flip], target[flip],
                      target[!flip], found->rate, bits) &&
           (s->options->raw_score ? sw_appendf(out, "\t%d\n", a->score) : sw_append(out, "\n", 1));
}

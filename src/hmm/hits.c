#include "hmm/hits.h"

#define ORDER_BY(a, b, field)                                                                                          \
    if ((a)->field != (b)->field) return (a)->field < (b)->field ? -1 : 1

static int by_place(const void *left, const void *right) {
    const sw_hmm_hit *a = *(sw_hmm_hit *const *)left, *b = *(sw_hmm_hit *const *)right;
    ORDER_BY(a, b, model_number);
    ORDER_BY(a, b, record);
    ORDER_BY(a, b, reverse);
    ORDER_BY(a, b, domains->letters.begin);
    ORDER_BY(b, a, bits);
    ORDER_BY(a, b, domains->envelope.begin);
    return 0;
}

static int by_rank(const void *left, const void *right) {
    const sw_hmm_hit *a = *(sw_hmm_hit *const *)left, *b = *(sw_hmm_hit *const *)right;
    ORDER_BY(a, b, model_number);
    ORDER_BY(b, a, bits);
    return by_place(left, right);
}

/* DNA is searched in windows that overlap, so a domain may be found twice, and once cut short. */
static bool is_same_place(const sw_hmm_hit *a, const sw_hmm_hit *b) {
    return a->model == b->model && a->record == b->record && a->reverse == b->reverse &&
           b->domains->letters.begin < a->domains->letters.end;
}

bool sw_hmm_is_wanted(const swathe_hmm *model, double bits, sw_database_size size, const swathe_hmm_search_options *o) {
    return o->cutoff ? bits >= model->cutoffs[o->cutoff].sequence
                     : sw_forward_pvalue(model, bits) * sw_hmm_trials(model, size, o->database_size) <= o->evalue;
}

void sw_hmm_rank(sw_hmm_hits *hits, sw_database_size size, const swathe_hmm_search_options *o) {
    if (!hits->count) return;
    qsort(hits->at, hits->count, sizeof *hits->at, by_place);
    size_t kept = 0;
    for (size_t i = 0; i < hits->count; i++) {
        sw_hmm_hit *hit = hits->at[i], *last = kept ? hits->at[kept - 1] : NULL;
        const bool wanted = sw_hmm_is_wanted(hit->model, hit->bits, size, o);
        if (wanted && !(last && is_same_place(last, hit))) hits->at[kept++] = hit;
        else if (wanted && hit->bits > last->bits) hits->at[kept - 1] = hit, sw_hmm_hit_free(last);
        else sw_hmm_hit_free(hit);
    }
    qsort(hits->at, hits->count = kept, sizeof *hits->at, by_rank);
}

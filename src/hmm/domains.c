#include "hmm/domains.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* A region needs a letter that is this likely to be in a domain, and reaches out while letters are that likely. */
static const double REGION_PEAK = 0.25, REGION_EDGE = 0.1;
/* A region is cut where this many domains are expected both to end just before and to begin just after. */
static const double CUT_DOMAINS = 0.4;
/* The prior odds that a protein's hit is due to its composition alone. */
static const double BIAS_ODDS = 1.0 / 256;

/* How many domains are expected to have begun, and ended, within the first i letters. */
typedef struct {
    const double *begun, *ended;
} expected;

static double inside(expected e, size_t letter) { return e.begun[letter + 1] - e.ended[letter]; }

static expected count_domains(const sw_forward_job *job, double *counts) {
    const size_t length = job->length;
    const sw_forward_row *forward = job->rows[0], *backward = job->rows[1], *last = &forward[length];
    double *begun = counts, *ended = counts + length + 1, scale = 0;
    for (size_t i = 0, exponent = 0; i <= length; i++) {
        const sw_forward_row *before = &forward[i], *after = &backward[length - i];
        if (!i || exponent != (size_t)before->exponent + (size_t)after->exponent) {
            exponent = (size_t)before->exponent + (size_t)after->exponent;
            scale = ldexp(1 / (last->found * job->move), (int)exponent - last->exponent);
        }
        if (!i) begun[0] = 0;
        if (i < length) begun[i + 1] = begun[i] + before->ready * after->ended * scale;
        ended[i] = (i ? ended[i - 1] : 0) + before->ended * after->ready * scale;
    }
    return (expected){begun, ended};
}

/* The first place in the region that parts two domains, or its end. */
static size_t find_cut(expected e, size_t begin, size_t end, size_t reach) {
    size_t cut = end;
    double best = 0;
    for (size_t at = begin + 1; at < end && at < cut + reach; at++) {
        const double domains =
            fmin(e.ended[at] - e.ended[at - SW_MIN(reach, at - begin)], e.begun[SW_MIN(at + reach, end)] - e.begun[at]);
        const double merit = fmin(domains, 1) - (e.begun[at] - e.ended[at]); /* less the chance of cutting one */
        if (domains < CUT_DOMAINS && cut < end) break;
        if (domains >= CUT_DOMAINS && (cut == end || merit > best)) cut = at, best = merit;
    }
    return cut;
}

static bool find_envelopes(expected e, size_t length, size_t nodes, sw_parse *parse) {
    for (size_t begin = 0, end = 0; begin < length; begin = end) {
        double peak = 0;
        for (; end < length && inside(e, end) >= REGION_EDGE; end++) peak = SW_MAX(peak, inside(e, end));
        for (size_t cut; peak >= REGION_PEAK && begin < end; begin = cut) {
            cut = find_cut(e, begin, end, nodes / 2 + 1);
            if (!sw_push(&parse->domains, (sw_domain){.envelope = {(uint32_t)begin, (uint32_t)cut}})) return false;
        }
        while (end < length && !(inside(e, end) >= REGION_EDGE)) end++;
    }
    return true;
}

/* The score of the envelope's letters if all came from the mean of the states that they are expected to use. */
static double composition_bits(const sw_hmm_scores *s, const sw_forward_job *job) {
    size_t counts[SW_FILTER_CODES] = {0};
    double unmatched = (double)job->length, bits = 0;
    for (size_t i = 0; i < job->length; i++) counts[job->codes[i]]++, unmatched -= job->matched[i];
    for (int code = 0; code < sw_hmm_alphabet(s->model->nucleotide)->standard; code++) {
        const sw_lane_floats *odds = s->forward.odds + (size_t)code * s->forward.depth;
        sw_lane_floats sums = {0};
        for (size_t step = 0; step < s->forward.depth; step++)
            for (int lane = 0; lane < SW_FORWARD_LANES; lane++) sums[lane] += job->usage[step][lane] * odds[step][lane];
        double total = fmax(unmatched, 1e-9);
        for (int lane = 0; lane < SW_FORWARD_LANES; lane++) total += sums[lane];
        bits += (double)counts[code] * log2(total / (double)job->length);
    }
    return bits;
}

/* Genomes are biased throughout, so DNA is charged in full. */
static double bias_of(const swathe_hmm *model, sw_parse_rules rules, double bits) {
    if (!rules.correct_composition) return 0;
    if (model->nucleotide) return fmax(bits, 0);
    return bits > 100 ? bits + log2(BIAS_ODDS) : log2(1 + BIAS_ODDS * exp2(bits));
}

/* False if no letter is likely to be in any one match state. */
static bool measure_alignment(const sw_parse *parse, sw_domain *d) {
    const uint32_t *path = parse->path.at;
    d->letters = d->envelope;
    while (d->letters.begin < d->letters.end && !path[d->letters.begin]) d->letters.begin++;
    if (d->letters.begin == d->letters.end) return false;
    while (!path[d->letters.end - 1]) d->letters.end--;
    d->nodes = (sw_hmm_range){path[d->letters.begin] - 1, path[d->letters.end - 1]};
    for (size_t i = d->letters.begin; i < d->letters.end; i++) d->accuracy += parse->posteriors.at[i];
    d->accuracy /= d->letters.end - d->letters.begin;
    return true;
}

swathe_status sw_check_cells(const swathe_hmm *model, size_t letters, swathe_error *err) {
    if (letters * model->length <= SWATHE_HMM_MOST_CELLS) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_LIMIT,
                   "aligning %zu letters with the %zu nodes of %.80s is past the limit of %d pairs", letters,
                   model->length, model->name, SWATHE_HMM_MOST_CELLS);
}

/* Some of a target's envelopes. */
typedef struct {
    double bits, composition;
    size_t letters;
} envelopes;

static double target_bits(envelopes in, size_t whole_length) {
    const double outside = (double)(whole_length - SW_MIN(in.letters, whole_length));
    return in.bits - outside * log1p(3 / (double)whole_length) * M_LOG2E - sw_null_bits(whole_length);
}

swathe_status sw_parse_domains(const sw_hmm_scores *scores, sw_hmm_target target, double bits, sw_parse_rules rules,
                               sw_hmm_work *work, sw_parse *parse, swathe_error *err) {
    parse->domains.count = 0;
    scores->kernels->backward(&work->job);
    if (!sw_reserve(&parse->counts, 2 * (target.length + 1)) || !sw_reserve(&parse->path, target.length) ||
        !sw_reserve(&parse->posteriors, target.length) ||
        !find_envelopes(count_domains(&work->job, parse->counts.at), target.length, scores->model->length, parse))
        return sw_fail_memory(err);
    envelopes unbiased = {0};
    double composition = 0;
    size_t kept = 0;
    for (size_t i = 0; i < parse->domains.count; i++) {
        sw_domain d = parse->domains.at[i];
        const size_t begin = d.envelope.begin;
        envelopes one = {.letters = d.envelope.end - begin};
        const swathe_status status = sw_check_cells(scores->model, one.letters, err);
        if (status != SWATHE_OK) return status;
        if (!sw_decode_domain(scores, (sw_hmm_target){target.codes + begin, one.letters}, rules.whole_length, work,
                              &one.bits) ||
            !sw_best_expected_path(scores, work, 1, parse->path.at + begin, parse->posteriors.at + begin))
            return sw_fail_memory(err);
        if (rules.correct_composition) composition += one.composition = composition_bits(scores, &work->job);
        if (!measure_alignment(parse, &d)) continue;
        d.bias = bias_of(scores->model, rules, one.composition);
        d.bits = target_bits(one, rules.whole_length) - d.bias;
        parse->domains.at[kept++] = d;
        if (one.bits > one.composition)
            unbiased.bits += one.bits, unbiased.composition += one.composition, unbiased.letters += one.letters;
    }
    parse->domains.count = kept;
    parse->bias = bias_of(scores->model, rules, composition);
    parse->bits = bits - parse->bias;
    /* A biased stretch elsewhere must not hide a true domain. */
    const double own_bias = bias_of(scores->model, rules, unbiased.composition);
    const double own_bits = target_bits(unbiased, rules.whole_length) - own_bias;
    if (unbiased.letters && own_bits > parse->bits) parse->bits = own_bits, parse->bias = own_bias;
    return SWATHE_OK;
}

void sw_parse_free(sw_parse *parse) {
    free(parse->domains.at), free(parse->path.at), free(parse->posteriors.at), free(parse->counts.at);
}

/* Each motif sifts a whole block, and what passes is then checked exactly. */
#include "motif/scan.h"

enum { RADIX_BITS = 9, RADIX = 1 << RADIX_BITS };
_Static_assert(SW_SCAN_BLOCK + SW_SCAN_PIECE + 2 * SW_SCAN_OVERLAP < RADIX * RADIX, "two digits order a block");

static size_t sift(const sw_scan_plan *plan, sw_scan_block *b, const sw_sieve *sieve, const uint8_t *codes) {
    return sw_window_kernels_for(plan->tier)->sift(sieve, codes, b->letters.count, b->passed.at);
}

/* An ambiguous base passes for some plain one here, and is refused by the exact score. */
static void pair_bases(const uint8_t *restrict codes, size_t count, uint8_t *restrict pairs) {
    for (size_t i = 0; i < count; i++) pairs[i] = (uint8_t)((codes[i] & 3) | (codes[i + 1] & 3) << 2);
}

static bool find_by_matrices(const sw_scan_plan *plan, sw_scan_block *b) {
    const bool dna = plan->alphabet->nucleotide;
    if (dna) pair_bases(b->codes.at, b->codes.count - 1, b->recoded.at);
    for (uint32_t m = 0; m < plan->motifs->count; m++) {
        const sw_scorer *scorer = &plan->scorers[m];
        for (int strand = 0; scorer->most_loss >= 0 && strand < plan->strands; strand++) {
            const size_t count = sift(plan, b, &scorer->sieves[strand], dna ? b->recoded.at : b->codes.at);
            if (!sw_reserve_more(&b->hits, count)) return false;
            for (size_t i = 0; i < count; i++) {
                sw_scan_hit *hit = &b->hits.at[b->hits.count];
                *hit = (sw_scan_hit){b->passed.at[i], m, 0, 0, (uint16_t)scorer->width, (uint16_t)strand};
                hit->loss = sw_window_loss(scorer, strand, b->codes.at + hit->at, &hit->bits);
                b->hits.count += hit->loss <= scorer->most_loss;
            }
        }
    }
    return true;
}

/* Each piece is turned round where it stands. */
static void turn_pieces(const sw_scan_plan *plan, sw_scan_block *b) {
    uint8_t opposite[SW_SIEVE_CODES] = {0};
    for (int code = 0; code < plan->alphabet->size; code++)
        opposite[code] = plan->alphabet->codes.of_byte[(uint8_t)sw_iupac_complement(plan->alphabet->letters[code])];
    uint8_t *restrict turned = memcpy(b->recoded.at, b->codes.at, b->codes.count);
    const uint8_t *restrict codes = b->codes.at;
    for (size_t p = 0; p < b->pieces.count; p++)
        for (size_t to = b->pieces.at[p].begin, from = b->pieces.at[p].end, end = from; to < end;)
            turned[to++] = opposite[codes[--from]];
}

static bool find_by_pattern(const sw_scan_plan *plan, sw_scan_block *b, uint32_t m, int strand) {
    sw_anchored_pattern *a = &plan->patterns[m];
    const uint8_t *codes = strand ? b->recoded.at : b->codes.at;
    const size_t count = sift(plan, b, &(sw_sieve){a->tests, a->test_count, plan->alphabet->nucleotide}, codes);
    const sw_scan_piece *piece = b->pieces.at;
    for (size_t i = 0, begin = 0; i < count; i++) {
        const size_t anchor = b->passed.at[i];
        while (piece->end < anchor) piece++;
        begin = SW_MAX(SW_MAX(begin, piece->begin), anchor - SW_MIN(anchor, a->farthest));
        for (; begin + a->nearest <= anchor && begin < piece->end; begin++) {
            uint8_t lengths[SW_LONGEST_MATCH + 1];
            const int found =
                sw_pattern_matches(&a->pattern, codes + piece->begin, (int32_t)(piece->end - piece->begin),
                                   (int32_t)(begin - piece->begin), lengths);
            /* As in fuzzpro, a pattern that is tied to the start has just its longest match. */
            for (int k = a->pattern.at_start && found ? found - 1 : 0; k < found; k++) {
                const size_t at = strand ? piece->begin + piece->end - begin - lengths[k] : begin;
                if (!sw_push(&b->hits, (sw_scan_hit){(uint32_t)at, m, 0, 0, lengths[k], (uint16_t)strand}))
                    return false;
            }
        }
    }
    return true;
}

static void sort_by_digit(const sw_scan_hit *from, size_t count, int shift, sw_scan_hit *to) {
    size_t starts[RADIX + 1] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i].at >> shift) % RADIX + 1]++;
    for (size_t digit = 1; digit < RADIX; digit++) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++) to[starts[(from[i].at >> shift) % RADIX]++] = from[i];
}

bool sw_scan_for_hits(const sw_scan_plan *plan, sw_scan_block *b) {
    b->hits.count = 0;
    bool ok = sw_reserve(&b->recoded, b->codes.count) && sw_reserve(&b->passed, b->codes.count);
    if (ok && plan->scorers) ok = find_by_matrices(plan, b);
    if (ok && plan->patterns && plan->strands == 2) turn_pieces(plan, b);
    for (uint32_t m = 0; plan->patterns && m < plan->motifs->count; m++)
        for (int strand = 0; ok && strand < plan->strands; strand++) ok = find_by_pattern(plan, b, m, strand);
    if (!ok || !sw_reserve(&b->sorted, b->hits.count)) return false;
    sort_by_digit(b->hits.at, b->hits.count, 0, b->sorted.at);
    sort_by_digit(b->sorted.at, b->hits.count, RADIX_BITS, b->hits.at);
    return true;
}

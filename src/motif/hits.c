/* Each motif sifts a whole slice of a block, and what passes is then checked exactly. */
#include "motif/scan.h"

enum { RADIX_BITS = 9, RADIX = 1 << RADIX_BITS };
_Static_assert(SW_SCAN_BLOCK + SW_SCAN_PIECE + 2 * SW_SCAN_OVERLAP < RADIX * RADIX, "two digits order a block");

/* Fills b->passed, which counts from the slice's beginning. */
static size_t sift(const sw_scan_plan *plan, sw_scan_block *b, const sw_sieve *sieve, const uint8_t *codes,
                   sw_scan_slice slice) {
    return sw_window_kernels_for(plan->tier)->sift(sieve, codes + slice.begin, slice.end - slice.begin, b->passed.at);
}

/* An ambiguous base passes for some plain one here, and is refused by the exact score. */
static void pair_bases(const uint8_t *restrict codes, size_t count, uint8_t *restrict pairs) {
    for (size_t i = 0; i < count; i++) pairs[i] = (uint8_t)((codes[i] & 3) | (codes[i + 1] & 3) << 2);
}

/* The other strand runs back from the end of the last piece, and has the same padding. */
static void turn_round(const sw_scan_plan *plan, sw_scan_block *b) {
    const swathe_matrix *alphabet = plan->alphabet;
    const size_t length = b->letters.count - 1;
    uint8_t opposite[SW_SIEVE_CODES], *restrict turned = b->recoded.at;
    const uint8_t *restrict codes = b->codes.at;
    memset(opposite, alphabet->size, sizeof opposite);
    for (int code = 0; code < alphabet->size; code++)
        opposite[code] = alphabet->codes.of_byte[(uint8_t)sw_iupac_complement(alphabet->letters[code])];
    for (size_t i = 0; i < length; i++) turned[i] = opposite[codes[length - 1 - i]];
    memcpy(turned + length, codes + length, b->codes.count - length);
}

bool sw_scan_recode(const sw_scan_plan *plan, sw_scan_block *b) {
    if (!sw_reserve(&b->recoded, b->codes.count) || !sw_reserve(&b->passed, b->codes.count) || !sw_reserve(&b->hits, 1))
        return false;
    if (plan->scorers && plan->alphabet->nucleotide) pair_bases(b->codes.at, b->codes.count - 1, b->recoded.at);
    if (plan->patterns && plan->strands == 2) turn_round(plan, b);
    return true;
}

static bool find_by_matrix(const sw_scan_plan *plan, sw_scan_block *b, uint32_t m, int strand) {
    const sw_scorer *scorer = &plan->scorers[m];
    if (scorer->most_loss < 0) return true;
    const size_t count =
        sift(plan, b, &scorer->sieves[strand], plan->alphabet->nucleotide ? b->recoded.at : b->codes.at, b->slice);
    if (!sw_reserve_more(&b->hits, count)) return false;
    for (size_t i = 0; i < count; i++) {
        sw_scan_hit *hit = &b->hits.at[b->hits.count];
        *hit = (sw_scan_hit){
            (uint32_t)b->slice.begin + b->passed.at[i], m, 0, 0, (uint16_t)scorer->width, (uint16_t)strand};
        hit->loss = sw_window_loss(scorer, strand, b->codes.at + hit->at, &hit->bits);
        b->hits.count += hit->loss <= scorer->most_loss;
    }
    return true;
}

/* Where some places are on a strand, or where those of that strand are on the one given. */
static sw_scan_slice on_strand(const sw_scan_block *b, int strand, size_t begin, size_t end) {
    const size_t length = b->letters.count - 1;
    return strand ? (sw_scan_slice){length - SW_MIN(end, length), length - begin} : (sw_scan_slice){begin, end};
}

/* The pieces in the order of a strand. */
static sw_scan_slice piece_on_strand(const sw_scan_block *b, int strand, size_t number) {
    const sw_scan_piece *piece = &b->pieces.at[strand ? b->pieces.count - 1 - number : number];
    return on_strand(b, strand, piece->begin, piece->end);
}

static bool find_by_pattern(const sw_scan_plan *plan, sw_scan_block *b, uint32_t m, int strand) {
    sw_anchored_pattern *a = &plan->patterns[m];
    const uint8_t *codes = strand ? b->recoded.at : b->codes.at;
    const sw_scan_slice anchors =
        on_strand(b, strand, b->slice.begin, SW_MIN(b->slice.end + SW_SCAN_OVERLAP, b->letters.count));
    const size_t count =
        sift(plan, b, &(sw_sieve){a->tests, a->test_count, plan->alphabet->nucleotide}, codes, anchors);
    sw_scan_slice piece = piece_on_strand(b, strand, 0);
    for (size_t i = 0, begin = 0, number = 0; i < count && !sw_scan_is_crowded(b, b->hits.count, SW_SCAN_MOST_HITS);
         i++) {
        const size_t anchor = anchors.begin + b->passed.at[i];
        while (piece.end < anchor) piece = piece_on_strand(b, strand, ++number);
        begin = SW_MAX(SW_MAX(begin, piece.begin), anchor - SW_MIN(anchor, a->farthest));
        for (; begin + a->nearest <= anchor && begin < piece.end; begin++) {
            uint8_t lengths[SW_LONGEST_MATCH + 1];
            const int found = sw_pattern_matches(&a->pattern, codes + piece.begin, (int32_t)(piece.end - piece.begin),
                                                 (int32_t)(begin - piece.begin), lengths);
            /* As in fuzzpro, a pattern that is tied to the start has just its longest match. */
            for (int k = a->pattern.at_start && found ? found - 1 : 0; k < found; k++) {
                const size_t at = on_strand(b, strand, begin, begin + lengths[k]).begin;
                if (at >= b->slice.begin && at < b->slice.end &&
                    !sw_push(&b->hits, (sw_scan_hit){(uint32_t)at, m, 0, 0, lengths[k], (uint16_t)strand}))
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
    b->hits.count = 0, b->crowded = false;
    for (uint32_t m = 0; m < plan->motifs->count; m++) {
        for (int strand = 0; strand < plan->strands; strand++) {
            if (!(plan->scorers ? find_by_matrix : find_by_pattern)(plan, b, m, strand)) return false;
            if (sw_scan_is_crowded(b, b->hits.count, SW_SCAN_MOST_HITS)) return true;
        }
    }
    if (!sw_reserve(&b->sorted, b->hits.count)) return false;
    sort_by_digit(b->hits.at, b->hits.count, 0, b->sorted.at);
    sort_by_digit(b->sorted.at, b->hits.count, RADIX_BITS, b->hits.at);
    return true;
}

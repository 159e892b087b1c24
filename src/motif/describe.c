/* The table of a scan's hits. There can be more of them than letters, so it is written without printf. */
#include "base/digits.h"
#include "motif/motifs.h"
#include "motif/scan.h"

enum { NUMBERS_ROOM = 128 };

const char *sw_scan_header(const sw_scan_plan *plan) {
    return plan->scorers ? "#motif\tsequence\tstart\tend\tstrand\tletters\tscore\tpvalue\talias\n"
                         : "#motif\tsequence\tstart\tend\tstrand\tletters\talias\n";
}

static char *put_pvalue(char *to, sw_pvalue p) {
    to = sw_put_fixed(to, p.digits / 100.0, 2);
    *to++ = 'e', *to++ = p.exponent < 0 ? '-' : '+';
    if (p.exponent > -10) *to++ = '0';
    return sw_put_number(to, (uint64_t)-p.exponent);
}

static char *put_cell(char *to, const char *text, size_t length) {
    to = mempcpy(to, text, length);
    *to = '\t';
    return to + 1;
}

bool sw_scan_describe(const sw_scan_plan *plan, sw_scan_block *b) {
    const sw_spelling spelling = sw_spelling_of_strands();
    const sw_scan_piece *piece = b->pieces.at;
    b->lines.count = 0;
    for (const sw_scan_hit *hit = b->hits.at; hit < b->hits.at + b->hits.count; hit++) {
        if (sw_scan_is_crowded(b, b->lines.count, SW_SCAN_MOST_BYTES)) break;
        while (piece->end <= hit->at) piece++;
        if (hit->at < piece->own_begin || hit->at >= piece->own_end) continue;
        const swathe_motif *motif = &plan->motifs->at[hit->motif];
        const char *alias = motif->alias ? motif->alias : ".";
        const size_t name_length = strlen(motif->name), alias_length = strlen(alias);
        if (!sw_reserve_more(&b->lines, name_length + piece->name_length + hit->length + alias_length + NUMBERS_ROOM))
            return false;
        const uint64_t before = piece->offset + hit->at - piece->begin;
        char *to = put_cell(b->lines.at + b->lines.count, motif->name, name_length);
        to = put_cell(to, b->names.at + piece->name, piece->name_length);
        to = put_cell(sw_put_number(to, before + 1), "", 0);
        to = put_cell(sw_put_number(to, before + hit->length), "", 0);
        to = put_cell(to, hit->strand ? "-" : "+", 1);
        to = put_cell(sw_put_site(to, &spelling, b->letters.at + hit->at, hit->length, hit->strand), "", 0);
        if (plan->scorers) {
            to = put_cell(sw_put_fixed(to, hit->bits, 3), "", 0);
            to = put_cell(put_pvalue(to, plan->scorers[hit->motif].pvalues[hit->loss]), "", 0);
        }
        to = put_cell(to, alias, alias_length);
        to[-1] = '\n';
        b->lines.count = (size_t)(to - b->lines.at);
    }
    return true;
}

#include "map/vote.h"

#include <stdlib.h>

static inline bool ranks_before(sw_tally a, sw_tally b, int32_t likeliest) {
    if (a.votes != b.votes) return a.votes > b.votes;
    int32_t a_off = abs(a.offset - likeliest), b_off = abs(b.offset - likeliest);
    return a_off != b_off ? a_off < b_off : a.offset < b.offset;
}

bool sw_vote(swathe_mapper *mapper, const sw_read *read, const sw_poll *poll, size_t most) {
    const int32_t count = poll->end - poll->begin;
    /* The positions of the first voting base at which at least half of them are inside the segment. */
    const int64_t first = SW_MAX(poll->lowest + poll->begin, (int64_t)poll->segment[0].begin - count / 2);
    const int64_t last = SW_MIN(poll->highest + poll->begin, (int64_t)poll->segment[1].begin - count / 2 - 1);
    mapper->tallies.count = 0;
    if (first > last || count < 7) return true;
    const int64_t first_byte = first >> 2;
    const sw_ballot ballot = {.read = (const uint8_t *)read->bases[poll->reverse],
                              .reference = mapper->setup.reference->bases + first_byte,
                              .first = (size_t)poll->begin,
                              .count = (size_t)count,
                              .columns = (size_t)(((last + 3) >> 2) - first_byte + 1),
                              .least_votes = (uint8_t)poll->least_votes};
    if (!sw_reserve(&mapper->tallies, 4 * ballot.columns)) return false;
    sw_tally *tallies = mapper->tallies.at;
    const int32_t likeliest = (int32_t)(poll->likeliest - poll->lowest);
    size_t kept = 0;
    for (size_t i = 0, found = mapper->setup.read_kernels->vote(&ballot, tallies); i < found; i++) {
        int64_t position = 4 * first_byte + tallies[i].offset;
        sw_tally tally = {(int32_t)(position - poll->begin - poll->lowest), tallies[i].votes};
        if (position < first || position > last) continue;
        if (kept == most && !ranks_before(tally, tallies[kept - 1], likeliest)) continue;
        size_t at = kept < most ? kept++ : kept - 1;
        for (; at && ranks_before(tally, tallies[at - 1], likeliest); at--) tallies[at] = tallies[at - 1];
        tallies[at] = tally;
    }
    while (kept && 3 * tallies[kept - 1].votes < tallies[0].votes) kept--;
    mapper->tallies.count = kept;
    return true;
}

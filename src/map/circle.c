#include "map/circle.h"

#include "map/compare.h"

const sw_segment *sw_across_origin(const sw_setup *setup, const sw_segment *segment, int64_t begin, int64_t end,
                                   int64_t *shift) {
    const sw_reference *reference = setup->reference;
    const int64_t length = (int64_t)reference->contigs[segment->contig].length;
    const int64_t to_contig = (int64_t)(segment->offset - segment->begin);
    const bool past_end = end + to_contig > length;
    if (!past_end && begin + to_contig >= 0) return NULL;
    const sw_segment *other = segment, *last = reference->segments + reference->segment_count - 1;
    if (past_end)
        while (other > reference->segments && other[-1].contig == segment->contig) other--;
    else
        while (other < last && other[1].contig == segment->contig) other++;
    *shift = to_contig + (past_end ? -length : length) - (int64_t)(other->offset - other->begin);
    return other;
}

bool sw_continue_past_origin(swathe_mapper *mapper, sw_read *read) {
    const sw_setup *setup = &mapper->setup;
    sw_place *rest = sw_room_for_place(mapper, read);
    if (!rest) return false;
    sw_place *first = rest - 1;
    int64_t shift;
    const sw_segment *segment =
        sw_across_origin(setup, first->segment, first->diagonal, first->diagonal + read->length, &shift);
    if (!segment) return true;
    *rest = (sw_place){.diagonal = first->diagonal + shift,
                       .segment = segment,
                       .reverse = first->reverse,
                       .rescued = first->rescued,
                       .wraps = true};
    if (!sw_touches_segment(read, rest) || sw_is_known(read, segment, rest->diagonal, rest->reverse)) return true;
    sw_measure_diagonal(mapper, read, rest, sw_survey_diagonal(setup, read, rest));
    const int32_t cost = first->cost + rest->cost - sw_nowhere_cost(read) - SW_COST_BREAK;
    if (rest->end <= rest->begin || cost >= first->cost) return true;
    first->wraps = true;
    first->cost = first->hope = rest->cost = rest->hope = SW_MAX(cost, 0);
    (rest->score > first->score ? first : rest)->cost++; /* the longer leads */
    sw_rank_place(read, read->place_count - 1);
    sw_rank_place(read, read->place_count++);
    return true;
}

#include "map/circle.h"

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

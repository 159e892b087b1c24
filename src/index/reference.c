#include "index/reference.h"

unsigned sw_signpost_shift(uint64_t length, uint64_t entries) {
    unsigned shift = 6;
    while (length >> shift > 2 * entries + 1024) shift++;
    return shift;
}

void sw_place_signposts(sw_reference *reference) {
    uint32_t segment = 0, ambiguity = 0;
    for (uint64_t block = 0; block < sw_signpost_count(reference->length, reference->signpost_shift); block++) {
        uint64_t position = block << reference->signpost_shift;
        while (segment + 1 < reference->segment_count && reference->segments[segment + 1].begin <= position) segment++;
        while (ambiguity < reference->ambiguity_count &&
               reference->ambiguities[ambiguity].begin + reference->ambiguities[ambiguity].length <= position)
            ambiguity++;
        reference->signposts[block] = (sw_signpost){segment, ambiguity};
    }
}

/* Reads in every form, with their comments and tags, as far as the mapper's door. The first byte picks the options. */
#include "fuzz/target.h"

#include "job/input/lane.h"
#include "job/shard/ranges.h"

static void read_all(const swathe_map_job *job, size_t batch, const sw_source_range *ranges) {
    sw_input input;
    sw_input_block block = {0};
    sw_text text = {0};
    swathe_error err = {""};
    bool going = succeeded(sw_input_open(&input, job, 0, (sw_input_plan){NULL, ranges, .ranges = ranges}, &err), &err);
    while (going && succeeded(sw_input_fill(&input, &block, batch, 1000, &err), &err) && block.count) {
        going = succeeded(sw_input_list_reads(&input, &block, &err), &err);
        for (size_t i = 0; going && i < block.extras.count; i++) {
            text.count = 0;
            if (!block.extras.at[i].size) continue;
            if (!sw_extras_as_text(&text, block.extras.at[i]) || memchr(text.at, '\n', text.count)) abort();
        }
        if (going && block.reads.at[block.count - 1].pairs_with_next) abort();
    }
    free(text.at);
    sw_input_block_free(&block);
    sw_input_close(&input);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size || (size > 4 && memcmp(bytes + 1, "CRAM", 4) == 0)) return 0; /* that is htslib's to parse */
    const swathe_lane lane = {.reads = as_file(bytes + 1, size - 1)};
    const swathe_map_job job = {&lane, 1, bytes[0] & 1, bytes[0] & 2, .shard = 2, .shard_count = 3};
    sw_lane_range *range = NULL;
    swathe_error err = {""};
    if (!(bytes[0] & 4) || succeeded(sw_find_ranges(&job, &range, &err), &err))
        read_all(&job, 1 + bytes[0] / 16, range && !range->is_empty ? range->files : NULL);
    free(range);
    return 0;
}

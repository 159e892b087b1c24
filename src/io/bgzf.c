#include "io/bgzf.h"

#include <htslib/bgzf.h>
#include <htslib/hts_endian.h>
#include <isa-l/igzip_lib.h>

enum { EXTRA_AT = 10, SIZE_AT = 16, TRAILER = 8 };

const uint8_t SW_BGZF_END[28] = {0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 0xff, 6, 0, 'B', 'C', 2, 0, 27, 0, 3};

size_t sw_bgzf_size(const uint8_t *header) {
    if (memcmp(header, SW_BGZF_END, 4) != 0 ||
        memcmp(header + EXTRA_AT, SW_BGZF_END + EXTRA_AT, SIZE_AT - EXTRA_AT) != 0)
        return 0;
    const size_t size = (size_t)le_to_u16(header + SIZE_AT) + 1;
    return size > SW_BGZF_HEADER + TRAILER ? size : 0;
}

size_t sw_bgzf_content(const uint8_t *block, size_t size) { return le_to_u32(block + size - 4); }

bool sw_bgzf_inflate(const uint8_t *block, size_t size, char *content) {
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_GZIP_NO_HDR;
    state.next_in = (uint8_t *)block + SW_BGZF_HEADER;
    state.avail_in = (uint32_t)(size - SW_BGZF_HEADER - TRAILER);
    state.next_out = (uint8_t *)content;
    state.avail_out = (uint32_t)sw_bgzf_content(block, size);
    return isal_inflate_stateless(&state) == ISAL_DECOMP_OK && !state.avail_out &&
           state.crc == le_to_u32(block + size - TRAILER);
}

/* ISA-L is twice as fast as htslib's fastest level, for files that are 5% larger. */
static bool deflate_fastest(uint8_t *block, size_t *block_size, const char *content, size_t size, sw_bytes *scratch) {
    if (!sw_reserve(scratch, ISAL_DEF_LVL1_DEFAULT)) return false;
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = scratch->at;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.gzip_flag = IGZIP_GZIP_NO_HDR;
    stream.end_of_stream = 1;
    stream.next_in = (uint8_t *)content;
    stream.avail_in = (uint32_t)size;
    stream.next_out = block + SW_BGZF_HEADER;
    stream.avail_out = SW_BGZF_MOST - SW_BGZF_HEADER;
    if (isal_deflate_stateless(&stream) != COMP_OK) return false;
    *block_size = SW_BGZF_HEADER + stream.total_out;
    memcpy(block, SW_BGZF_END, SIZE_AT);
    u16_to_le((uint16_t)(*block_size - 1), block + SIZE_AT);
    return true;
}

bool sw_bgzf_deflate(sw_text *packed, const char *content, size_t size, int level, sw_bytes *scratch) {
    size_t block_size = SW_BGZF_MOST;
    if (!sw_reserve_more(packed, block_size)) return false;
    uint8_t *block = (uint8_t *)packed->at + packed->count;
    const bool done = level == 1 ? deflate_fastest(block, &block_size, content, size, scratch)
                                 : bgzf_compress(block, &block_size, content, size, level) == 0;
    packed->count += done ? block_size : 0;
    return done;
}

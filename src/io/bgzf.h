/* Single blocks of BGZF, so that any thread can pack or unpack them. */
#ifndef SW_IO_BGZF_H
#define SW_IO_BGZF_H

#include "base/array.h"

enum {
    SW_BGZF_HEADER = 18,
    SW_BGZF_MOST = 1 << 16, /* bytes in a block, packed or not */
    SW_BGZF_FILL = 0xff00   /* the content that always fits */
};

/* An empty block, which marks the end of a file. */
extern const uint8_t SW_BGZF_END[28];

/* The size of the block that starts with this header; 0 if it is not one. */
size_t sw_bgzf_size(const uint8_t *header);

/* The size that a block claims for its content. */
size_t sw_bgzf_content(const uint8_t *block, size_t size);

/* Writes no more than the claimed size. False if the block is corrupt. */
bool sw_bgzf_inflate(const uint8_t *block, size_t size, char *content);

/* Appends one block of up to SW_BGZF_FILL bytes, at a level from 0 to 9. False when out of memory. */
bool sw_bgzf_deflate(sw_text *packed, const char *content, size_t size, int level, sw_bytes *scratch);

#endif

/* An index in memory: one image, laid out exactly as its file is (see docs/index-format.md), and views into it. */
#ifndef SW_INDEX_INDEX_H
#define SW_INDEX_INDEX_H

#include "index/reference.h"
#include "simd/fm.h"

#include <swathe/index.h>

enum { SW_INDEX_VERSION = 1, SW_MOST_SAMPLE_SHIFT = 6, SW_LEAST_K = 4, SW_MOST_K = 15 };

/* The FASTA file that an index was built from; all zero for a pipe. */
typedef struct {
    uint64_t size, modified_ns, checksum;
} sw_origin;

/* Everything in the image is placed by these numbers alone. */
typedef struct {
    char magic[8];
    uint32_t version, k, sample_shift, signpost_shift;
    uint64_t length, contig_count, name_bytes, segment_count, ambiguity_count, path_bytes, sentinel_row;
    sw_origin origin;
    uint64_t body_checksum, header_checksum;
} sw_index_header;

struct swathe_index {
    sw_index_header *header; /* the start of the image */
    uint64_t bytes;
    bool mapped; /* from the file, rather than taken with sw_pages_take */
    sw_reference reference;
    sw_fm fm;
    char *stored_path; /* of the FASTA file, in the image; empty if that is the index's prefix or was a pipe */
    char *fasta;       /* owned: where that file is now, or NULL */
    char *path;        /* owned: the index's own file, or NULL */
};

/* Sets the sizes in the index, and if `image` is not NULL its pointers too. */
void sw_index_lay_out(swathe_index *index, const sw_index_header *header, void *image);

/* The shortest piece of a read that is worth looking up in a reference of this length: few occur by chance. */
unsigned sw_telling_length(uint64_t length);

#endif

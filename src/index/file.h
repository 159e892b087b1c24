/* The index file: writing it, and reading it back with every byte verified. */
#ifndef SW_INDEX_FILE_H
#define SW_INDEX_FILE_H

#include "index/index.h"
#include "io/output.h"

/* Sets the magic number and the checksums in the index's header, and writes the image. */
swathe_status sw_index_write(swathe_index *index, sw_output *output, const swathe_index_options *options,
                             swathe_error *err);

/* Fills a zeroed index. After SWATHE_ERR_FORMAT, `err` holds just the reason, for the caller to add to. */
swathe_status sw_index_read(swathe_index *index, const char *path, const swathe_index_options *options,
                            swathe_error *err);

/* Describes a regular file as it is now, without its checksum; false if there is none to read. */
bool sw_origin_of(const char *path, sw_origin *origin);
swathe_status sw_origin_checksum(const char *path, int threads, sw_origin *origin, swathe_error *err);

#endif

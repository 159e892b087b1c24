/* Builds an index in memory, within a budget. */
#ifndef SW_INDEX_BUILD_H
#define SW_INDEX_BUILD_H

#include "index/index.h"

/* As swathe_index_build, but `options` is not NULL. Leaves the magic number, the origin and the checksums unset. */
swathe_status sw_index_build(const char *fasta, const char *stored_path, const swathe_index_options *options,
                             swathe_index **out, swathe_error *err);

#endif

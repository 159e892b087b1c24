/* Reads a FASTA file into the parts of a reference (see reference.h), and checks it on the way. */
#ifndef SW_INDEX_GENOME_H
#define SW_INDEX_GENOME_H

#include "base/array.h"
#include "index/reference.h"

#include <swathe/core.h>

static const uint64_t SW_MOST_BASES = (uint64_t)1 << 38;

/* Starts zeroed. The segments and the ambiguities have their closing entries. */
typedef struct {
    SW_ARRAY(sw_contig) contigs;
    sw_text names;
    SW_ARRAY(sw_segment) segments;
    SW_ARRAY(sw_ambiguity) ambiguities;
    SW_ARRAY(uint64_t) words; /* the packed bases, then zeros for at least a word */
    uint64_t length;
} sw_genome;

/* Called as the genome grows, with the letters that the file's size suggests in all; 0 for a pipe. A failure ends the
 * reading. */
typedef struct {
    swathe_status (*call)(void *context, uint64_t expected_letters, swathe_error *err);
    void *context;
} sw_genome_check;

swathe_status sw_genome_read(sw_genome *genome, const char *path, int threads, swathe_tier tier,
                             const swathe_observer *observer, sw_genome_check check, swathe_error *err);
void sw_genome_free(sw_genome *genome);

#endif

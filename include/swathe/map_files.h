/* Mapping files of reads to SAM, BAM or CRAM, on many threads: all that `swathe map` does. */
#ifndef SWATHE_MAP_FILES_H
#define SWATHE_MAP_FILES_H

#include <swathe/map.h>

/** All zero but for `reads` gives the defaults. Every string is only borrowed. */
typedef struct {
    const char *reads;  /**< FASTQ or FASTA, plain or gzipped; "-" is standard input. */
    const char *mates;  /**< The same, or NULL. */
    bool interleaved;   /**< -p: adjacent reads of one name are a pair. `mates` is then not opened. */
    const char *output; /**< BAM or CRAM if the name ends so, else SAM; NULL or "-" is standard output. */

    const char *read_group;   /**< -R: an @RG line, in which "\t" stands for a tab; or NULL. */
    const char *command_line; /**< For the @PG line, or NULL. */
    bool soft_clip_pieces;    /**< -Y: give a split read's other pieces all its bases. */
    bool pieces_as_secondary; /**< -M: flag them 0x100 in place of 0x800. */
    bool scored_alternatives; /**< -u: write XB, with scores, in place of XA. */

    int threads;     /**< 0: as many as the process may use. */
    int batch_bases; /**< -K: at most this many at a time on each thread; 0 for the default. Records do not change. */
    bool profile;    /**< Tell the observer where the time went. */
    swathe_observer observer;
} swathe_map_job;

/** All count reads, not pairs. */
typedef struct {
    uint64_t reads, mapped, paired, proper, split, empty;
    uint64_t confident; /**< With a MAPQ of 20 or more. */
} swathe_map_summary;

/** Finds what is wrong with the options, the job or its paths without needing an index, which takes time to load.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT, SWATHE_ERR_IO or SWATHE_ERR_MEMORY. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_map_check(const swathe_map_options *options,
                                                            const swathe_map_job *job, swathe_error *err);

/** Maps every read and writes its records, in the input's order. `options` and `summary` may be NULL.
 *  After a failure no file is left at `output`, unless one was there before, and a stream has no end marker.
 *  htslib may log to standard error unless the program has called hts_set_log_level().
 *  @return SWATHE_OK, or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_map_files(const swathe_index *index,
                                                            const swathe_map_options *options,
                                                            const swathe_map_job *job, swathe_map_summary *summary,
                                                            swathe_error *err);

#endif

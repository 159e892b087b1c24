/* Mapping files of reads to SAM, BAM, CRAM or PAF, on many threads: all that `swathe map` does. */
#ifndef SWATHE_MAP_FILES_H
#define SWATHE_MAP_FILES_H

#include <swathe/map.h>
#include <swathe/output.h>

enum { SWATHE_MOST_SHARDS = 1000 };

/** Reads that were sequenced together. Insert sizes and error rates are learned for each lane. */
typedef struct {
    const char *reads;      /**< FASTQ or FASTA, plain or gzipped, or SAM, BAM or CRAM; "-" is standard input. */
    const char *mates;      /**< FASTQ or FASTA, or NULL. */
    const char *read_group; /**< -R: an @RG line, in which "\t" stands for a tab; NULL keeps the reads' own. */
} swathe_lane;

/** All zero but for the lanes gives the defaults. Every string and array is only borrowed. */
typedef struct {
    const swathe_lane *lanes;
    size_t lane_count;
    bool interleaved;   /**< -p: adjacent reads of one name are a pair. No `mates` is then opened. */
    bool copy_comments; /**< -C: the tags after a read's name go on its records, and other text there in CO. */
    swathe_output output;

    const char *const *header_lines; /**< -H: each is lines that start with '@', or else the path of a file of them. */
    size_t header_line_count;
    const char *command_line; /**< For the @PG line, or NULL. */
    bool soft_clip_pieces;    /**< -Y: give a split read's other pieces all its bases. */
    bool pieces_as_secondary; /**< -M: flag them 0x100 in place of 0x800. */
    bool scored_alternatives; /**< -u: write XB, with scores, in place of XA. */

    bool ignore_alt;             /**< -j: do not read PREFIX.alt or PREFIX.64.alt beside the index. */
    const char *const *circular; /**< The names of the contigs that are circular. */
    size_t circular_count;

    int shard, shard_count; /**< Map only part `shard`, from 1, of so many, for swathe_merge(). Both 0 for all. */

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

/** Maps every read and writes its records: in the input's order, unless sorted. `options` and `summary` may be NULL.
 *  htslib may log to standard error unless the program has called hts_set_log_level().
 *  @return SWATHE_OK, or any error. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_map_files(const swathe_index *index,
                                                            const swathe_map_options *options,
                                                            const swathe_map_job *job, swathe_map_summary *summary,
                                                            swathe_error *err);

#endif

/* Mapping reads that are in memory. For files in and SAM, BAM or CRAM out, see map_files.h. */
#ifndef SWATHE_MAP_H
#define SWATHE_MAP_H

#include <swathe/cigar.h>
#include <swathe/index.h>

enum { SWATHE_LONGEST_READ = 100000 };

/** What a contig can be declared to be. */
enum {
    SWATHE_CONTIG_ALT = 1, /**< Another haplotype of a region: a place on it never lowers the MAPQ of one elsewhere. */
    SWATHE_CONTIG_CIRCULAR = 2 /**< Reads are split at its origin, and pairs across that are proper. */
};

/** Start from swathe_map_defaults(). The letter after each is the option of `swathe map` and `bwa mem`. */
typedef struct {
    int match;                /**< -A */
    int mismatch;             /**< -B */
    int gap_open[2];          /**< -O: of a deletion, of an insertion. A gap costs open + length * extend. */
    int gap_extend[2];        /**< -E */
    int clip[2];              /**< -L: of the 5' end, of the 3' end. */
    int unpaired;             /**< -U */
    int least_score;          /**< -T: a read that scores less is unmapped, */
    int least_mate_score;     /**< unless it reaches this beside a mate that does not. */
    int seed_length;          /**< -k: the shortest seed; 0 picks it by the genome's size. */
    int most_hits;            /**< -c: a seed with more hits is only sampled. */
    int longest_gap;          /**< -w */
    int most_alternatives[2]; /**< -h: with more than this, none is listed. The second holds if one is on an ALT contig.
                               */
    double alternative_share; /**< -z: of the best score, that an alternative must reach. */
    bool all_alignments;      /**< -a: give every alternative, as a secondary alignment. */
    bool no_rescue;           /**< -S */
    bool no_pairing;          /**< -P */
    bool five_prime_primary;  /**< -5: of a split read's pieces, the one nearest its 5' end is primary. */
    bool keep_piece_mapq;     /**< -q: a piece's MAPQ may exceed the primary's. */
    /** -I: with a mean above 0, insert sizes are not learned. The others are derived from it where 0. */
    struct {
        double mean, deviation;
        int most, least;
    } insert;
    /** SWATHE_CONTIG_ flags for each of the index's contigs, or NULL. Only borrowed: it must outlive the mapper. */
    const uint8_t *contig_flags;
    swathe_tier tier;
} swathe_map_options;

SWATHE_API swathe_map_options swathe_map_defaults(void);

/** Nothing here need be NUL-terminated. */
typedef struct {
    const char *name;      /**< Breaks ties between equal places, with the letters. */
    const char *letters;   /**< IUPAC codes in either case; '.' is N. */
    const char *qualities; /**< Phred+33, or NULL. */
    uint32_t name_length, length;
    bool pairs_with_next; /**< It is read 1, and the next in the array is its mate. */
} swathe_read;

typedef struct swathe_placement {
    uint64_t contig;
    uint64_t begin, end;                         /**< On the contig, from 0, without `end` itself. */
    const uint32_t *cigar;                       /**< Along the forward strand, with soft clips. */
    const char *md;                              /**< SAM's MD, NUL-terminated. */
    const struct swathe_placement *alternatives; /**< Other places for the same part of the read: SAM's XA. */
    uint32_t cigar_length, md_length, alternative_count;
    uint32_t edits;       /**< SAM's NM. */
    int score, runner_up; /**< SAM's AS and XS. */
    uint8_t mapq;
    bool reverse;
} swathe_placement;

typedef struct {
    const swathe_placement *pieces; /**< The primary, then the other pieces of a split read. */
    const char *letters;            /**< The read's, in upper case and with N for '.'. */
    uint32_t piece_count;           /**< 0 if it is unmapped. */
    bool proper;                    /**< The primaries of both mates lie as the library's do. */
} swathe_mapping;

/** Maps reads, on one thread at a time. Give each thread its own, through swathe_mapper_copy(). */
typedef struct swathe_mapper swathe_mapper;

/** The index must outlive the mapper; the options, which may be NULL, are copied. On success the caller owns *out and
 *  releases it with swathe_mapper_free(); on failure *out is NULL.
 *  @return SWATHE_OK, SWATHE_ERR_ARGUMENT or SWATHE_ERR_MEMORY. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_mapper_new(const swathe_index *index,
                                                             const swathe_map_options *options, swathe_mapper **out,
                                                             swathe_error *err);

/** A mapper with the same index, options and learned model. Ownership and failure are as for swathe_mapper_new(). */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_mapper_copy(const swathe_mapper *mapper, swathe_mapper **out,
                                                              swathe_error *err);

/** Accepts NULL. */
SWATHE_API void swathe_mapper_free(swathe_mapper *mapper);

enum { SWATHE_READS_TO_LEARN_FROM = 8192 };

/** Learns the insert sizes, and how often a base of each quality is wrong, from a sample of a library's reads. Until
 *  then the mapper assumes inward pairs up to 1,000 bases apart, and takes qualities at their word.
 *  @return As swathe_mapper_map(). */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_mapper_learn(swathe_mapper *mapper, const swathe_read *reads,
                                                               size_t count, swathe_error *err);

/** Sets *out to one mapping per read. The mapper owns them, and they last until its next call; the reads are only
 *  borrowed. A read's mapping does not depend on the others in the call, but some thousands at once are fastest.
 *  @return SWATHE_OK, SWATHE_ERR_MEMORY, SWATHE_ERR_FORMAT for a byte that is no letter or no quality, SWATHE_ERR_LIMIT
 *  for a read past SWATHE_LONGEST_READ, or SWATHE_ERR_ARGUMENT for a read 1 without its mate. */
SWATHE_API SWATHE_MUST_CHECK swathe_status swathe_mapper_map(swathe_mapper *mapper, const swathe_read *reads,
                                                             size_t count, const swathe_mapping **out,
                                                             swathe_error *err);

#endif

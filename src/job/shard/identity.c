#include "job/shard/identity.h"

#include "base/array.h"
#include "base/error.h"
#include "io/file.h"
#include "job/header_text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { SAMPLES = 128, SAMPLE_BYTES = 1 << 16 };

static void mix(uint64_t *hash, const void *bytes, size_t size) { *hash = XXH3_64bits_withSeed(bytes, size, *hash); }
static void mix_text(uint64_t *hash, const char *text) { mix(hash, text ? text : "", text ? strlen(text) : 0); }

/* The samples are evenly spread, and cover all of a small file. */
static swathe_status mix_file(uint64_t *hash, const char *path, swathe_error *err) {
    uint64_t size;
    if (!sw_is_regular_file(path, &size)) return SWATHE_OK;
    char *sample = malloc(SAMPLE_BYTES);
    if (!sample) return sw_fail_memory(err);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const uint64_t last = size - SW_MIN(size, SAMPLE_BYTES), samples = SW_MIN(size / SAMPLE_BYTES + 2, SAMPLES);
    bool read = file >= 0;
    mix(hash, &size, sizeof size);
    for (uint64_t i = 0; i < samples && read; i++) {
        read = sw_read_at(file, sample, size - last, last * i / (samples - 1));
        if (read && size) mix(hash, sample, size - last);
    }
    const swathe_status status = read ? SWATHE_OK : sw_fail_errno(err, path);
    if (file >= 0) close(file);
    free(sample);
    return status;
}

swathe_status sw_identify_input(const swathe_map_job *job, const swathe_read *head, size_t count, uint64_t *out,
                                swathe_error *err) {
    *out = job->lane_count;
    for (const swathe_read *read = head; read < head + count; read++) {
        mix(out, read->name, read->name_length);
        mix(out, read->letters, read->length);
    }
    swathe_status status = SWATHE_OK;
    for (const swathe_lane *lane = job->lanes; lane < job->lanes + job->lane_count && status == SWATHE_OK; lane++) {
        status = mix_file(out, lane->reads, err);
        if (status == SWATHE_OK && lane->mates && !job->interleaved) status = mix_file(out, lane->mates, err);
    }
    return status;
}

uint64_t sw_identify_index(const swathe_index *index) {
    uint64_t hash = 0;
    for (uint64_t i = 0, count = swathe_index_describe(index).contigs; i < count; i++) {
        mix_text(&hash, swathe_index_contig(index, i).name);
        mix_text(&hash, swathe_index_contig(index, i).md5);
    }
    return hash;
}

uint64_t sw_identify_options(const swathe_map_options *o, const swathe_map_job *job, const char *header) {
    const double values[] = {o->match,
                             o->mismatch,
                             o->gap_open[0],
                             o->gap_open[1],
                             o->gap_extend[0],
                             o->gap_extend[1],
                             o->clip[0],
                             o->clip[1],
                             o->unpaired,
                             o->least_score,
                             o->least_mate_score,
                             o->seed_length,
                             o->most_hits,
                             o->longest_gap,
                             o->most_alternatives[0],
                             o->most_alternatives[1],
                             o->alternative_share,
                             o->all_alignments,
                             o->no_rescue,
                             o->no_pairing,
                             o->five_prime_primary,
                             o->keep_piece_mapq,
                             o->insert.mean,
                             o->insert.deviation,
                             o->insert.most,
                             o->insert.least,
                             job->interleaved,
                             job->copy_comments,
                             job->soft_clip_pieces,
                             job->pieces_as_secondary,
                             job->scored_alternatives,
                             job->ignore_alt};
    uint64_t hash = 0;
    mix(&hash, values, sizeof values);
    mix_text(&hash, swathe_version());
    for (size_t i = 0; i < job->lane_count; i++) mix_text(&hash, job->lanes[i].read_group);
    size_t contigs = 0;
    SW_FOR_EACH_LINE(line, header, "@") {
        contigs += strncmp(line.at, "@SQ", 3) == 0;
        if (strncmp(line.at, "@PG", 3) != 0) mix(&hash, line.at, (size_t)line.length);
    }
    if (o->contig_flags) mix(&hash, o->contig_flags, contigs);
    return hash;
}

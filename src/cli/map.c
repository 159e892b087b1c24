#include "base/array.h"
#include "base/error.h"
#include "base/machine.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output_options.h"

#include <swathe/map_files.h>

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum { UNSET = -1, PROFILE_LEVEL = 4 };

typedef struct {
    swathe_map_options map;
    swathe_map_job job;
    swathe_index_options index;
    cli_output_choices choices;
    cli_texts read_groups, header_lines, circular;
    const char *insert, *shard;
} settings;

#define ANY_COUNT .least = 0, .most = INT_MAX

static const cli_option OPTIONS[] = {
    CLI_THREADS(FIELD(job.threads)),
    CLI_OUTPUT_OPTIONS("sam|bam|cram|paf"),
    {0, "shard", "I/N", CLI_TEXT, FIELD(shard), .help = "map only part I of N, for swathe merge"},
    {'p', "interleaved", NULL, CLI_FLAG, FIELD(job.interleaved),
     .help = "adjacent reads of one name are a pair; MATES is ignored"},
    {'R', "read-group", "LINE", CLI_TEXTS, FIELD(read_groups),
     .help = "such as '@RG\\tID:a\\tSM:s'; one for all lanes, or one for each"},
    {'H', "header", "LINE|FILE", CLI_TEXTS, FIELD(header_lines),
     .help = "more header lines; @HD and @SQ replace swathe's"},
    {'C', "comments", NULL, CLI_FLAG, FIELD(job.copy_comments),
     .help = "copy the tags of each read's comment to its records"},
    {'j', "no-alt", NULL, CLI_FLAG, FIELD(job.ignore_alt), .help = "ignore PREFIX.alt"},
    {0, "circular", "NAME", CLI_TEXTS, FIELD(circular), .help = "this contig is circular; may be repeated"},
    {0, "mmap", NULL, CLI_FLAG, FIELD(index.mmap),
     .help = "share one copy of the index between jobs, at some cost in speed"},
    {'K', NULL, "N", CLI_INTEGER, FIELD(job.batch_bases), ANY_COUNT,
     "most bases in a batch; the records never depend on it"},
    {'Y', .kind = CLI_FLAG, FIELD(job.soft_clip_pieces), .help = "soft-clip supplementary records"},
    {'M', .kind = CLI_FLAG, FIELD(job.pieces_as_secondary), .help = "flag a split read's other pieces as secondary"},
    {'5', .kind = CLI_FLAG, FIELD(map.five_prime_primary),
     .help = "make the piece nearest the read's 5' end primary; implies -q"},
    {'q', .kind = CLI_FLAG, FIELD(map.keep_piece_mapq), .help = "do not cap a piece's MAPQ at the primary's"},
    {'S', .kind = CLI_FLAG, FIELD(map.no_rescue), .help = "do not seek a read beside its mate"},
    {'P', .kind = CLI_FLAG, FIELD(map.no_pairing), .help = "do not prefer or flag proper pairs"},
    {'I', NULL, "MEAN[,SD[,MAX[,MIN]]]", CLI_TEXT, FIELD(insert),
     .help = "the insert size; nothing is then learned from the reads"},
    {'A', NULL, "N", CLI_INTEGER, FIELD(map.match), 1, 100,
     "match score, which scales the six below unless they are given (1)"},
    {'B', NULL, "N", CLI_INTEGER, FIELD(map.mismatch), ANY_COUNT, "mismatch penalty (4)"},
    {'O', NULL, "N[,N]", CLI_PAIR, FIELD(map.gap_open), ANY_COUNT,
     "gap open penalty, for deletions and insertions (6,6)"},
    {'E', NULL, "N[,N]", CLI_PAIR, FIELD(map.gap_extend), ANY_COUNT, "penalty for each base of a gap (1,1)"},
    {'L', NULL, "N[,N]", CLI_PAIR, FIELD(map.clip), ANY_COUNT, "penalty for clipping the 5' and the 3' end (5,5)"},
    {'U', NULL, "N", CLI_INTEGER, FIELD(map.unpaired), ANY_COUNT, "penalty for mates that are not a proper pair (17)"},
    {'T', NULL, "N", CLI_INTEGER, FIELD(map.least_score), ANY_COUNT,
     "lowest score written (30; unless given, 19 beside a mate)"},
    {'k', NULL, "N", CLI_INTEGER, FIELD(map.seed_length), 1, INT_MAX,
     "shortest seed (by the genome's size: 19 for human)"},
    {'c', NULL, "N", CLI_INTEGER, FIELD(map.most_hits), ANY_COUNT,
     "only sample the hits of a seed that has more (500)"},
    {'w', NULL, "N", CLI_INTEGER, FIELD(map.longest_gap), ANY_COUNT, "longest gap sought (100)"},
    {'a', .kind = CLI_FLAG, FIELD(map.all_alignments), .help = "write alternative places as secondary records"},
    {'h', NULL, "N[,N]", CLI_PAIR, FIELD(map.most_alternatives), ANY_COUNT,
     "list alternatives in XA if there are at most N (5,200)"},
    {'z', NULL, "F", CLI_REAL, FIELD(map.alternative_share), 0, 1,
     "share of the best score that an alternative needs (0.8)"},
    {'u', .kind = CLI_FLAG, FIELD(job.scored_alternatives),
     .help = "write XB, which adds score and MAPQ, in place of XA"},
    {'f', .value = "FILE", CLI_TEXT, FIELD(job.output.path)},
    {'x', .value = "PRESET", CLI_REFUSED,
     .help = "its presets are for long reads and contigs, which swathe is not made for"},
    {'V', .kind = CLI_REFUSED, .help = "the index does not keep the descriptions of contigs for XR"},
    {'d', .value = "N", CLI_IGNORED},
    {'r', .value = "F", CLI_IGNORED},
    {'y', .value = "N", CLI_IGNORED},
    {'D', .value = "F", CLI_IGNORED},
    {'W', .value = "N", CLI_IGNORED},
    {'m', .value = "N", CLI_IGNORED},
};

/* The options that -A scales, in a list that ends with NULL. */
typedef struct {
    int *at[10];
} scores;

static scores scores_of(swathe_map_options *o) {
    return (scores){{&o->mismatch, o->gap_open, o->gap_open + 1, o->gap_extend, o->gap_extend + 1, o->clip, o->clip + 1,
                     &o->unpaired, &o->least_score}};
}

static void set_defaults(void *context) {
    settings *s = context;
    s->map = swathe_map_defaults();
    s->choices = CLI_NO_OUTPUT_CHOICES;
    const scores given = scores_of(&s->map);
    for (size_t i = 0; given.at[i]; i++) *given.at[i] = UNSET;
}

static void scale_scores(swathe_map_options *map) {
    swathe_map_options defaults = swathe_map_defaults();
    map->least_mate_score = map->least_score == UNSET ? defaults.least_mate_score * map->match : map->least_score;
    const scores given = scores_of(map), usual = scores_of(&defaults);
    for (size_t i = 0; given.at[i]; i++)
        if (*given.at[i] == UNSET) *given.at[i] = *usual.at[i] * map->match;
}

static swathe_status parse_insert(const char *text, swathe_map_options *map, swathe_error *err) {
    double values[4] = {0};
    const char *at = text;
    for (size_t i = 0; i < SW_COUNT_OF(values); i++) {
        char *end;
        values[i] = strtod(at, &end);
        if (end == at || !(values[i] >= 0 && values[i] < INT_MAX) || !values[0] || (*end && *end != ',')) break;
        at = end + 1;
        if (*end) continue;
        map->insert.mean = values[0];
        map->insert.deviation = values[1];
        map->insert.most = (int)(values[2] + 0.5);
        map->insert.least = (int)(values[3] + 0.5);
        return SWATHE_OK;
    }
    return sw_fail(err, SWATHE_ERR_ARGUMENT, "-I %s: expected MEAN[,SD[,MAX[,MIN]]], such as 400,80", text);
}

static swathe_status parse_shard(const char *text, swathe_map_job *job, swathe_error *err) {
    char *slash, *end = NULL;
    const long number = strtol(text, &slash, 10), count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || number < 1 || number > count || count > SWATHE_MOST_SHARDS)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "--shard %s: expected I/N, with I from 1 to N and N up to %d", text,
                       SWATHE_MOST_SHARDS);
    job->shard = (int)number;
    job->shard_count = (int)count;
    return SWATHE_OK;
}

/* The operands after the prefix are one or two files for each lane, with a "+" between lanes. */
static swathe_status list_lanes(settings *s, const cli_arguments *arguments, swathe_lane *lanes, swathe_error *err) {
    size_t count = 1;
    for (int i = 1; i < arguments->operand_count; i++) {
        const char *word = arguments->operands[i];
        swathe_lane *lane = lanes + count - 1;
        if (strcmp(word, "+") == 0) count++;
        else if (lane->mates)
            return sw_fail(err, SWATHE_ERR_ARGUMENT, "%s: a lane has at most two files; put a + between lanes", word);
        else *(lane->reads ? &lane->mates : &lane->reads) = word;
    }
    const size_t groups = s->read_groups.count;
    if (groups > 1 && groups != count)
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "-R is given %zu times, for %zu lanes", groups, count);
    for (size_t i = 0; groups && i < count; i++) lanes[i].read_group = s->read_groups.at[i % groups];
    s->job.lanes = lanes;
    s->job.lane_count = count;
    return SWATHE_OK;
}

static void summarise(const swathe_map_summary *summary, double seconds) {
    if (!summary->reads) return;
    const double percent = 100 / (double)summary->reads;
    char pairs[64] = "";
    if (summary->paired)
        snprintf(pairs, sizeof pairs, ", %.2f%% properly paired",
                 100 * (double)summary->proper / (double)summary->paired);
    cli_say(CLI_INFO, "%" PRIu64 " reads in %.2f s: %.2f%% mapped, %.2f%% with MAPQ 20 or more%s, %.2f%% split",
            summary->reads, seconds, percent * (double)summary->mapped, percent * (double)summary->confident, pairs,
            percent * (double)summary->split);
}

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    scale_scores(&s->map);
    cli_apply_output_choices(s->choices, &s->job.output);
    s->job.header_lines = s->header_lines.at;
    s->job.header_line_count = s->header_lines.count;
    s->job.circular = s->circular.at;
    s->job.circular_count = s->circular.count;
    s->job.command_line = arguments->command_line;
    s->job.profile = *cli_verbosity() >= PROFILE_LEVEL;
    s->job.observer = s->index.observer = cli_observer();
    s->index.threads = s->job.threads;
    swathe_index *index = NULL;
    swathe_map_summary summary;
    swathe_lane *lanes = calloc((size_t)arguments->operand_count, sizeof *lanes);
    swathe_status status = lanes ? list_lanes(s, arguments, lanes, err) : sw_fail_memory(err);
    if (status == SWATHE_OK && s->insert) status = parse_insert(s->insert, &s->map, err);
    if (status == SWATHE_OK && s->shard) status = parse_shard(s->shard, &s->job, err);
    if (status == SWATHE_OK) status = swathe_map_check(&s->map, &s->job, err);
    if (status == SWATHE_OK) status = swathe_index_open_or_build(arguments->operands[0], &s->index, &index, err);
    const double began = sw_seconds();
    if (status == SWATHE_OK) status = swathe_map_files(index, &s->map, &s->job, &summary, err);
    if (status == SWATHE_OK) summarise(&summary, sw_seconds() - began);
    swathe_index_close(index);
    free(lanes);
    return status;
}

const cli_command cli_map = {
    .name = "map",
    .alias = "mem",
    .summary = "Map reads to a reference, as bwa mem does",
    .operands = "PREFIX READS [MATES] [+ READS [MATES]]...",
    .example = "swathe map -R '@RG\\tID:a\\tSM:s' --sort -o out.bam ref.fa r1.fq.gz r2.fq.gz",
    .least_operands = 2,
    .most_operands = INT_MAX,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

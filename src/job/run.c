/* Sets a job up, from its mappers to its header, and runs its lanes. */
#include "base/error.h"
#include "index/index.h"
#include "io/file.h"
#include "job/contigs.h"
#include "job/header.h"
#include "job/notices.h"
#include "job/shard/identity.h"
#include "job/shard/label.h"
#include "map/state.h"

#include <stdlib.h>

enum { READ_BITS_PER_RANGE = 36 };

static swathe_status make_mappers(sw_job *j, const swathe_index *index, const swathe_map_options *options,
                                  swathe_error *err) {
    j->mappers = calloc((size_t)j->threads, sizeof(swathe_mapper *));
    swathe_status status = j->mappers ? swathe_mapper_new(index, options, j->mappers, err) : sw_fail_memory(err);
    for (int i = 1; i < j->threads && status == SWATHE_OK; i++)
        status = swathe_mapper_copy(j->mappers[0], j->mappers + i, err);
    return status;
}

/* Sets the style, and finds a contig that the output cannot hold. */
static swathe_status survey_contigs(sw_job *j, const swathe_index *index, swathe_error *err) {
    const sw_setup *setup = &j->mappers[0]->setup;
    j->style = (sw_record_style){j->job, setup->reference, setup->read_kernels,
                                 .all_alignments = setup->options.all_alignments};
    const char *too_long = NULL;
    for (uint64_t i = 0; i < setup->reference->contig_count; i++) {
        const swathe_contig contig = swathe_index_contig(index, i);
        j->style.longest_contig_name = SW_MAX(j->style.longest_contig_name, strlen(contig.name));
        if (contig.length > INT32_MAX) too_long = contig.name;
    }
    if (!too_long) return SWATHE_OK;
    const swathe_output *output = &j->job->output;
    const swathe_output_format format = sw_format_of(output);
    if (format == SWATHE_OUTPUT_BAM || format == SWATHE_OUTPUT_CRAM || output->sort || output->mark_duplicates ||
        j->job->shard_count)
        return sw_fail(err, SWATHE_ERR_LIMIT,
                       "contig %s is longer than the 2^31 - 1 bases that BAM, CRAM, shards, sorting and marking allow; "
                       "write plain SAM",
                       too_long);
    if (format == SWATHE_OUTPUT_SAM)
        sw_notify(&j->job->observer, SWATHE_NOTICE_WARNING,
                  "contig %s is longer than 2^31 - 1 bases; few tools will read this SAM", too_long);
    return SWATHE_OK;
}

static swathe_status gather_lane_lines(const sw_input *input, sw_text *given, swathe_error *err) {
    if (!input->records) return SWATHE_OK;
    return sw_gather_input_lines(sw_alignment_reader_header(input->records), sw_source_name(input->sources[0]),
                                 !input->has_read_group, given, err);
}

/* The first lane is open. The others are opened for a moment, unless they are pipes. */
static swathe_status gather_lines(const sw_job *j, const char *fasta, sw_text *given, swathe_error *err) {
    swathe_status status = sw_gather_given_lines(j->job, true, given, err);
    if (status == SWATHE_OK) status = gather_lane_lines(&j->input, given, err);
    for (size_t i = 1; i < j->job->lane_count && status == SWATHE_OK; i++) {
        const swathe_lane *lane = j->job->lanes + i;
        if ((lane->mates && !j->job->interleaved) || !sw_is_regular_file(lane->reads, NULL)) continue;
        sw_input input;
        status = sw_input_open(&input, j->job, i, (sw_input_plan){.fasta = fasta}, err);
        if (status == SWATHE_OK) status = gather_lane_lines(&input, given, err);
        sw_input_close(&input);
    }
    return status;
}

static swathe_status become_shard(sw_job *j, const swathe_index *index, const swathe_map_options *options,
                                  sw_text *header, swathe_error *err) {
    const swathe_map_job *job = j->job;
    swathe_status status = sw_find_ranges(job, &j->ranges, err);
    if (j->ranges) j->next_read = (uint64_t)job->shard << READ_BITS_PER_RANGE;
    sw_shard_label label = {.number = job->shard,
                            .count = job->shard_count,
                            .striped = !j->ranges,
                            .sorted = job->output.sort,
                            .end_tagged = sw_format_of(&job->output) == SWATHE_OUTPUT_SAM,
                            .index = sw_identify_index(index),
                            .options = sw_identify_options(options, job, header->at)};
    if (status == SWATHE_OK) status = sw_identify_input(job, j->head.reads.at, j->head.count, &label.input, err);
    return status != SWATHE_OK || sw_label_add(header, &label) ? status : sw_fail_memory(err);
}

static swathe_status open_sink(sw_job *j, const swathe_index *index, const swathe_map_options *options, sw_text *header,
                               swathe_error *err) {
    const swathe_map_job *job = j->job;
    sw_text given = {0};
    swathe_status status = gather_lines(j, index->fasta, &given, err);
    if (status == SWATHE_OK)
        status = sw_compose_header(index, options->contig_flags, given.at, job->output.sort, header, err);
    free(given.at);
    if (status == SWATHE_OK && !sw_header_add_program(header, job->command_line)) status = sw_fail_memory(err);
    if (status == SWATHE_OK && job->shard_count) status = become_shard(j, index, options, header, err);
    const sw_sink_plan plan = {&job->output,
                               header->at,
                               index->fasta,
                               job->lanes->reads,
                               j->threads,
                               index->bytes,
                               .is_shard = job->shard_count,
                               .profile = job->profile,
                               .observer = &job->observer};
    return status == SWATHE_OK ? sw_sink_open(&plan, &j->sink, err) : status;
}

static swathe_status run(sw_job *j, const swathe_index *index, const swathe_map_options *options, swathe_error *err) {
    sw_text header = {0};
    swathe_status status = make_mappers(j, index, options, err);
    if (status == SWATHE_OK) status = survey_contigs(j, index, err);
    for (size_t lane = 0; lane < j->job->lane_count && status == SWATHE_OK; lane++) {
        status = sw_lane_open(j, lane, index->fasta, err);
        if (status == SWATHE_OK && !lane) status = open_sink(j, index, options, &header, err);
        if (status == SWATHE_OK) status = sw_lane_run(j, err);
    }
    status = sw_sink_close(j->sink, status, err);
    free(header.at);
    return status;
}

swathe_status swathe_map_files(const swathe_index *index, const swathe_map_options *options, const swathe_map_job *job,
                               swathe_map_summary *summary, swathe_error *err) {
    sw_job j = {.job = job, .threads = sw_thread_count(job->threads)};
    swathe_map_options chosen = options ? *options : swathe_map_defaults();
    uint8_t *flags = NULL;
    swathe_status status = swathe_map_check(options, job, err);
    if (status == SWATHE_OK) status = sw_sink_check_input(&job->output, index->path, err);
    if (status == SWATHE_OK) status = sw_sink_check_input(&job->output, index->fasta, err);
    if (status == SWATHE_OK) status = sw_declare_contigs(index, job, chosen.contig_flags, &flags, err);
    chosen.contig_flags = flags;
    if (status == SWATHE_OK) status = run(&j, index, &chosen, err);
    if (status == SWATHE_OK) sw_tell_outcome(&j);
    if (summary) *summary = j.summary;
    for (int i = 0; j.mappers && i < j.threads; i++) swathe_mapper_free(j.mappers[i]);
    free(j.mappers);
    free(j.ranges);
    free(flags);
    sw_input_block_free(&j.head);
    sw_input_close(&j.input);
    return status;
}

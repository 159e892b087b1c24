#include "base/machine.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output_options.h"

#include <swathe/merge.h>

#include <inttypes.h>
#include <limits.h>

typedef struct {
    swathe_merge_job job;
    cli_output_choices choices;
} settings;

static const cli_option OPTIONS[] = {
    CLI_THREADS(FIELD(job.threads)),
    CLI_OUTPUT_OPTIONS("sam|bam|cram"),
    {0, "reference", "FILE", CLI_TEXT, FIELD(job.reference),
     .help = "the FASTA file, without which CRAM stores every base"},
};

static void set_defaults(void *context) { *(settings *)context = (settings){.choices = CLI_NO_OUTPUT_CHOICES}; }

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    cli_apply_output_choices(s->choices, &s->job.output);
    s->job.shards = (const char *const *)arguments->operands;
    s->job.shard_count = (size_t)arguments->operand_count;
    s->job.command_line = arguments->command_line;
    s->job.observer = cli_observer();
    uint64_t reads;
    const double began = sw_seconds();
    swathe_status status = swathe_merge(&s->job, &reads, err);
    if (status == SWATHE_OK)
        cli_say(CLI_INFO, "%" PRIu64 " reads from %zu shards in %.2f s", reads, s->job.shard_count,
                sw_seconds() - began);
    return status;
}

const cli_command cli_merge = {
    .name = "merge",
    .summary = "Join the shards of swathe map --shard into the output of one run",
    .operands = "SHARD...",
    .example = "for i in 1 2; do swathe map --shard $i/2 -o part$i.bam ref.fa r1.fq.gz r2.fq.gz; done && swathe merge "
               "--sort -o sample.bam part?.bam",
    .least_operands = 1,
    .most_operands = INT_MAX,
    CLI_TAKES(OPTIONS),
    .set_defaults = set_defaults,
    .run = run,
};

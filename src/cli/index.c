#include "base/error.h"
#include "base/machine.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <swathe/index.h>

#include <inttypes.h>

typedef struct {
    swathe_index_options index;
    const char *prefix;
    bool check;
} settings;

static const cli_option OPTIONS[] = {
    CLI_THREADS(FIELD(index.threads)),
    {'p', "prefix", "PREFIX", CLI_TEXT, FIELD(prefix), .help = "write PREFIX.swathe (default: REF.fa.swathe)"},
    {0, "memory", "SIZE", CLI_SIZE, FIELD(index.memory),
     .help = "use at most this much, such as 12G (default: by the genome's size)"},
    {0, "sample", "N", CLI_INTEGER, FIELD(index.sample), 1, 64,
     "keep 1 in N suffixes: more is smaller and slower (default: 1 to 8)"},
    {0, "check", NULL, CLI_FLAG, FIELD(check),
     .help = "verify the index of REF.fa, or of a prefix, and show what it holds"},
    {'a', .value = "STR", CLI_IGNORED},
    {'b', .value = "N", CLI_IGNORED},
    {'6', .kind = CLI_IGNORED},
};

static swathe_status check(const char *prefix, settings *s, swathe_error *err) {
    swathe_index *index;
    s->index.mmap = true; /* it is only read once */
    swathe_status status = swathe_index_open(prefix, &s->index, &index, err);
    if (status != SWATHE_OK) return status;
    swathe_index_info info = swathe_index_describe(index);
    printf("#field\tvalue\nstatus\tok\nformat\t%u\nbytes\t%" PRIu64 "\ncontigs\t%" PRIu64 "\nbases\t%" PRIu64
           "\nindexed_bases\t%" PRIu64 "\nsample\t%u\nk\t%u\nfasta\t%s\n",
           info.format_version, info.bytes, info.contigs, info.bases, info.indexed_bases, info.sample, info.k,
           info.fasta ? "unchanged" : "absent");
    swathe_index_close(index);
    return SWATHE_OK;
}

static swathe_status run(void *context, const cli_arguments *arguments, swathe_error *err) {
    settings *s = context;
    const char *fasta = arguments->operands[0], *prefix = s->prefix ? s->prefix : fasta;
    s->index.observer = cli_observer();
    if (s->check) return check(prefix, s, err);
    double began = sw_seconds();
    swathe_status status = swathe_index_create(fasta, s->prefix, &s->index, err);
    if (status == SWATHE_OK) cli_say(CLI_INFO, "wrote %s.swathe in %.1f s", prefix, sw_seconds() - began);
    return status;
}

const cli_command cli_index = {
    .name = "index",
    .summary = "Index a reference genome for mapping",
    .operands = "REF.fa",
    .example = "swathe index -t 8 ref.fa",
    .least_operands = 1,
    .most_operands = 1,
    CLI_TAKES(OPTIONS),
    .run = run,
};

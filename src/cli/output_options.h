/* The options that `map` and `merge` share: where alignments go, and what is done to them on the way. */
#ifndef SW_CLI_OUTPUT_OPTIONS_H
#define SW_CLI_OUTPUT_OPTIONS_H

#include "cli/command.h"

#include <swathe/output.h>

/* As the user gave them; -1 for not at all. */
typedef struct {
    int format, level;
} cli_output_choices;

#define CLI_NO_OUTPUT_CHOICES ((cli_output_choices){-1, -1})

static inline void cli_apply_output_choices(cli_output_choices choices, swathe_output *output) {
    output->format = (swathe_output_format)(SWATHE_OUTPUT_SAM + choices.format);
    output->level = choices.level < 0 ? 0 : choices.level ? choices.level : SWATHE_UNCOMPRESSED;
}

/* Rows for a table whose FIELD knows `job.output` and `choices`. */
// clang-format off
#define CLI_OUTPUT_OPTIONS(formats)                                                                                    \
    {'o', "output", "FILE", CLI_TEXT, FIELD(job.output.path),                                                          \
     .help = "in the format that its ending names (default: SAM on standard output)"},                                 \
    {0, "format", formats, CLI_CHOICE, FIELD(choices.format), .help = "the format, whatever the output's name"},       \
    {0, "level", "N", CLI_INTEGER, FIELD(choices.level), 0, 9, "compression of BAM and CRAM, 0 to 9 (1; shards 0)"},       \
    {0, "sort", NULL, CLI_FLAG, FIELD(job.output.sort), .help = "sort by coordinate, and index BAM and CRAM"},         \
    {0, "mark-duplicates", NULL, CLI_FLAG, FIELD(job.output.mark_duplicates),                                          \
     .help = "flag duplicates within each library, as samtools markdup does"},                                         \
    {0, "metrics", "FILE", CLI_TEXT, FIELD(job.output.metrics),                                                        \
     .help = "the table of duplicates (default: OUTPUT.duplicates.tsv)"},                                              \
    {0, "memory", "SIZE", CLI_SIZE, FIELD(job.output.memory),                                                          \
     .help = "for sorting and marking, such as 4G (default: 128M a thread)"},                                          \
    {0, "tmp", "DIR", CLI_TEXT, FIELD(job.output.scratch),                                                             \
     .help = "for what does not fit in that (default: $TMPDIR, or /tmp)"},                                             \
    {0, "report", "FILE", CLI_TEXT, FIELD(job.output.report),                                                          \
     .help = "statistics, as a page (NAME.html) or for MultiQC (NAME_mqc.json)"}
// clang-format on

#endif

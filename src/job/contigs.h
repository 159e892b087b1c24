/* Which contigs are ALT or circular, from the .alt file and the job. */
#ifndef SW_JOB_CONTIGS_H
#define SW_JOB_CONTIGS_H

#include <swathe/map_files.h>

/* Sets *flags, which the caller frees, to `given` and what the job adds; to NULL if no contig has any. */
swathe_status sw_declare_contigs(const swathe_index *index, const swathe_map_job *job, const uint8_t *given,
                                 uint8_t **flags, swathe_error *err);

/* Flags the contigs that the first column of an .alt file names. */
swathe_status sw_read_alt_file(const swathe_index *index, const char *path, const swathe_observer *observer,
                               uint8_t *flags, swathe_error *err);

#endif

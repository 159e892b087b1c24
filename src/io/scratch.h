/* Files for what does not fit in memory. They have no name, so they vanish however the process ends. */
#ifndef SW_IO_SCRATCH_H
#define SW_IO_SCRATCH_H

/* `chosen`, or if that is NULL, $TMPDIR or /tmp. */
const char *sw_scratch_folder(const char *chosen);

/* A descriptor for the caller to close, or -1 with errno set. */
int sw_scratch_open(const char *folder);

#endif

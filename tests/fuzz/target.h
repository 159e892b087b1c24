/* What the libFuzzer targets share. scripts/fuzz builds and runs them. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <swathe/index.h>

#include <htslib/hts_log.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The path of a file in memory that holds the bytes until the next call. */
static inline const char *as_file(const void *bytes, size_t size) {
    static int file = -1;
    static char path[32];
    if (file < 0) {
        hts_set_log_level(HTS_LOG_OFF);
        file = memfd_create("fuzz", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != (ssize_t)size) abort();
    return path;
}

/* Any input may be refused, but only with one line that says why. */
static inline bool succeeded(swathe_status status, const swathe_error *err) {
    if (status != SWATHE_OK && (!err->message[0] || strchr(err->message, '\n'))) abort();
    return status == SWATHE_OK;
}

static inline const swathe_index *small_index(void) {
    static const char FASTA[] =
        ">a\nACGTTGCAAGGCTTAACCGGATATCGCGTAGCTAGGATCCATGCAT\n>b_alt\nTTGACCATGNNCAGTCAGGCTAAC\n";
    static swathe_index *index;
    if (!index &&
        swathe_index_build(as_file(FASTA, strlen(FASTA)), &(swathe_index_options){.threads = 1}, &index, NULL))
        abort();
    return index;
}

#endif

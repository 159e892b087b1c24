/* What the unit tests share: cmocka, temporary files and random sequence. */
#ifndef TESTS_SUPPORT_FIXTURES_H
#define TESTS_SUPPORT_FIXTURES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"

#include <swathe/index.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define assert_ok(call, err)                                                                                           \
    do {                                                                                                               \
        if ((call) != SWATHE_OK) fail_msg("%s", (err).message);                                                        \
    } while (0)

/* A file in memory, which lasts until its descriptor is closed. */
typedef struct {
    int descriptor;
    char path[32];
} memory_file;

static inline memory_file memory_file_of(const void *bytes, size_t size) {
    memory_file file = {.descriptor = memfd_create("test", 0)};
    assert_int_equal(write(file.descriptor, bytes, size), size);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

static inline void draw_letters(sw_random *random, const char *alphabet, char *letters, size_t count) {
    uint32_t size = (uint32_t)strlen(alphabet);
    for (size_t i = 0; i < count; i++) letters[i] = alphabet[sw_random_below(random, size)];
}

static inline char complement_of(char letter) {
    return letter == 'A' ? 'T' : letter == 'C' ? 'G' : letter == 'G' ? 'C' : letter == 'T' ? 'A' : 'N';
}

static inline swathe_index *index_of_fasta(const char *fasta, const swathe_index_options *options) {
    memory_file file = memory_file_of(fasta, strlen(fasta));
    swathe_index *index;
    swathe_error err;
    assert_ok(swathe_index_build(file.path, options, &index, &err), err);
    close(file.descriptor);
    return index;
}

#endif

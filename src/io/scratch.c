#include "io/scratch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *sw_scratch_folder(const char *chosen) {
    const char *folder = chosen ? chosen : getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int sw_scratch_open(const char *folder) {
    char *path;
    if (asprintf(&path, "%s/swathe-XXXXXX", folder) < 0) return -1;
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0 && unlink(path) != 0) {
        close(descriptor);
        descriptor = -1;
    }
    free(path);
    return descriptor;
}

/* The files of motifs: MEME's, JASPAR's and PROSITE's. */
#include "fuzz/target.h"

#include <swathe/motif.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    swathe_motifs *motifs;
    swathe_error err = {""};
    if (succeeded(swathe_motifs_read(as_file(bytes, size), &motifs, &err), &err)) {
        if (!motifs->at[0].pattern && swathe_motifs_write(motifs, "/dev/null", &err) != SWATHE_OK) abort();
        swathe_motifs_free(motifs);
    }
    return 0;
}

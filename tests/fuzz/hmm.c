/* The files of HMMs: profiles, which are then searched and aligned with; general models; and priors. */
#include "fuzz/target.h"
#include "hmm/mixture.h"

#include <swathe/markov.h>

static void use_profile(const swathe_hmm *model, const char *path) {
    static const char FASTA[] = ">a\nACGTTGCANGGCTTAACC\n>b\nA\n";
    static char database[32];
    if (!*database) {
        const int file = memfd_create("database", 0);
        if (write(file, FASTA, strlen(FASTA)) < 0) abort();
        snprintf(database, sizeof database, "/proc/self/fd/%d", file);
    }
    swathe_error err = {""};
    swathe_hmm_search_options search = swathe_hmm_search_defaults();
    search.exhaustive = true, search.threads = 1, search.format = SWATHE_HMM_TEXT, search.output = "/dev/null";
    succeeded(swathe_hmm_search_files(path, database, &search, &err), &err);
    for (int global = 0; global < 2; global++)
        succeeded(swathe_hmm_align_files(path, database, &(swathe_hmm_align_options){global, .threads = 1}, "/dev/null",
                                         SWATHE_ALIGNMENT_FASTA, &err),
                  &err);
    succeeded(swathe_hmm_compare(model, model, &(swathe_hmm_comparison){0}, &err), &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = as_file(bytes, size);
    swathe_error err = {""};
    swathe_hmm_reader *reader;
    swathe_hmm *profile = NULL;
    if (succeeded(swathe_hmm_open(path, &reader, &err), &err) &&
        succeeded(swathe_hmm_next(reader, &profile, &err), &err))
        use_profile(profile, path);
    swathe_hmm_free(profile), swathe_hmm_close(reader);
    swathe_markov *model;
    if (succeeded(swathe_markov_read(path, &model, &err), &err))
        succeeded(swathe_markov_decode(model, "ACGNT", 5, SWATHE_MARKOV_ALL_PATHS, &(double){0}, NULL, &err), &err);
    swathe_markov_free(model);
    static sw_mixture mixture;
    succeeded(sw_mixture_read(path, &mixture, &err), &err);
    return 0;
}

/* The files of HMMs: profiles, which are then searched and aligned with; general models, which decode and are trained;
 * and priors. */
#include "fuzz/target.h"
#include "hmm/mixture.h"

#include <swathe/markov.h>

static const char *sequences(void) {
    static const char FASTA[] = ">a\nACGTTGCANGGCTTAACC\n>b\nA\n";
    static char path[32];
    if (!*path) {
        const int file = memfd_create("sequences", 0);
        if (write(file, FASTA, strlen(FASTA)) < 0) abort();
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    return path;
}

static void use_general(const char *path) {
    swathe_error err = {""};
    swathe_markov_train_options train = swathe_markov_train_defaults();
    train.rounds = 2, train.threads = 1, train.output = "/dev/null";
    for (train.method = 0; train.method <= SWATHE_MARKOV_ALL_PATHS; train.method++) {
        const swathe_markov_decode_options decode = {train.method, .output = "/dev/null"};
        succeeded(swathe_markov_decode_files(path, sequences(), &decode, &err), &err);
        succeeded(swathe_markov_train_files(path, sequences(), &train, &err), &err);
    }
}

static void use_profile(const swathe_hmm *model, const char *path) {
    const char *database = sequences();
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
    if (succeeded(swathe_markov_read(path, &model, &err), &err)) use_general(path);
    swathe_markov_free(model);
    static sw_mixture mixture;
    succeeded(sw_mixture_read(path, &mixture, &err), &err);
    return 0;
}

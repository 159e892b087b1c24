#include "base/error.h"
#include "msa/family.h"

static swathe_status (*const METHODS[])(sw_family *) = {
    [SWATHE_MSA_CONSISTENCY] = sw_align_by_consistency,
    [SWATHE_MSA_PROGRESSIVE] = sw_align_progressively,
    [SWATHE_MSA_SEGMENTS] = sw_align_by_segments,
    [SWATHE_MSA_EXACT] = sw_align_exactly,
    [SWATHE_MSA_HMM] = sw_align_by_hmm,
};

swathe_status swathe_msa(const swathe_alignment *sequences, const swathe_msa_options *options, swathe_alignment **out,
                         swathe_error *err) {
    *out = NULL;
    if ((size_t)options->method >= SW_COUNT_OF(METHODS))
        return sw_fail(err, SWATHE_ERR_ARGUMENT, "unknown method of multiple alignment");
    sw_family family;
    swathe_status status = sw_family_init(&family, sequences, sequences->nucleotide, options, err);
    if (status == SWATHE_OK) status = METHODS[options->method](&family);
    if (status == SWATHE_OK) status = sw_family_rows(&family, out);
    sw_family_free(&family);
    return status;
}

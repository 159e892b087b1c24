#include "io/cram.h"

#include "base/error.h"

#include <ctype.h>
#include <htslib/faidx.h>
#include <htslib/hfile.h>
#include <htslib/kstring.h>
#include <stdlib.h>
#include <unistd.h>

enum { BASES_AT_ONCE = 1 << 22 };

htsFile *sw_cram_open(int descriptor, const char *mode, int *copy) {
    *copy = dup(descriptor);
    hFILE *stream = *copy < 0 ? NULL : hdopen(*copy, mode[0] == 'w' ? "w" : "r");
    htsFile *file = stream ? hts_hopen(stream, "-", mode) : NULL;
    if (!file && stream) hclose_abruptly(stream);
    else if (!file && *copy >= 0) close(*copy);
    return file;
}

static bool has_contig(const faidx_t *contigs, const sam_hdr_t *header, int i) {
    return faidx_seq_len(contigs, sam_hdr_tid2name(header, i)) == sam_hdr_tid2len(header, i);
}

bool sw_cram_give_reference(htsFile *file, sam_hdr_t *header, const char *fasta) {
    char *path = fasta ? realpath(fasta, NULL) : NULL; /* which no URL can pass for */
    faidx_t *contigs = path ? fai_load(path) : NULL;
    bool usable = contigs;
    for (int i = 0; usable && i < sam_hdr_nref(header); i++) usable = has_contig(contigs, header, i);
    usable = usable && hts_set_opt(file, CRAM_OPT_REFERENCE, path) == 0;
    fai_destroy(contigs);
    free(path);
    return usable;
}

static bool has_checksum(const faidx_t *contigs, const char *name, hts_pos_t length, const char *wanted) {
    hts_md5_context *md5 = hts_md5_init();
    if (!md5) return false;
    for (hts_pos_t at = 0, got = 1; at < length && got > 0; at += BASES_AT_ONCE) {
        char *letters = faidx_fetch_seq64(contigs, name, at, at + BASES_AT_ONCE - 1, &got);
        for (hts_pos_t i = 0; i < got; i++) letters[i] = (char)toupper((unsigned char)letters[i]);
        if (got > 0) hts_md5_update(md5, letters, (unsigned long)got);
        free(letters);
    }
    unsigned char digest[16];
    char digits[33];
    hts_md5_final(digest, md5);
    hts_md5_hex(digits, digest);
    hts_md5_destroy(md5);
    return strcasecmp(digits, wanted) == 0;
}

swathe_status sw_cram_check_reference(const char *header, const char *fasta, swathe_error *err) {
    char *path = realpath(fasta, NULL);
    if (!path) return sw_fail_errno(err, fasta);
    faidx_t *contigs = fai_load(path);
    sam_hdr_t *parsed = sam_hdr_parse(strlen(header), header);
    kstring_t md5 = KS_INITIALIZE;
    swathe_status status = parsed ? SWATHE_OK : sw_fail_memory(err);
    if (!contigs)
        status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: a reference must be plain or BGZF, with a .fai or room for one",
                         fasta);
    for (int i = 0; status == SWATHE_OK && i < sam_hdr_nref(parsed); i++) {
        const char *name = sam_hdr_tid2name(parsed, i);
        if (!has_contig(contigs, parsed, i) || (sam_hdr_find_tag_pos(parsed, "SQ", i, "M5", &md5) == 0 &&
                                                !has_checksum(contigs, name, sam_hdr_tid2len(parsed, i), md5.s)))
            status = sw_fail(err, SWATHE_ERR_FORMAT, "%s: contig %s is not the one that the reads were mapped to",
                             fasta, name);
    }
    ks_free(&md5);
    sam_hdr_destroy(parsed);
    fai_destroy(contigs);
    free(path);
    return status;
}

/* Opens CRAM with htslib, which would seek on the network any reference that it has not been given. */
#ifndef SW_IO_CRAM_H
#define SW_IO_CRAM_H

#include <htslib/sam.h>
#include <swathe/core.h>

/* Opens a copy of the descriptor, and sets *copy to that. NULL on failure. */
htsFile *sw_cram_open(int descriptor, const char *mode, int *copy);

/* Gives the file its reference, if htslib can read `fasta`, which may be NULL, and finds there every contig of the
 * header. Otherwise returns false, and nothing that needs a reference may be read or written. */
bool sw_cram_give_reference(htsFile *file, sam_hdr_t *header, const char *fasta);

/* Refuses a FASTA file whose contigs differ from the header's in name, length or M5. */
swathe_status sw_cram_check_reference(const char *header, const char *fasta, swathe_error *err);

#endif

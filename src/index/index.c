#include "index/index.h"

#include "base/machine.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SECTION_ALIGNMENT = 64 };

_Static_assert(sizeof(sw_index_header) == 120 && sizeof(sw_contig) == 56 && sizeof(sw_segment) == 24 &&
                   sizeof(sw_ambiguity) == 16 && sizeof(sw_signpost) == 8 && sizeof(sw_fm_line) == 64,
               "these are the file format");

static void *place(swathe_index *index, uint64_t bytes, uint64_t margin) {
    uint64_t offset = index->bytes + margin;
    index->bytes = (offset + bytes + margin + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT * SECTION_ALIGNMENT;
    return index->header ? (char *)index->header + offset : NULL;
}

void sw_index_lay_out(swathe_index *index, const sw_index_header *header, void *image) {
    sw_reference *reference = &index->reference;
    sw_fm *fm = &index->fm;
    *reference = (sw_reference){header->length, header->contig_count, header->segment_count, header->ambiguity_count,
                                .signpost_shift = header->signpost_shift};
    *fm = (sw_fm){2 * header->length + 1, header->sentinel_row, .k = header->k, .sample_shift = header->sample_shift};
    fm->first_rows.bits = fm->samples.bits = 64 - (unsigned)__builtin_clzll(fm->rows);
    uint64_t lines = fm->rows / SW_FM_LINE_ROWS + 1;

    index->header = image;
    index->bytes = 0;
    place(index, sizeof *header, 0);
    index->stored_path = place(index, header->path_bytes + 1, 0);
    reference->contigs = place(index, header->contig_count * sizeof(sw_contig), 0);
    reference->names = place(index, header->name_bytes, 0);
    reference->segments = place(index, (header->segment_count + 1) * sizeof(sw_segment), 0);
    reference->ambiguities = place(index, (header->ambiguity_count + 1) * sizeof(sw_ambiguity), 0);
    reference->signposts =
        place(index, sw_signpost_count(header->length, header->signpost_shift) * sizeof(sw_signpost), 0);
    reference->bases = place(index, sw_packed_bytes(header->length, 2), SW_REFERENCE_MARGIN);
    reference->phrase_ends = place(index, sw_packed_bytes(header->length, 1), SW_REFERENCE_MARGIN);
    fm->superblocks = place(index, ((lines >> SW_FM_SUPERBLOCK_SHIFT) + 1) * sizeof *fm->superblocks, 0);
    fm->lines = place(index, lines * sizeof(sw_fm_line), 0);
    fm->first_rows.words = place(index, sw_packed_bytes(((uint64_t)1 << 2 * fm->k) + 1, fm->first_rows.bits), 0);
    fm->samples.words = place(index, sw_packed_bytes((fm->rows >> fm->sample_shift) + 1, fm->samples.bits), 0);
}

unsigned sw_telling_length(uint64_t length) {
    unsigned bases = 10;
    while (((uint64_t)1 << 2 * bases) / 32 < length) bases++;
    return bases;
}

void swathe_index_close(swathe_index *index) {
    if (!index) return;
    if (index->mapped) munmap(index->header, index->bytes);
    else sw_pages_free(index->header, index->bytes);
    free(index->fasta);
    free(index->path);
    free(index);
}

swathe_index_info swathe_index_describe(const swathe_index *index) {
    const sw_reference *reference = &index->reference;
    swathe_index_info info = {.format_version = index->header->version,
                              .contigs = reference->contig_count,
                              .indexed_bases = reference->length,
                              .bytes = index->bytes,
                              .sample = 1U << index->fm.sample_shift,
                              .k = index->fm.k,
                              .fasta = index->fasta};
    for (uint64_t i = 0; i < reference->contig_count; i++) info.bases += reference->contigs[i].length;
    return info;
}

swathe_contig swathe_index_contig(const swathe_index *index, uint64_t number) {
    const sw_contig *contig = &index->reference.contigs[number];
    return (swathe_contig){index->reference.names + contig->name, contig->md5, contig->length};
}

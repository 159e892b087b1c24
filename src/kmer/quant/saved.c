/* The saved index: a header, then five arrays. docs/quant.md describes it. */
#include "kmer/quant/transcripts.h"

#include "io/output.h"
#include "kmer/graph/graph.h"

#include <xxhash.h>

enum { VERSION = 1, SECTIONS = 5, READ_BYTES = 1 << 24 };
const char SW_TRANSCRIPTS_MAGIC[8] = {'\x89', 'S', 'W', 'A', 'T', 'H', 'Q', '\n'};

typedef struct {
    char magic[8];
    uint32_t version, k;
    uint64_t counts[SECTIONS], checksum;
} header;

_Static_assert(sizeof(header) == 64 && sizeof(sw_kmer_range) == 8 && sizeof(sw_passage) == 20, "these are the format");

#define EACH_SECTION(X) X(names), X(lengths), X(bases), X(unitigs), X(passages)

typedef struct {
    const void *items;
    size_t count, item_size;
} section;

#define SECTION(array)                                                                                                 \
    { t->array.at, t->array.count, sizeof *t->array.at }

static header header_of(const swathe_transcripts *t) {
    const section sections[SECTIONS] = {EACH_SECTION(SECTION)};
    header h = {.version = VERSION, .k = t->k};
    memcpy(h.magic, SW_TRANSCRIPTS_MAGIC, sizeof h.magic);
    for (int i = 0; i < SECTIONS; i++) h.counts[i] = sections[i].count;
    h.checksum = XXH3_64bits(&h, offsetof(header, checksum));
    for (const section *s = sections; s < sections + SECTIONS; s++)
        h.checksum = XXH3_64bits_withSeed(s->items, s->count * s->item_size, h.checksum);
    return h;
}

swathe_status swathe_transcripts_save(const swathe_transcripts *t, const char *path, swathe_error *err) {
    const section sections[SECTIONS] = {EACH_SECTION(SECTION)};
    const header h = header_of(t);
    sw_output output;
    swathe_status status = sw_output_open(&output, path, err);
    if (status == SWATHE_OK) status = sw_output_write(&output, &h, sizeof h, err);
    for (const section *s = sections; s < sections + SECTIONS && status == SWATHE_OK; s++)
        status = sw_output_write(&output, s->items, s->count * s->item_size, err);
    return sw_output_close(&output, status, err);
}

static swathe_status read_exactly(sw_source *source, char *into, size_t size, swathe_error *reason) {
    for (size_t got; size; into += got, size -= got) {
        const swathe_status status = sw_source_read(source, into, size, &got, reason);
        if (status != SWATHE_OK) return status;
        if (!got) return sw_fail(reason, SWATHE_ERR_FORMAT, "the index is cut off");
    }
    return SWATHE_OK;
}

typedef struct {
    void *items; /* the address of the array's pointer */
    size_t *count, *capacity, item_size;
} destination;

#define DESTINATION(array)                                                                                             \
    { &t->array.at, &t->array.count, &t->array.capacity, sizeof *t->array.at }

/* The array grows as its bytes come, since a damaged header may promise any number. */
static swathe_status read_section(sw_source *source, destination to, uint64_t count, swathe_error *reason) {
    swathe_status status = SWATHE_OK;
    while (status == SWATHE_OK && *to.count < count) {
        const size_t more = SW_MIN(count - *to.count, SW_MAX(*to.count, READ_BYTES / to.item_size));
        if (!sw_array_grow(to.items, to.capacity, *to.count + more, to.item_size)) return sw_fail_memory(reason);
        char *items;
        memcpy(&items, to.items, sizeof items);
        status = read_exactly(source, items + *to.count * to.item_size, more * to.item_size, reason);
        *to.count += more;
    }
    return status;
}

static bool lies_within(const swathe_transcripts *t, sw_kmer_range range) {
    return range.count && range.first >= 4 * SW_DNA_MARGIN &&
           (uint64_t)range.first + range.count + t->k - 1 + 4 * SW_DNA_MARGIN <= sw_position_count(t);
}

static bool is_consistent(const swathe_transcripts *t) {
    size_t names = 0;
    for (size_t i = 0; i < t->names.count; i++) names += !t->names.at[i];
    bool holds = names && names == t->lengths.count && names <= SWATHE_MOST_TRANSCRIPTS &&
                 !t->names.at[t->names.count - 1] && t->bases.count && t->bases.count <= SW_MOST_GRAPH_BYTES &&
                 sw_check_k((int)t->k, NULL) == SWATHE_OK;
    for (size_t i = 0; holds && i < t->unitigs.count; i++) {
        const sw_kmer_range *unitig = t->unitigs.at + i;
        holds = lies_within(t, *unitig) && (!i || unitig->first > unitig[-1].first + unitig[-1].count);
    }
    for (size_t i = 0; holds && i < t->passages.count; i++) {
        const sw_passage *p = t->passages.at + i;
        holds = lies_within(t, p->kmers) && p->transcript < names && (!i || p->transcript >= p[-1].transcript);
    }
    return holds;
}

swathe_status sw_transcripts_load(swathe_transcripts *t, sw_source *source, swathe_error *reason) {
    const destination destinations[SECTIONS] = {EACH_SECTION(DESTINATION)};
    header h;
    swathe_status status = read_exactly(source, (char *)&h, sizeof h, reason);
    if (status != SWATHE_OK) return status;
    if (memcmp(h.magic, SW_TRANSCRIPTS_MAGIC, sizeof h.magic) != 0)
        return sw_fail(reason, SWATHE_ERR_FORMAT, "this is neither FASTA nor an index from swathe quant --save-index");
    if (h.version > VERSION)
        return sw_fail(reason, SWATHE_ERR_FORMAT, "the index has format %" PRIu32 ", newer than this swathe reads (%d)",
                       h.version, VERSION);
    t->k = h.k;
    for (int i = 0; i < SECTIONS && status == SWATHE_OK; i++)
        status = read_section(source, destinations[i], h.counts[i], reason);
    size_t surplus = 0;
    if (status == SWATHE_OK) status = sw_source_read(source, &(char){0}, 1, &surplus, reason);
    if (status != SWATHE_OK) return status;
    const header expected = header_of(t);
    if (!surplus && memcmp(&h, &expected, sizeof h) == 0 && is_consistent(t)) return SWATHE_OK;
    return sw_fail(reason, SWATHE_ERR_FORMAT, "the index is damaged");
}

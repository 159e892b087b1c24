#include "job/finish/duplicates.h"

#include "base/error.h"
#include "io/sort/sorter.h"
#include "job/finish/libraries.h"

#include <swathe/map.h>

#include <stdlib.h>

enum { LEAST_COUNTED_QUALITY = 15, LIBRARY_SHIFT = 52, KIND_SHIFT = 49, REPORT_EVERY = 1 << 20, NAME_ROOM = 256 };

/* A signature's key is, from the top: a place and strand; then the library, the kind, and the mate's place. A read
 * with no mapped mate so comes after any pair that has an end where it has, and to which it always loses. */
typedef enum {
    BARE_END, /* only says that a pair has an end here */
    OPPOSITE_STRANDS,
    SAME_STRAND, /* to SAME_STRAND + 3: these go by the outer ends of the pair, and by which read is at which */
    UNPAIRED = 6
} signature_kind;

typedef struct __attribute__((packed, may_alias)) {
    sw_sort_key record;
    uint32_t score;
    int32_t position;
    char name[]; /* empty if unpaired */
} signature;

struct sw_duplicates {
    sw_libraries libraries;
    SW_ARRAY(uint64_t) origins; /* of the contigs on one line of places, with room for clips between them */
    sw_sorter *signatures, *losers;
    const sw_sort_entry *next_loser;
    uint64_t count;
};

swathe_status sw_duplicates_new(const char *header, uint64_t memory, int workers, const char *folder,
                                sw_duplicates **out, swathe_error *err) {
    sw_duplicates *d = *out = calloc(1, sizeof *d);
    if (!d) return sw_fail_memory(err);
    uint64_t place = 0;
    SW_FOR_EACH_LINE(line, header, "@SQ") {
        const sw_span length = sw_header_field(line, "LN");
        if (!sw_push(&d->origins, place + SWATHE_LONGEST_READ)) return sw_fail_memory(err);
        place += (length.at ? strtoull(length.at, NULL, 10) : 0) + 2 * SWATHE_LONGEST_READ;
    }
    swathe_status status = sw_libraries_read(&d->libraries, header, err);
    if (status == SWATHE_OK) status = sw_sorter_new(memory / 8 * 7, workers, folder, &d->signatures, err);
    return status == SWATHE_OK ? sw_sorter_new(memory / 8, 1, folder, &d->losers, err) : status;
}

void sw_duplicates_free(sw_duplicates *d) {
    if (!d) return;
    sw_libraries_free(&d->libraries);
    sw_sorter_free(d->signatures);
    sw_sorter_free(d->losers);
    free(d->origins.at);
    free(d);
}

uint32_t sw_duplicate_score(const sw_bam *record) {
    const uint8_t *qualities = sw_bam_qualities(record);
    uint32_t score = 0;
    for (size_t i = 0, length = record->length; i < length; i++)
        score += qualities[i] >= LEAST_COUNTED_QUALITY ? qualities[i] : 0;
    return score;
}

/* The first and last place of a read, were it not clipped. */
typedef struct {
    uint64_t first, last;
    bool reverse, begun;
} extent;

static inline extent extent_at(const sw_duplicates *d, int32_t contig, int32_t position, bool reverse) {
    const uint64_t place = d->origins.at[contig] + (uint64_t)position;
    return (extent){place, place - 1, reverse, false};
}

static inline void extend(extent *e, char operation, uint64_t length) {
    const bool is_clip = operation == 'S' || operation == 'H';
    if (is_clip && !e->begun) e->first -= length;
    else if (operation != 'I' && operation != 'P') e->last += length;
    e->begun |= !is_clip;
}

static inline uint64_t five_prime(extent e) { return e.reverse ? e.last : e.first; }

static extent own_extent(const sw_duplicates *d, const sw_bam *record) {
    extent e = extent_at(d, record->contig, record->position, record->flag & BAM_FREVERSE);
    for (size_t i = 0; i < record->cigar_length; i++) {
        const uint32_t operation = sw_bam_operation(record, i);
        extend(&e, swathe_cigar_letter(operation), swathe_cigar_length(operation));
    }
    return e;
}

static extent mate_extent(const sw_duplicates *d, const sw_bam *record) {
    extent e = extent_at(d, record->mate_contig, record->mate_position, record->flag & BAM_FMREVERSE);
    uint64_t length = 0;
    for (const char *c = sw_bam_text_tag(record, "MC"); c && *c; c++) {
        if (*c > '9') extend(&e, *c, length);
        length = *c > '9' ? 0 : length * 10 + (uint64_t)(*c - '0');
    }
    return e;
}

static inline sw_sort_key key_of(uint64_t place, bool reverse, uint64_t library, unsigned kind, uint64_t mate_place) {
    const uint64_t places = ((uint64_t)1 << KIND_SHIFT) - 1;
    return (sw_sort_key){(place & places) << 1 | reverse,
                         library << LIBRARY_SHIFT | (uint64_t)kind << KIND_SHIFT | (mate_place & places)};
}

swathe_status sw_duplicates_add(sw_duplicates *d, int worker, const sw_bam *record, sw_sort_key key, uint32_t score,
                                swathe_error *err) {
    if (record->flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY | BAM_FUNMAP | BAM_FQCFAIL)) return SWATHE_OK;
    const bool paired = (record->flag & (BAM_FPAIRED | BAM_FMUNMAP)) == BAM_FPAIRED;
    const uint64_t library = sw_library_of(&d->libraries, record);
    const extent own = own_extent(d, record), mate = paired ? mate_extent(d, record) : (extent){0};
    sw_sort_key place =
        key_of(five_prime(own), own.reverse, library, paired ? OPPOSITE_STRANDS : UNPAIRED, five_prime(mate));
    void *content;
    swathe_status status = SWATHE_OK;
    if (paired && own.reverse == mate.reverse) {
        status = sw_sorter_add(d->signatures, worker, key_of(five_prime(own), own.reverse, library, BARE_END, 0), 0,
                               &content, err);
        const bool left = five_prime(own) <= five_prime(mate), flipped = !(record->flag & BAM_FREAD1) != own.reverse;
        place = key_of(left ? own.first : own.last, false, library, SAME_STRAND + 2 * left + flipped,
                       left ? mate.last : mate.first);
    }
    const size_t name_length = paired ? record->name_size - 1U : 0;
    if (status == SWATHE_OK)
        status = sw_sorter_add(d->signatures, worker, place, sizeof(signature) + name_length + 1, &content, err);
    if (status != SWATHE_OK) return status;
    signature *added = content;
    *added = (signature){key, score, record->position};
    memcpy(added->name, record->name, name_length);
    added->name[name_length] = '\0';
    return SWATHE_OK;
}

/* Both reads of a pair must win or lose alike, so their own positions break no ties. */
static bool beats(const signature *a, const signature *b, bool paired) {
    if (a->score != b->score) return a->score > b->score;
    const int64_t order = paired ? strcmp(a->name, b->name) : (int64_t)a->position - b->position;
    return order ? order < 0 : a->record.minor < b->record.minor;
}

/* The signatures of one place, strand and library, so far. */
typedef struct {
    sw_sort_key key; /* of the last */
    bool has_pair;
    char best[sizeof(signature) + NAME_ROOM]; /* of those with that key */
} pile;

static swathe_status judge(sw_duplicates *d, pile *p, const sw_sort_entry *entry, swathe_error *err) {
    const uint64_t library = entry->key.minor >> LIBRARY_SHIFT, kind = entry->key.minor >> KIND_SHIFT & 7;
    const bool same_place = entry->key.major == p->key.major && library == p->key.minor >> LIBRARY_SHIFT;
    const bool has_rival = same_place && entry->key.minor == p->key.minor, paired = kind != UNPAIRED;
    p->has_pair = (same_place && p->has_pair) || kind <= OPPOSITE_STRANDS;
    p->key = entry->key;
    if (kind == BARE_END) return SWATHE_OK;
    const signature *own = (const signature *)entry->content, *best = (const signature *)p->best;
    const bool wins = (paired || !p->has_pair) && (!has_rival || beats(own, best, paired));
    swathe_status status = SWATHE_OK;
    d->libraries.list.at[library].reads[paired]++;
    if (!wins || has_rival) {
        d->libraries.list.at[library].duplicates[paired]++;
        d->count++;
        status = sw_sorter_add(d->losers, 0, wins ? best->record : own->record, 0, &(void *){NULL}, err);
    }
    if (wins) memcpy(p->best, own, entry->size);
    return status;
}

swathe_status sw_duplicates_decide(sw_duplicates *d, const swathe_observer *observer, swathe_error *err) {
    pile p = {.key = {UINT64_MAX, UINT64_MAX}};
    const sw_sort_entry *entry;
    swathe_status status = sw_sorter_finish(d->signatures, err);
    for (uint64_t done = 1; status == SWATHE_OK; done++) {
        status = sw_sorter_next(d->signatures, &entry, err);
        if (status != SWATHE_OK || !entry) break;
        status = judge(d, &p, entry, err);
        if (status == SWATHE_OK && done % REPORT_EVERY == 0)
            status = sw_report(observer, (swathe_progress){"finding duplicates", "reads", done, -1}, err);
    }
    sw_sorter_free(d->signatures);
    d->signatures = NULL;
    if (status == SWATHE_OK) status = sw_sorter_finish(d->losers, err);
    return status == SWATHE_OK ? sw_sorter_next(d->losers, &d->next_loser, err) : status;
}

swathe_status sw_duplicates_ask(sw_duplicates *d, sw_sort_key key, bool *is_duplicate, swathe_error *err) {
    *is_duplicate = d->next_loser && !sw_key_precedes(key, d->next_loser->key);
    return *is_duplicate ? sw_sorter_next(d->losers, &d->next_loser, err) : SWATHE_OK;
}

uint64_t sw_duplicates_count(const sw_duplicates *d) { return d->count; }

bool sw_duplicates_tabulate(const sw_duplicates *d, sw_text *table) {
    return sw_libraries_tabulate(&d->libraries, table);
}

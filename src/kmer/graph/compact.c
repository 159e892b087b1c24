#include "kmer/graph/compact.h"

#include "kmer/graph/join.h"
#include "simd/inline.h"

#include <swathe/graph.h>

#include <stdlib.h>

enum {
    BINS_AT_A_TIME = 2,
    FEWEST_BINS = 64,
    JOINING_BYTES = 24,
    LEAST_ROOM = 64,
    MOST_ROOM = 1 << 30,
    SLICES = 1 << 8,
    BATCH = 128
};
static const uint32_t MANY = UINT32_MAX;

/* The key is the lesser strand. A k-mer's strands are twice its entry's number, plus 1 for the other one. */
typedef struct {
    sw_kmer key;
    union {
        uint32_t arrivals[2]; /* for each strand of a junction: the k-mer's that ends with it, plus 1; or MANY */
        struct {
            uint32_t count;
            uint8_t foreign; /* SW_FOREIGN_START and _END */
            bool taken;
        };
    };
} entry;

/* Entries stand in the order of their coming. Only as much of the memory is used as the bin needs, to stay in cache. */
typedef struct {
    entry *entries;
    uint32_t *slots; /* SLOTS_PER_ENTRY * room of them: an entry's number plus 1 */
    uint32_t count, room, capacity;
    uint32_t settled; /* so many entries, at the start, have no slots */
} table;

enum { SLOTS_PER_ENTRY = 4, ENTRY_BYTES = sizeof(entry) + SLOTS_PER_ENTRY * sizeof(uint32_t) };

typedef struct {
    sw_graph_setup *setup;
    table kmers, junctions;
    uint32_t last_distinct;
    /* A bin whose rare k-mers would crowd the table is counted in slices of their hashes. */
    uint64_t ample_room;
    uint32_t slice_begin, slice_width;
    bool crowded;
    uint64_t spectrum[SWATHE_SPECTRUM_TOP + 1];
} compactor;

typedef struct {
    sw_bins *bins;
    uint32_t min_count;
    compactor *workers;
} compaction;

/* With `wide` false, the compiler drops all work on the upper halves. */
SPECIALISED sw_kmer fitted(sw_kmer kmer, bool wide) { return wide ? kmer : (uint64_t)kmer; }

SPECIALISED uint32_t *slot_for(const table *t, sw_kmer key, bool wide) {
    const uint64_t mask = (uint64_t)t->room * SLOTS_PER_ENTRY - 1;
    uint64_t at = sw_kmer_hash(fitted(key, wide)) & mask;
    while (t->slots[at] && fitted(t->entries[t->slots[at] - 1].key, wide) != fitted(key, wide)) at = (at + 1) & mask;
    return t->slots + at;
}

/* There must be room. */
SPECIALISED entry *entry_for(table *t, sw_kmer key, bool wide) {
    uint32_t *slot = slot_for(t, key, wide);
    if (*slot) return t->entries + *slot - 1;
    t->entries[t->count] = (entry){.key = fitted(key, wide)};
    *slot = ++t->count;
    return t->entries + t->count - 1;
}

static void free_table(table *t, sw_budget *budget) {
    sw_budget_give(budget, t->entries, (size_t)t->capacity * ENTRY_BYTES);
}

static bool resize(table *t, uint64_t wanted, sw_budget *budget) {
    if (wanted > MOST_ROOM) return false;
    uint32_t room = LEAST_ROOM;
    while (room < wanted) room *= 2;
    if (room > t->capacity) {
        entry *entries = sw_budget_take(budget, (size_t)room * ENTRY_BYTES);
        if (!entries) return false;
        if (t->count) memcpy(entries, t->entries, t->count * sizeof *entries);
        free_table(t, budget);
        t->entries = entries, t->capacity = room;
    }
    t->room = room;
    t->slots = memset(t->entries + room, 0, (size_t)room * SLOTS_PER_ENTRY * sizeof *t->slots);
    for (uint32_t i = t->settled; i < t->count; i++) *slot_for(t, t->entries[i].key, true) = i + 1;
    return true;
}

/* Lists the record's k-mers that are in the slice, and returns the end of the list. */
SPECIALISED entry *unpack(const compactor *c, const uint8_t *record, entry *to, unsigned k, bool wide) {
    const uint8_t trailer = record[sw_record_bytes(k) - 1];
    const unsigned count = trailer >> SW_RECORD_COUNT_SHIFT;
    const sw_kmer mask = fitted(sw_kmer_mask(k), wide);
    const uint64_t slots = (uint64_t)c->kmers.room * SLOTS_PER_ENTRY - 1;
    sw_kmer own = fitted(sw_kmer_at((sw_cursor){record, 0, false}, k), wide);
    sw_kmer other = fitted(sw_kmer_opposite(own, k), wide);
    for (unsigned i = 0, foreign = trailer & SW_FOREIGN_START; i < count; i++, foreign = 0) {
        const bool turned = other < own;
        const sw_kmer key = fitted(SW_MIN(own, other), wide);
        const uint64_t hash = sw_kmer_hash(key), base = sw_base_at(record, i + k);
        __builtin_prefetch(c->kmers.slots + (hash & slots));
        foreign |= i + 1 == count ? trailer & SW_FOREIGN_END : 0;
        to->key = key, to->foreign = (uint8_t)((foreign * 5 >> turned) & 3); /* the two bits change places */
        to += (uint32_t)(hash >> 32) % SLICES - c->slice_begin < c->slice_width;
        own = wide ? own >> 2 | (sw_kmer)base << 2 * (k - 1) : (uint64_t)own >> 2 | base << 2 * (k - 1);
        other = fitted(other << 2 | (3 - base), wide) & mask;
    }
    return to;
}

SPECIALISED bool count_kmers(compactor *c, const uint8_t *record, const uint8_t *end, bool wide) {
    const unsigned k = c->setup->k;
    entry batch[BATCH + (UINT8_MAX >> SW_RECORD_COUNT_SHIFT)];
    while (record < end && !c->crowded) {
        entry *last = batch;
        for (; record < end && last < batch + BATCH; record += sw_record_bytes(k))
            last = unpack(c, record, last, k, wide);
        const uint32_t most = c->kmers.count + (uint32_t)(last - batch), room = c->kmers.room;
        c->crowded = most > room && room >= c->ample_room && c->kmers.settled < room / 2 && c->slice_width > 1;
        if (c->crowded) break;
        if (most > room && !resize(&c->kmers, most, &c->setup->budget)) return false;
        table kmers = c->kmers; /* a copy stays in registers */
        for (const entry *seen = batch; seen < last; seen++) {
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): unpack fills every entry that it passes
            entry *e = entry_for(&kmers, seen->key, wide);
            e->foreign = seen->foreign;
            e->count += e->count < UINT32_MAX;
        }
        c->kmers.count = kmers.count;
    }
    return true;
}

static bool count_records(void *context, const uint8_t *records, size_t count) {
    compactor *c = context;
    const uint8_t *end = records + count * sw_record_bytes(c->setup->k);
    return c->setup->k < SW_WORD_BASES ? count_kmers(c, records, end, false) : count_kmers(c, records, end, true);
}

/* A k-mer that is in two bins is counted in the one that has its start. */
static bool is_at_home(const entry *kmer) { return !(kmer->foreign & SW_FOREIGN_START); }

static bool starts_abroad(const entry *kmers, uint32_t strand) { return kmers[strand / 2].foreign >> strand % 2 & 1; }

/* The slots are of no more use after this. */
static void drop_rare(compactor *c, uint32_t min_count) {
    uint32_t kept = c->kmers.settled;
    for (uint32_t i = kept; i < c->kmers.count; i++) {
        const entry kmer = c->kmers.entries[i];
        c->spectrum[SW_MIN(kmer.count, SWATHE_SPECTRUM_TOP)] += is_at_home(&kmer);
        c->kmers.entries[kept] = kmer;
        kept += kmer.count >= min_count;
    }
    c->last_distinct = c->kmers.count;
    c->kmers.count = c->kmers.settled = kept;
}

SPECIALISED bool list_arrivals(compactor *c, bool wide) {
    const unsigned k = c->setup->k;
    const sw_kmer mask = sw_kmer_mask(k - 1);
    const entry *kmers = c->kmers.entries;
    table junctions = c->junctions;
    for (uint32_t i = 0; i < c->kmers.count; i++) {
        if (junctions.count + 2 > junctions.room) {
            c->junctions = junctions;
            if (!resize(&c->junctions, junctions.count + 2, &c->setup->budget)) return false;
            junctions = c->junctions;
        }
        const sw_kmer strands[2] = {kmers[i].key, sw_kmer_opposite(kmers[i].key, k)};
        for (uint32_t turn = 0; turn < 2; turn++) {
            if (starts_abroad(kmers, 2 * i + !turn)) continue;
            const sw_kmer own = fitted(strands[turn], wide) >> 2, other = fitted(strands[!turn] & mask, wide);
            uint32_t *arrival = entry_for(&junctions, other < own ? other : own, wide)->arrivals + (other < own);
            *arrival = *arrival ? MANY : 2 * i + turn + 1;
        }
    }
    c->junctions = junctions;
    return true;
}

/* Sets each strand's successor, where a junction has one way in and one out. A palindrome has only ways in. */
static bool link_kmers(compactor *c, uint32_t *next) {
    c->junctions.count = 0;
    if (!resize(&c->junctions, c->kmers.count, &c->setup->budget) ||
        !(c->setup->k < SW_WORD_BASES ? list_arrivals(c, false) : list_arrivals(c, true)))
        return false;
    memset(next, UINT8_MAX, 2 * (size_t)c->kmers.count * sizeof *next);
    for (uint32_t i = 0; i < c->junctions.count; i++) {
        const uint32_t one = c->junctions.entries[i].arrivals[0] - 1, other = c->junctions.entries[i].arrivals[1] - 1;
        if (one < MANY - 1 && other < MANY - 1) next[one] = other ^ 1, next[other] = one ^ 1;
    }
    return true;
}

/* A cycle ends with its first k-mer again and is open at both ends, so that it will be joined to itself. */
static bool spell(compactor *c, const uint32_t *next, uint32_t first, sw_pieces *out) {
    const unsigned k = c->setup->k;
    entry *kmers = c->kmers.entries;
    const sw_kmer head = first % 2 ? sw_kmer_opposite(kmers[first / 2].key, k) : kmers[first / 2].key;
    uint32_t *path = c->junctions.slots, count = 0, strand = first;
    uint64_t total = 0;
    do {
        entry *kmer = kmers + strand / 2;
        kmer->taken = true;
        total += is_at_home(kmer) ? kmer->count : 0;
        path[count++] = strand;
    } while ((strand = next[strand]) != SW_NONE && strand != first);
    const bool is_cycle = strand == first;
    if (is_cycle) path[count++] = first;
    sw_piece *piece = sw_pieces_begin(out, count + k - 1);
    if (!piece) return false;
    piece->total_count = total;
    piece->open[0] = is_cycle || starts_abroad(kmers, first);
    piece->open[1] = is_cycle || starts_abroad(kmers, path[count - 1] ^ 1);
    sw_piece_put(out, piece, (uint64_t)head, SW_MIN(k, SW_WORD_BASES));
    if (k > SW_WORD_BASES) sw_piece_put(out, piece, (uint64_t)(head >> 64), k - SW_WORD_BASES);
    for (uint32_t at = 1; at < count; at += SW_WORD_BASES) {
        const uint32_t size = SW_MIN(count - at, SW_WORD_BASES);
        uint64_t word = 0;
        for (uint32_t i = 0; i < size; i++) {
            const uint8_t *key = (const uint8_t *)&kmers[path[at + i] / 2].key;
            const unsigned turned = -(path[at + i] % 2);
            word |= (uint64_t)((sw_base_at(key, (k - 1) & ~turned) ^ turned) & 3) << 2 * i;
        }
        sw_piece_put(out, piece, word, size);
    }
    return true;
}

static bool spell_all(compactor *c, sw_pieces *out) {
    uint32_t *next = c->kmers.slots;
    if (!link_kmers(c, next)) return false;
    const entry *kmers = c->kmers.entries;
    for (uint32_t strand = 0; strand < 2 * c->kmers.count; strand++)
        if (next[strand ^ 1] == SW_NONE && !kmers[strand / 2].taken && !spell(c, next, strand, out)) return false;
    for (uint32_t i = 0; i < c->kmers.count; i++)
        if (!kmers[i].taken && !spell(c, next, 2 * i, out)) return false;
    return true;
}

static swathe_status count_bin(const compaction *all, compactor *c, unsigned bin, uint64_t records, swathe_error *err) {
    const uint64_t expected = SW_MIN(SW_MIN(records * c->setup->k / 3, c->last_distinct), c->ample_room);
    c->kmers.settled = 0;
    for (c->slice_begin = 0, c->slice_width = SLICES; c->slice_begin < SLICES;) {
        c->kmers.count = c->kmers.settled, c->crowded = false;
        if (!resize(&c->kmers, SW_MAX(expected, c->kmers.count), &c->setup->budget))
            return sw_fail_budget(&c->setup->budget, err);
        const swathe_status status = sw_bin_read(all->bins, bin, count_records, c, err);
        if (status != SWATHE_OK) return status;
        if (c->crowded) c->slice_width /= 4;
        else drop_rare(c, all->min_count), c->slice_begin += c->slice_width;
    }
    return SWATHE_OK;
}

static swathe_status compact(void *context, size_t begin, size_t end, int worker, sw_pieces *out, swathe_error *err) {
    const compaction *all = context;
    compactor *c = all->workers + worker;
    for (unsigned bin = (unsigned)begin; bin < end; bin++) {
        const uint64_t records = sw_bin_size(all->bins, bin);
        if (!records) continue;
        const swathe_status status = count_bin(all, c, bin, records, err);
        if (status != SWATHE_OK) return status;
        if (!spell_all(c, out)) return sw_fail_budget(&c->setup->budget, err);
    }
    return SWATHE_OK;
}

/* How many more bins would leave room for joining, even if they cost twice what those so far did. */
static uint64_t bins_that_fit(const sw_budget *budget, const sw_pieces *pieces, uint64_t bytes_per_bin) {
    const uint64_t needed = budget->used + JOINING_BYTES * pieces->list.count + budget->limit / 6; /* for a large bin */
    return (budget->limit - SW_MIN(budget->limit, needed)) / (2 * bytes_per_bin + 1);
}

/* Only an end whose match is in a later bin stays open, so joining on the way keeps a quarter of the pieces at most. */
static swathe_status compact_all(sw_graph_setup *setup, compaction *all, sw_pieces *out, swathe_error *err) {
    sw_piece_maker maker = {"counting", "bins", 0, FEWEST_BINS, SW_BINS, BINS_AT_A_TIME, all, compact};
    for (uint64_t cost = 0;;) {
        const uint64_t before = sw_pieces_bytes(out) + JOINING_BYTES * out->list.count;
        swathe_status status = sw_pieces_make(setup, &maker, out, err);
        for (compactor *c = all->workers; c < all->workers + setup->threads; c++) {
            free_table(&c->kmers, &setup->budget);
            free_table(&c->junctions, &setup->budget);
            c->kmers = c->junctions = (table){0};
        }
        if (status != SWATHE_OK || maker.end == SW_BINS) return status;
        cost += sw_pieces_bytes(out) + JOINING_BYTES * out->list.count - before;
        if (bins_that_fit(&setup->budget, out, cost / maker.end) < FEWEST_BINS) status = sw_bins_spill(all->bins, err);
        if (status == SWATHE_OK && bins_that_fit(&setup->budget, out, cost / maker.end) < FEWEST_BINS)
            status = sw_join_open_ends(setup, out, false, err);
        if (status != SWATHE_OK) return status;
        const uint64_t more = SW_MAX(bins_that_fit(&setup->budget, out, cost / maker.end), FEWEST_BINS);
        maker.begin = maker.end, maker.end = SW_MIN(maker.end + more, SW_BINS);
    }
}

swathe_status sw_compact_bins(sw_graph_setup *setup, sw_bins *bins, uint32_t min_count, sw_pieces *out,
                              uint64_t *spectrum, swathe_error *err) {
    compaction all = {bins, min_count, calloc((size_t)setup->threads, sizeof(compactor))};
    if (!all.workers) return sw_fail_memory(err);
    const uint64_t ample_room =
        min_count > 1 ? setup->budget.limit / 16 / ENTRY_BYTES / (uint64_t)setup->threads : UINT64_MAX;
    for (int i = 0; i < setup->threads; i++) all.workers[i].setup = setup, all.workers[i].ample_room = ample_room;
    const swathe_status status = compact_all(setup, &all, out, err);
    for (compactor *c = all.workers; c < all.workers + setup->threads; c++)
        for (size_t count = 0; count <= SWATHE_SPECTRUM_TOP; count++) spectrum[count] += c->spectrum[count];
    free(all.workers);
    return status;
}

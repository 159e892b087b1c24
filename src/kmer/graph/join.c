#include "kmer/graph/join.h"

enum { STRANDS_AT_A_TIME = 1 << 14, WALKERS = 64 };

typedef struct {
    sw_graph_setup *setup;
    sw_pieces *pieces;
    const sw_heads *heads; /* until the strands are linked */
    unsigned overlap;
    bool is_complete;
    uint32_t *next; /* for each strand */
} joining;

/* Spells a path or cycle of `length` bases, and drops its parts. */
static bool spell(const joining *j, uint32_t first, uint64_t length, sw_pieces *out) {
    sw_piece *whole = sw_pieces_begin(out, length);
    if (!whole) return false;
    for (uint32_t strand = first, skipped = 0; strand != SW_NONE && (strand != first || !skipped);
         strand = j->next[strand], skipped = j->overlap) {
        sw_piece *part = j->pieces->list.at + strand / 2;
        sw_piece_copy(out, whole, sw_cursor_moved(sw_strand_start(j->pieces, strand), skipped), part->length - skipped);
        whole->total_count += part->total_count;
        if (!skipped) whole->open[0] = part->open[strand % 2];
        whole->open[1] = part->open[!(strand % 2)];
        __atomic_store_n(&part->dropped, true, __ATOMIC_RELAXED);
    }
    return true;
}

/* Each path is walked from both ends, many at once so as not to wait for memory, and spelled from the lesser. */
static swathe_status spell_paths(void *context, size_t begin, size_t end, int worker, sw_pieces *out,
                                 swathe_error *err) {
    (void)worker;
    const joining *j = context;
    const sw_piece *list = j->pieces->list.at;
    struct walker {
        uint32_t first, last;
        uint64_t length;
    } walkers[WALKERS];
    for (uint32_t strand = (uint32_t)begin, active = 0; strand < end || active;) {
        for (; strand < end && active < WALKERS; strand++)
            if (j->next[strand ^ 1] == SW_NONE && !__atomic_load_n(&list[strand / 2].dropped, __ATOMIC_RELAXED))
                walkers[active++] = (struct walker){strand, strand, j->overlap};
        for (uint32_t i = active; i--;) {
            struct walker *w = walkers + i;
            const uint32_t next = j->next[w->last];
            w->length += list[w->last / 2].length - j->overlap;
            __builtin_prefetch(j->pieces->bases.at + list[w->last / 2].offset);
            if (next != SW_NONE) {
                __builtin_prefetch(j->next + next);
                __builtin_prefetch(list + next / 2);
                w->last = next;
                continue;
            }
            const bool stays = w->first == w->last && w->first % 2 == 0;
            if (!stays &&
                sw_strand_rank(j->pieces, w->first, j->setup->k) <
                    sw_strand_rank(j->pieces, w->last ^ 1, j->setup->k) &&
                !spell(j, w->first, w->length, out))
                return sw_fail_memory(err);
            *w = walkers[--active];
        }
    }
    return SWATHE_OK;
}

/* Copies a cycle of `count` k-mers, from its least one on either strand. */
static bool rotate(const sw_pieces *cycle, uint32_t count, unsigned k, sw_pieces *out) {
    const uint8_t *bases = cycle->bases.at + cycle->list.at->offset;
    const sw_cursor starts[2] = {{bases, 0, false}, {bases, count + k - 1, true}};
    sw_kmer least = sw_kmer_mask(k);
    uint32_t best = 0, best_turn = 0;
    for (uint32_t turn = 0; turn < 2; turn++)
        for (uint32_t at = 0; at < count; at++) {
            const sw_kmer rank = sw_kmer_rank(sw_kmer_at(sw_cursor_moved(starts[turn], at), k), k);
            if (rank < least) least = rank, best = at, best_turn = turn;
        }
    sw_piece *piece = sw_pieces_begin(out, count + k - 1);
    if (!piece) return false;
    piece->total_count = cycle->list.at->total_count;
    sw_piece_copy(out, piece, sw_cursor_moved(starts[best_turn], best), count - best);
    sw_piece_copy(out, piece, starts[best_turn], best + k - 1);
    return true;
}

static swathe_status spell_cycles(void *context, size_t begin, size_t end, int worker, sw_pieces *out,
                                  swathe_error *err) {
    (void)worker;
    const joining *j = context;
    const sw_piece *list = j->pieces->list.at;
    for (uint32_t first = (uint32_t)begin; first < end; first += 2) {
        if (list[first / 2].dropped || j->next[first] == SW_NONE) continue;
        uint64_t count = 0;
        for (uint32_t strand = first; !count || strand != first; strand = j->next[strand])
            count += list[strand / 2].length - j->overlap;
        sw_pieces cycle = {0};
        const bool fits =
            spell(j, first, count + j->overlap, &cycle) && rotate(&cycle, (uint32_t)count, j->setup->k, out);
        sw_pieces_free(&cycle, NULL);
        if (!fits) return sw_fail_memory(err);
    }
    return SWATHE_OK;
}

/* An open end has one match at most. Once all have theirs, a number that is the only one that may be it is not checked.
 */
static void link_open_ends(void *context, uint32_t first, uint32_t count) {
    const joining *j = context;
    const sw_heads *heads = j->heads;
    sw_slot_search searches[SW_SLOTS_AT_A_TIME];
    for (uint32_t i = 0; i < count; i++)
        searches[i] = sw_slots_aim(&heads->slots, sw_strand_tail(j->pieces, first + i, j->overlap));
    for (uint32_t i = 0, strand = first; i < count; i++, strand++) {
        const bool is_open = j->pieces->list.at[strand / 2].open[!(strand % 2)];
        uint32_t match = is_open && j->is_complete ? sw_slots_next(&heads->slots, searches + i) : SW_NONE;
        for (uint32_t other; is_open && (other = sw_slots_next(&heads->slots, searches + i)) != SW_NONE;)
            if (sw_strand_head(j->pieces, other, j->overlap) == sw_strand_tail(j->pieces, strand, j->overlap))
                match = other;
        j->next[strand] = match;
    }
}

static void link_sole_neighbours(void *context, uint32_t first, uint32_t count) {
    const joining *j = context;
    const sw_heads *heads = j->heads;
    sw_prefetch_successors(j->pieces, heads, first, count);
    for (uint32_t strand = first; strand < first + count; strand++) {
        uint32_t ahead[4], behind[4];
        const bool is_sole = !j->pieces->list.at[strand / 2].dropped &&
                             sw_strand_successors(j->pieces, heads, strand, ahead) == 1 && *ahead != (strand ^ 1) &&
                             sw_strand_successors(j->pieces, heads, *ahead ^ 1, behind) == 1;
        j->next[strand] = is_sole ? *ahead : SW_NONE;
    }
}

static swathe_status join(sw_graph_setup *setup, sw_pieces *pieces, sw_heads *heads, bool is_complete,
                          swathe_error *err) {
    joining j = {setup, pieces, heads, heads->length, is_complete, NULL};
    const size_t strands = 2 * pieces->list.count;
    j.next = sw_budget_take(&setup->budget, strands * sizeof *j.next);
    if (!j.next) return sw_fail_budget(&setup->budget, err);
    swathe_status status = sw_for_strands(setup, pieces, "linking",
                                          j.overlap == setup->k ? link_open_ends : link_sole_neighbours, &j, err);
    sw_heads_free(heads, &setup->budget);
    sw_pieces joined = {0};
    const sw_piece_maker paths = {"joining", "ends", 0, strands, strands, STRANDS_AT_A_TIME, &j, spell_paths},
                         cycles = {"joining", "ends", 0, strands, strands, strands, &j, spell_cycles};
    if (status == SWATHE_OK) status = sw_pieces_make(setup, &paths, &joined, err);
    if (status == SWATHE_OK) status = sw_pieces_make(setup, &cycles, &joined, err);
    sw_budget_give(&setup->budget, j.next, strands * sizeof *j.next);
    if (status == SWATHE_OK) status = sw_pieces_renew(pieces, &joined, &setup->budget, err);
    sw_pieces_free(&joined, &setup->budget);
    return status;
}

swathe_status sw_join_open_ends(sw_graph_setup *setup, sw_pieces *pieces, bool is_complete, swathe_error *err) {
    sw_heads heads;
    swathe_status status = sw_heads_make(setup, pieces, setup->k, &heads, err);
    if (status == SWATHE_OK) status = join(setup, pieces, &heads, is_complete, err);
    sw_heads_free(&heads, &setup->budget);
    return status;
}

swathe_status sw_join_remaining(sw_graph_setup *setup, sw_pieces *unitigs, sw_heads *heads, swathe_error *err) {
    return join(setup, unitigs, heads, true, err);
}

#include "search/words.h"

#include <math.h>
#include <stdlib.h>

/* A protein table's tallies should fit the second-level cache. */
enum { PLACES_FOR_PROTEINS = 1 << 16, PLACES_FOR_DNA = 1 << 23 };
/* A profile is for remoter homologs, so its words get a bonus. */
enum { LIGHTEST = 12, HEAVIEST = 100, PROFILE_BONUS = 1 };

typedef struct {
    uint32_t word, entry;
} posting;

typedef SW_ARRAY(posting) postings;

static int best_in(const int8_t *row) {
    int best = INT8_MIN;
    for (int code = 0; code < SW_AMINO_ACIDS; code++) best = sw_most(best, row[code]);
    return best;
}

/* Whether the letter lies between two stops that are too close for a gene, as much of a wrong frame does. */
static bool is_between_close_stops(const sw_named *frame, int32_t at) {
    enum { SHORTEST_OPEN_FRAME = 30 };
    const int32_t begin = sw_most(0, at - SHORTEST_OPEN_FRAME);
    const char *before = memrchr(frame->letters + begin, '*', (size_t)(at - begin));
    if (!before) return false;
    const int32_t end = sw_least(frame->encoded.length, (int32_t)(before - frame->letters) + SHORTEST_OPEN_FRAME + 1);
    return memchr(frame->letters + at, '*', (size_t)(end - at));
}

static bool add_neighbours(const sw_scoring *s, sw_placed_frame placed, postings *out) {
    const sw_scan_query *scan = &placed.frame->scan;
    const double weight_per_point = s->ungapped.lambda / SW_NATS_PER_WEIGHT;
    const int bonus = placed.frame->profile ? PROFILE_BONUS : 0;
    const int usual = (int)lround((LIGHTEST - bonus) / weight_per_point);
    for (uint32_t i = SW_PROTEIN_WORD - 1; i < scan->length; i++) {
        if (s->kind == SWATHE_SEARCH_TRANSLATED && is_between_close_stops(&placed.frame->named, (int32_t)i)) continue;
        const int8_t *first = scan->rows[scan->row_at[i - 2]], *second = scan->rows[scan->row_at[i - 1]],
                     *third = scan->rows[scan->row_at[i]];
        const int best[] = {best_in(first), best_in(second), best_in(third)};
        /* Under a weak matrix even the best word may fall short, and is then taken alone. */
        const bool all_score = best[0] > 0 && best[1] > 0 && best[2] > 0 && !placed.frame->profile;
        const int least = all_score ? sw_least(usual, best[0] + best[1] + best[2]) : usual;
        if (!sw_reserve_more(out, SW_AMINO_ACIDS * SW_AMINO_ACIDS * SW_AMINO_ACIDS)) return false;
        for (uint32_t a = 0; a < SW_AMINO_ACIDS; a++) {
            for (uint32_t b = 0; b < SW_AMINO_ACIDS && first[a] + best[1] + best[2] >= least; b++) {
                for (uint32_t c = 0; c < SW_AMINO_ACIDS && first[a] + second[b] + best[2] >= least; c++) {
                    const int score = first[a] + second[b] + third[c];
                    if (score < least) continue;
                    const int weight =
                        sw_least(HEAVIEST, bonus + (int)lround(sw_most(score, usual) * weight_per_point));
                    out->at[out->count++] = (posting){(a << SW_PROTEIN_BITS | b) << SW_PROTEIN_BITS | c,
                                                      (placed.start + i) << 8 | (uint32_t)weight};
                }
            }
        }
    }
    return true;
}

static bool add_exact_words(const sw_scoring *s, sw_placed_frame placed, postings *out) {
    const sw_scan_query *scan = &placed.frame->scan;
    const uint32_t length = (uint32_t)s->options->word, mask = (UINT32_C(1) << 2 * length) - 1;
    if (!sw_reserve_more(out, scan->length)) return false;
    for (uint32_t i = 0, word = 0, run = 0; i < scan->length; i++) {
        word = (word << 2 | (scan->row_at[i] & 3)) & mask;
        run = scan->row_at[i] < SW_BASES ? run + 1 : 0;
        if (run >= length) out->at[out->count++] = (posting){word, (placed.start + i) << 8};
    }
    return true;
}

static bool sort_postings(sw_word_table *table, const postings *list, size_t words) {
    table->starts = calloc(words + 2, sizeof *table->starts);
    table->entries = malloc((list->count + 1) * sizeof *table->entries);
    table->present = calloc(words / 64, sizeof *table->present);
    if (!table->starts || !table->entries || !table->present || list->count > UINT32_MAX) return false;
    for (size_t i = 0; i < list->count; i++) {
        table->starts[list->at[i].word + 2]++;
        table->present[list->at[i].word / 64] |= UINT64_C(1) << list->at[i].word % 64;
    }
    for (size_t word = 2; word < words + 2; word++) table->starts[word] += table->starts[word - 1];
    for (size_t i = 0; i < list->count; i++) table->entries[table->starts[list->at[i].word + 1]++] = list->at[i].entry;
    return true;
}

static bool fill_table(sw_word_table *table, const sw_scoring *s) {
    const bool dna = s->matrix->nucleotide;
    postings list = {0};
    bool filled = true;
    for (size_t i = 0; filled && i < table->by_place.count; i++)
        if (table->by_place.at[i].start == i * SW_SPACER)
            filled = (dna ? add_exact_words : add_neighbours)(s, table->by_place.at[i], &list);
    filled = filled &&
             sort_postings(table, &list, (size_t)1 << (dna ? 2 * s->options->word : SW_PROTEIN_WORD * SW_PROTEIN_BITS));
    free(list.at);
    return filled;
}

bool sw_word_tables_build(sw_word_tables *tables, const sw_scoring *s, const sw_queries *queries, int threads) {
    const size_t room = (s->matrix->nucleotide ? PLACES_FOR_DNA : PLACES_FOR_PROTEINS) / SW_SPACER - 1;
    for (const sw_frame *frame = queries->frames.at; frame < queries->frames.at + queries->frames.count; frame++) {
        if (queries->queries.at[frame->query].finished) continue;
        const size_t needed = (frame->scan.length + SW_SPACER - 1) / SW_SPACER + 1;
        if ((!tables->count || tables->at[tables->count - 1].by_place.count + needed > room) &&
            !sw_push(tables, (sw_word_table){0}))
            return false;
        sw_word_table *table = &tables->at[tables->count - 1];
        const sw_placed_frame placed = {frame, (uint32_t)table->by_place.count * SW_SPACER};
        for (size_t i = 0; i < needed; i++)
            if (!sw_push(&table->by_place, placed)) return false;
    }
    bool built = true;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(&& : built) if (tables->count > 1)
    for (size_t i = 0; i < tables->count; i++) built = fill_table(&tables->at[i], s) && built;
    return built;
}

void sw_word_tables_free(sw_word_tables *tables) {
    for (size_t i = 0; i < tables->count; i++) {
        sw_word_table *table = &tables->at[i];
        free(table->by_place.at), free(table->starts), free(table->entries), free(table->present);
    }
    free(tables->at);
    *tables = (sw_word_tables){0};
}

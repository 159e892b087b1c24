/* Each lane takes the next target as soon as its own ends (Rognes 2011), so none waits for a longer one. A strip of
 * columns runs down the query in registers, with each distinct row's scores looked up once beforehand. */
#include "simd/scan.h"

#include "simd/gotoh.h"
#include "simd/transpose.h"

enum { STRIP = sizeof(vec) == SW_WIDEST_VECTOR ? 8 : 4 }; /* as many columns as the registers hold */

typedef struct {
    sw_scan_target *next, *end, *held[VEC_BYTES];
    const uint8_t *codes[VEC_BYTES];
    uint32_t left[VEC_BYTES];
} stream;

/* `edge` has, for each position, the last column's cell and the gap that leaves it. */
static vec fill_strip(const sw_scan_query *query, const costs *c, const vec *restrict scores, vec *restrict edge,
                      vec best) {
    const vec bottom = cells_bottom(1);
    vec diagonal[STRIP], waiting[STRIP];
    for (int k = 0; k < STRIP; k++) diagonal[k] = waiting[k] = bottom;
    for (const uint32_t *row = query->row_at, *end = row + query->length; row < end; row++, edge += 2) {
        const vec *score = scores + (size_t)*row * STRIP;
        vec cell = edge[0], running = edge[1];
#pragma GCC unroll 8
        for (int k = 0; k < STRIP; k++) {
            const vec paired = cells_add(1, diagonal[k], score[k]);
            diagonal[k] = cell;
            best = cells_max(1, best, paired);
            cell = gotoh(1, 1, WHOLE_TABLE, c, paired, &waiting[k], &running, bottom);
        }
        edge[0] = cell, edge[1] = running;
    }
    return best;
}

/* Moves every lane on by one step, and returns whether any has work. Lanes that start afresh get the bottom in
 * `ceiling`, and the others the top. */
static bool advance(stream *s, vec best, cell_vector *ceiling) {
    static const uint8_t idle[SW_SCAN_STEP];
    const cell_vector scores = {best};
    bool busy = false;
    for (size_t lane = 0; lane < VEC_BYTES; lane++) {
        ceiling->narrow[lane] = s->left[lane] ? INT8_MAX : INT8_MIN;
        if (s->left[lane]) s->codes[lane] += SW_SCAN_STEP;
        else {
            if (s->held[lane]) s->held[lane]->score = (uint32_t)(scores.narrow[lane] - INT8_MIN);
            const sw_scan_target *target = s->held[lane] = s->next < s->end ? s->next++ : NULL;
            s->codes[lane] = target ? target->codes : idle;
            s->left[lane] = target ? target->length : SW_SCAN_STEP;
        }
        s->left[lane] -= SW_SCAN_STEP;
        busy |= s->held[lane] != NULL;
    }
    return busy;
}

static void scan(const sw_scan_query *query, sw_scan_target *targets, size_t count, void *memory) {
    const costs c = {.first = {cells_splat(1, query->open + query->extend)}, .next = {cells_splat(1, query->extend)}};
    vec *edge = memory, *scores = edge + 2 * query->length, best = cells_bottom(1), codes[SW_SCAN_STEP];
    stream s = {.next = targets, .end = targets + count};
    for (cell_vector ceiling; advance(&s, best, &ceiling) && sw_watch_goes_on(query->watch, 0);) {
        best = cells_min(1, best, ceiling.whole);
        for (size_t i = 0; i < 2 * query->length; i++) edge[i] = cells_min(1, edge[i], ceiling.whole);
        transpose_16(s.codes, 0, codes);
        for (size_t first = 0; first < SW_SCAN_STEP; first += STRIP) {
            for (size_t row = 0; row < query->row_count; row++)
                for (size_t k = 0; k < STRIP; k++)
                    scores[row * STRIP + k] = vec_lookup_long(query->rows[row], 2, codes[first + k]);
            best = fill_strip(query, &c, scores, edge, best);
        }
    }
}

const sw_scan_kernels SW_TIER_TABLE(sw_scan) = {scan};

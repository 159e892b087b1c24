/* Sweeps one pair by anti-diagonals, in linear space, filling only the rows that can matter. Anti-diagonal d holds the
 * cells with row + column = d. This is plain C over a tier's `diagonal` kernel, so every tier fills the same rows. */
#ifndef SW_SIMD_SWEEP_H
#define SW_SIMD_SWEEP_H

#include "simd/pairs.h"

/* The live rows of an anti-diagonal, none if low > high, and the offset of their cells. */
typedef struct {
    int32_t low, high, offset;
} sw_live_rows;

typedef struct {
    const sw_pair_kernel *kernel;
    const sw_rules *rules;
    sw_pair *pair; /* neither sequence is empty */
    int bytes;
    bool wants_end;
    /* Three reasons to drop cells from the two ends of an anti-diagonal. */
    int32_t drop;      /* unless negative, they are more than this below the best so far: X-drop */
    int32_t at_least;  /* unless SW_NO_SCORE, no path through them can reach this score */
    int32_t beam;      /* unless 0, there are more than this many; the result is then only a guess */
    sw_live_rows *log; /* NULL, or room for every anti-diagonal */

    /* The rest starts zeroed. */
    int32_t diagonal; /* the last one filled */
    int32_t highest, offset, doubt;
    int64_t rising_doubt; /* twice the doubt of a cell, less the gain per anti-diagonal */
    bool replaying, spoiled;
    int32_t last_row, last_column;
    sw_live_rows spans[2]; /* by the anti-diagonal's parity, as are the first two arrays */
    char *arrays[6], *query, *target, *scores;
} sw_sweep;

/* Fills anti-diagonal 0. Returns 0, or without having started, the `memory_size` that it needs. */
size_t sw_sweep_start(sw_sweep *sweep, void *memory, size_t memory_size);

/* Fills anti-diagonals up to `until`. Returns false once there are no more, and has then set the pair's result. */
bool sw_sweep_run(sw_sweep *sweep, int32_t until);

/* The cells of the last anti-diagonal, by row. */
static inline const void *sw_sweep_cells(const sw_sweep *sweep) { return sweep->arrays[sweep->diagonal & 1]; }

/* The bytes that sw_sweep_save writes now, a multiple of 8, and the most that it could for `rows` live rows. */
size_t sw_sweep_state_size(const sw_sweep *sweep);
size_t sw_sweep_most_state(const sw_sweep *sweep, int32_t rows);
void sw_sweep_save(const sw_sweep *sweep, void *state);

/* Returns to a saved state of a finished sweep that has a log. From there sw_sweep_run gives the same cells again, but
 * only those up to `last_row` and `last_column`, and leaves the pair's result alone. */
void sw_sweep_replay(sw_sweep *sweep, const void *state, int32_t last_row, int32_t last_column);

#endif

#include "io/sort/runs.h"

#include "base/error.h"
#include "io/file.h"

#include <stdlib.h>

enum { LEAST_READ = 1 << 10, MOST_READ = 1 << 18, HANDLES_AHEAD = 8 };

/* Reads until `wanted` bytes of the run are at hand. */
static swathe_status fill(const sw_run_merger *merger, sw_sorted_run *run, size_t wanted, swathe_error *err) {
    sw_text *bytes = &run->bytes;
    if (bytes->count - run->used >= wanted) return SWATHE_OK;
    if (run->used) memmove(bytes->at, bytes->at + run->used, bytes->count - run->used);
    bytes->count -= run->used;
    run->used = 0;
    const size_t room = SW_MAX(wanted, merger->read_size);
    if (!sw_reserve(bytes, room)) return sw_fail_memory(err);
    const size_t size = SW_MIN(room - bytes->count, run->end - run->offset);
    if (!sw_read_at(run->file, bytes->at + bytes->count, size, run->offset)) return sw_fail_errno(err, merger->name);
    bytes->count += size;
    run->offset += size;
    return SWATHE_OK;
}

static swathe_status advance(const sw_run_merger *merger, size_t number, sw_contender *out, swathe_error *err) {
    sw_sorted_run *run = merger->runs.at + number;
    run->front = NULL;
    if (run->handle_count) {
        if (run->handle_count-- > HANDLES_AHEAD) sw_prefetch_entry(run->handles[HANDLES_AHEAD].entry);
        run->front = run->handles++->entry;
    } else if (run->used < run->bytes.count || run->offset < run->end) {
        swathe_status status = fill(merger, run, sizeof *run->front, err);
        if (status == SWATHE_OK)
            status = fill(merger, run, sw_entry_bytes((const sw_sort_entry *)(run->bytes.at + run->used)), err);
        if (status != SWATHE_OK) return status;
        run->front = (const sw_sort_entry *)(run->bytes.at + run->used);
        run->used += sw_entry_bytes(run->front);
        sw_prefetch_entry((const sw_sort_entry *)(run->bytes.at + run->used));
    }
    *out = (sw_contender){run->front ? run->front->key : (sw_sort_key){UINT64_MAX, UINT64_MAX}, number};
    return SWATHE_OK;
}

/* Plays the matches below a node. The runs are the leaves, numbered after the inner nodes. */
static swathe_status play(sw_run_merger *merger, size_t node, sw_contender *winner, swathe_error *err) {
    if (node >= merger->runs.count) return advance(merger, node - merger->runs.count, winner, err);
    sw_contender sides[2];
    swathe_status status = play(merger, 2 * node, sides, err);
    if (status == SWATHE_OK) status = play(merger, 2 * node + 1, sides + 1, err);
    if (status != SWATHE_OK) return status;
    const bool second_wins = sw_key_precedes(sides[1].key, sides[0].key);
    *winner = sides[second_wins];
    merger->tree[node] = sides[!second_wins];
    return SWATHE_OK;
}

swathe_status sw_runs_start(sw_run_merger *merger, uint64_t memory, swathe_error *err) {
    if (!merger->runs.count) return SWATHE_OK;
    merger->read_size = SW_MIN(SW_MAX(memory / merger->runs.count, LEAST_READ), MOST_READ);
    merger->tree = malloc(merger->runs.count * sizeof *merger->tree);
    return merger->tree ? play(merger, 1, merger->tree, err) : sw_fail_memory(err);
}

swathe_status sw_runs_next(sw_run_merger *merger, const sw_sort_entry **entry, swathe_error *err) {
    sw_contender *tree = merger->tree, winner;
    *entry = NULL;
    if (!tree) return SWATHE_OK;
    if (merger->started) {
        swathe_status status = advance(merger, tree->run, &winner, err);
        if (status != SWATHE_OK) return status;
        for (size_t node = (winner.run + merger->runs.count) / 2; node; node /= 2) {
            const sw_contender sides[] = {winner, tree[node]};
            const bool second_wins = sw_key_precedes(sides[1].key, sides[0].key);
            winner = sides[second_wins];
            tree[node] = sides[!second_wins];
        }
        *tree = winner;
    }
    merger->started = true;
    *entry = merger->runs.at[tree->run].front;
    return SWATHE_OK;
}

void sw_runs_free(sw_run_merger *merger) {
    for (size_t i = 0; i < merger->runs.count; i++) free(merger->runs.at[i].bytes.at);
    free(merger->runs.at);
    free(merger->tree);
}

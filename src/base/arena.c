#include "base/arena.h"

#include "base/array.h"

#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 20 };

struct sw_arena_chunk {
    sw_arena_chunk *next;
    size_t size;
    char bytes[];
};

void *sw_arena_take_from_next_chunk(sw_arena *arena, size_t size) {
    sw_arena_chunk **link = arena->current ? &arena->current->next : &arena->first;
    if (!*link || (*link)->size < size) {
        size_t chunk_size = SW_MAX(size, (size_t)CHUNK_BYTES);
        sw_arena_chunk *chunk = malloc(sizeof *chunk + chunk_size + SW_PADDING);
        if (!chunk) return NULL;
        chunk->size = chunk_size;
        chunk->next = *link ? (*link)->next : NULL; /* it replaces one that is too small */
        free(*link);
        *link = chunk;
    }
    arena->current = *link;
    arena->next = arena->current->bytes + size;
    arena->left = arena->current->size - size;
    return arena->current->bytes;
}

void sw_arena_reset(sw_arena *arena) { *arena = (sw_arena){.first = arena->first}; }

void sw_arena_free(sw_arena *arena) {
    for (sw_arena_chunk *chunk = arena->first, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (sw_arena){0};
}

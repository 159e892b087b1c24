/* Memory that is handed out by moving a pointer and taken back all at once. An arena starts zeroed. */
#ifndef SW_BASE_ARENA_H
#define SW_BASE_ARENA_H

#include <stddef.h>
#include <string.h>

typedef struct sw_arena_chunk sw_arena_chunk;
typedef struct {
    sw_arena_chunk *first, *current;
    char *next;
    size_t left;
} sw_arena;

void *sw_arena_take_from_next_chunk(sw_arena *arena, size_t size);

/* Aligned to 8 bytes, not zeroed, and followed by SW_PADDING spare bytes until more is taken. NULL when out of memory.
 */
static inline void *sw_arena_take(sw_arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->left) return sw_arena_take_from_next_chunk(arena, size);
    void *taken = arena->next;
    arena->next += size;
    arena->left -= size;
    return taken;
}

/* Takes `size` bytes, and copies the first `used` of `from` to them. */
static inline void *sw_arena_move(sw_arena *arena, const void *from, size_t used, size_t size) {
    void *taken = sw_arena_take(arena, size);
    return taken && used ? memcpy(taken, from, used) : taken;
}

/* Keeps only the first `size` bytes of what was taken last. */
static inline void sw_arena_shrink(sw_arena *arena, void *taken, size_t size) {
    char *next = (char *)taken + ((size + 7) & ~(size_t)7);
    arena->left += (size_t)(arena->next - next);
    arena->next = next;
}

/* Takes everything back, and keeps the memory for the next round. */
void sw_arena_reset(sw_arena *arena);
void sw_arena_free(sw_arena *arena);

#endif

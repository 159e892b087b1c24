/* Growable arrays. They start zeroed, keep their memory when emptied, and are released with free(array.at). */
#ifndef SW_BASE_ARRAY_H
#define SW_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Every array has this many spare bytes past its capacity, so that kernels may read and write whole vectors. */
enum { SW_PADDING = 128 };

#define SW_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        size_t count, capacity;                                                                                        \
    }

typedef SW_ARRAY(char) sw_text;
typedef SW_ARRAY(uint8_t) sw_bytes;

/* The first cache line that starts in an array. Its padding makes up for what that skips. */
static inline void *sw_aligned(void *at) { return (char *)at + -(uintptr_t)at % (SW_PADDING / 2); }

/* `items` is the address of the array's pointer. On failure the array is unchanged. */
bool sw_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Room for `wanted` items in all, or for `extra` more; false when out of memory. Afterwards `at` is not NULL. */
#define sw_reserve(array, wanted)                                                                                      \
    (((array)->at && (size_t)(wanted) < (array)->capacity) ||                                                          \
     sw_array_grow(&(array)->at, &(array)->capacity, wanted, sizeof *(array)->at))
#define sw_reserve_more(array, extra) sw_reserve(array, (array)->count + (size_t)(extra))

/* Appends one item; false when out of memory. */
#define sw_push(array, ...) (sw_reserve_more(array, 1) && ((array)->at[(array)->count++] = (__VA_ARGS__), true))

static inline bool sw_append(sw_text *text, const void *bytes, size_t size) {
    if (!sw_reserve_more(text, size)) return false;
    if (size) memcpy(text->at + text->count, bytes, size);
    text->count += size;
    return true;
}

/* Appends formatted text, and keeps a NUL after it that is not counted. */
__attribute__((format(printf, 2, 3))) bool sw_appendf(sw_text *text, const char *format, ...);

/* For qsort: uint64_t in ascending order. */
static inline int sw_compare_words(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

#define SW_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
#define SW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SW_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif

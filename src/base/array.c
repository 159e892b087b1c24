#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool sw_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > SIZE_MAX / 2 / item_size) return false;
    size_t grown = SW_MAX(wanted + 8, *capacity + *capacity / 2);
    char *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, grown * item_size + SW_PADDING);
    if (!memory) return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}

bool sw_appendf(sw_text *text, const char *format, ...) {
    char *formatted;
    va_list values;
    va_start(values, format);
    int size = vasprintf(&formatted, format, values);
    va_end(values);
    if (size < 0) return false;
    bool appended = sw_append(text, formatted, (size_t)size + 1);
    text->count -= appended;
    free(formatted);
    return appended;
}

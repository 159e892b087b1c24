/* Buffered text for an output. The first failure is kept, and comes back when the printer is closed. */
#ifndef SW_IO_PRINTER_H
#define SW_IO_PRINTER_H

#include "base/array.h"
#include "base/digits.h"
#include "base/error.h"
#include "io/output.h"

enum { SW_PRINTER_BYTES = 1 << 16 };

typedef struct {
    sw_output output;
    swathe_status status;
    swathe_error *err;
    size_t used;
    char bytes[SW_PRINTER_BYTES + SW_PADDING];
} sw_printer;

/* As sw_output_open and sw_output_close. A zeroed printer may be closed too. */
swathe_status sw_printer_open(sw_printer *printer, const char *path, swathe_error *err);
swathe_status sw_printer_close(sw_printer *printer, swathe_status status);

void sw_printer_flush(sw_printer *printer);
void sw_print_bytes(sw_printer *printer, const void *bytes, size_t size);

/* For numbers and fixed words: less than SW_PADDING bytes of them. */
SW_PRINTF(2) void sw_print(sw_printer *printer, const char *format, ...);

/* Room for SW_PADDING bytes; add those that were written to `used`. */
static inline char *sw_printer_room(sw_printer *printer) {
    if (printer->used >= SW_PRINTER_BYTES) sw_printer_flush(printer);
    return printer->bytes + printer->used;
}

static inline void sw_print_letter(sw_printer *printer, char letter) {
    *sw_printer_room(printer) = letter;
    printer->used++;
}

static inline void sw_print_words(sw_printer *printer, const char *words) {
    for (; *words; words++) sw_print_letter(printer, *words);
}

static inline void sw_print_number(sw_printer *printer, uint64_t value, const char *after) {
    const char *end = sw_put_number(sw_printer_room(printer), value);
    printer->used = (size_t)(end - printer->bytes);
    sw_print_words(printer, after);
}

#endif

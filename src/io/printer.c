#include "io/printer.h"

#include <stdarg.h>
#include <stdio.h>

swathe_status sw_printer_open(sw_printer *p, const char *path, swathe_error *err) {
    p->err = err, p->used = 0;
    return p->status = sw_output_open(&p->output, path, err);
}

void sw_printer_flush(sw_printer *p) {
    if (p->status == SWATHE_OK) p->status = sw_output_write(&p->output, p->bytes, p->used, p->err);
    p->used = 0;
}

swathe_status sw_printer_close(sw_printer *p, swathe_status status) {
    if (status == SWATHE_OK) sw_printer_flush(p);
    return sw_output_close(&p->output, status == SWATHE_OK ? p->status : status, p->err);
}

void sw_print_bytes(sw_printer *p, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        char *room = sw_printer_room(p);
        part = SW_MIN(size - done, SW_PRINTER_BYTES - p->used);
        memcpy(room, (const char *)bytes + done, part);
        p->used += part;
    }
}

void sw_print(sw_printer *p, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int size = vsnprintf(sw_printer_room(p), SW_PADDING, format, values);
    va_end(values);
    p->used += SW_MIN((size_t)size, SW_PADDING - 1);
}

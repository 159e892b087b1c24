/* Filling in errors and calling the observer. */
#ifndef SW_BASE_ERROR_H
#define SW_BASE_ERROR_H

#include <swathe/core.h>

#define SW_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Writes the message as one line: control characters from users' text become '?'. */
SW_PRINTF(2) void sw_describe(swathe_error *err, const char *format, ...);

/* A macro, so that compilers and analysers see which status comes back. */
#define sw_fail(err, status, ...) (sw_describe(err, __VA_ARGS__), (swathe_status)(status))

static inline swathe_status sw_fail_memory(swathe_error *err) {
    return sw_fail(err, SWATHE_ERR_MEMORY, "out of memory");
}

void sw_describe_errno(swathe_error *err, const char *path);

/* "path: the system's reason", from errno. */
static inline swathe_status sw_fail_errno(swathe_error *err, const char *path) {
    sw_describe_errno(err, path);
    return SWATHE_ERR_IO;
}

SW_PRINTF(3) void sw_notify(const swathe_observer *observer, swathe_notice kind, const char *format, ...);

/* Returns SWATHE_ERR_CANCELLED if the observer, which may be NULL, asks to stop. */
swathe_status sw_report(const swathe_observer *observer, swathe_progress progress, swathe_error *err);

/* What messages call an input. */
const char *sw_input_name(const char *path);

void sw_describe_file(swathe_error *err, const char *path);

/* Returns `status`. If that is a fault of the input, puts its name before the message. */
static inline swathe_status sw_blame_file(const char *path, swathe_status status, swathe_error *err) {
    if (status == SWATHE_ERR_FORMAT || status == SWATHE_ERR_LIMIT) sw_describe_file(err, path);
    return status;
}

#endif

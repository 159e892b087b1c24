#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void format_line(swathe_error *line, const char *format, va_list values) {
    vsnprintf(line->message, sizeof line->message, format, values);
    for (char *c = line->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f) *c = '?';
}

void sw_describe(swathe_error *err, const char *format, ...) {
    if (!err) return;
    va_list values;
    va_start(values, format);
    format_line(err, format, values);
    va_end(values);
}

void sw_describe_errno(swathe_error *err, const char *path) {
    sw_describe(err, "%s: %s", path, strerror(errno ? errno : EIO));
}

void sw_notify(const swathe_observer *observer, swathe_notice kind, const char *format, ...) {
    if (!observer->notice) return;
    swathe_error line;
    va_list values;
    va_start(values, format);
    format_line(&line, format, values);
    va_end(values);
    observer->notice(observer->user, kind, line.message);
}

swathe_status sw_report(const swathe_observer *observer, swathe_progress progress, swathe_error *err) {
    if (!observer || !observer->progress || observer->progress(observer->user, &progress)) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_CANCELLED, "stopped while %s", progress.stage);
}

const char *sw_input_name(const char *path) { return strcmp(path, "-") == 0 ? "standard input" : path; }

void sw_describe_file(swathe_error *err, const char *path) {
    if (!err) return;
    const swathe_error reason = *err;
    sw_describe(err, "%s: %s", sw_input_name(path), reason.message);
}

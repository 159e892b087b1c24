#include "job/contigs.h"

#include "base/error.h"
#include "index/index.h"
#include "io/lines.h"
#include "job/header_text.h"

#include <htslib/khash_str2int.h>
#include <unistd.h>

static void *number_contigs(const sw_reference *reference) {
    void *numbers = khash_str2int_init();
    for (uint64_t i = 0; numbers && i < reference->contig_count; i++) {
        if (khash_str2int_set(numbers, sw_contig_name(reference, i), (int)i) >= 0) continue;
        khash_str2int_destroy(numbers);
        return NULL; // NOLINT(clang-analyzer-unix.Malloc): it was just destroyed
    }
    return numbers;
}

swathe_status sw_read_alt_file(const swathe_index *index, const char *path, const swathe_observer *observer,
                               uint8_t *flags, swathe_error *err) {
    sw_text text = {0};
    void *numbers = number_contigs(&index->reference);
    swathe_status status = numbers ? sw_read_lines(path, &text, err) : sw_fail_memory(err);
    size_t known = 0, unknown = 0;
    const char *stranger = NULL;
    char *rest = NULL;
    for (char *line = status == SWATHE_OK ? strtok_r(text.at, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        int number;
        line += strspn(line, " \t");
        line[strcspn(line, " \t")] = '\0';
        if (!*line || *line == '@') continue;
        if (khash_str2int_get(numbers, line, &number) != 0) {
            if (!unknown++) stranger = line;
            continue;
        }
        known += !(flags[number] & SWATHE_CONTIG_ALT);
        flags[number] |= SWATHE_CONTIG_ALT;
    }
    if (status == SWATHE_OK) sw_notify(observer, SWATHE_NOTICE_INFO, "read %zu ALT contigs from %s", known, path);
    if (unknown)
        sw_notify(observer, SWATHE_NOTICE_WARNING, "%s: %zu lines name no contig of the index, such as %.80s", path,
                  unknown, stranger);
    khash_str2int_destroy(numbers);
    free(text.at);
    return status;
}

static void warn_of_undeclared(const sw_reference *reference, const uint8_t *flags, sw_span prefix,
                               const swathe_observer *observer) {
    for (uint64_t i = 0; i < reference->contig_count; i++) {
        const char *name = sw_contig_name(reference, i), *ending = strrchr(name, '_');
        if (!ending || strcmp(ending, "_alt") != 0 || flags[i] & SWATHE_CONTIG_ALT) continue;
        sw_notify(observer, SWATHE_NOTICE_WARNING,
                  "%s looks like an ALT contig, but there is no %.*s.alt: reads from such regions will get MAPQ 0",
                  name, prefix.length, prefix.at);
        return;
    }
}

static swathe_status declare_alt(const swathe_index *index, const swathe_observer *observer, uint8_t *flags,
                                 swathe_error *err) {
    static const char *const ENDINGS[] = {".64.alt", ".alt"};
    if (!index->path && !index->fasta) return SWATHE_OK;
    const sw_span prefix =
        index->path ? (sw_span){index->path, (int)(strrchr(index->path, '.') - index->path)} : sw_span_of(index->fasta);
    for (size_t i = 0; i < SW_COUNT_OF(ENDINGS); i++) {
        sw_text path = {0};
        if (!sw_appendf(&path, "%.*s%s", prefix.length, prefix.at, ENDINGS[i])) return sw_fail_memory(err);
        const bool exists = access(path.at, F_OK) == 0;
        const swathe_status status = exists ? sw_read_alt_file(index, path.at, observer, flags, err) : SWATHE_OK;
        free(path.at);
        if (exists) return status;
    }
    warn_of_undeclared(&index->reference, flags, prefix, observer);
    return SWATHE_OK;
}

static swathe_status declare_circular(const sw_reference *reference, const swathe_map_job *job, uint8_t *flags,
                                      swathe_error *err) {
    void *numbers = number_contigs(reference);
    swathe_status status = numbers ? SWATHE_OK : sw_fail_memory(err);
    for (size_t i = 0; i < job->circular_count && status == SWATHE_OK; i++) {
        int number;
        if (khash_str2int_get(numbers, job->circular[i], &number) == 0) flags[number] |= SWATHE_CONTIG_CIRCULAR;
        else
            status = sw_fail(err, SWATHE_ERR_ARGUMENT, "--circular %s: the index has no such contig", job->circular[i]);
    }
    khash_str2int_destroy(numbers);
    return status;
}

swathe_status sw_declare_contigs(const swathe_index *index, const swathe_map_job *job, const uint8_t *given,
                                 uint8_t **flags, swathe_error *err) {
    const size_t count = index->reference.contig_count;
    *flags = calloc(count, 1);
    if (!*flags) return sw_fail_memory(err);
    if (given) memcpy(*flags, given, count);
    swathe_status status = job->ignore_alt ? SWATHE_OK : declare_alt(index, &job->observer, *flags, err);
    if (status == SWATHE_OK && job->circular_count) status = declare_circular(&index->reference, job, *flags, err);
    for (size_t i = 0; i < count; i++)
        if ((*flags)[i]) return status;
    free(*flags);
    *flags = NULL;
    return status;
}

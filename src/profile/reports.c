/* The tables of `swathe columns`. */
#include "base/error.h"
#include "io/output.h"
#include "io/table.h"
#include "profile/columns.h"

#include <math.h>
#include <stdlib.h>
#include <swathe/information.h>

static bool put_rows(void *profiler, size_t part, sw_text *text) {
    swathe_column room[SW_PART_COLUMNS];
    const swathe_column_profile profile = sw_profile_part(profiler, part, room);
    const size_t letters = strlen(profile.letters);
    bool ok = true;
    for (size_t k = 0; ok && k < profile.count; k++) {
        const double *frequencies = room[k].frequencies;
        const double measures[] = {room[k].occupancy, swathe_entropy(frequencies, letters),
                                   swathe_relative_entropy(frequencies, profile.background, letters)};
        ok = sw_appendf(text, "%zu\t%c", profile.first + k, swathe_columns_consensus(&profile, k)) &&
             sw_append_measures(text, measures, SW_COUNT_OF(measures)) &&
             sw_append_measures(text, frequencies, letters) && sw_push(text, '\n');
    }
    return ok;
}

static swathe_status write_table(sw_profiler *p, const swathe_columns_options *options, const char *path,
                                 swathe_error *err) {
    char header[128], *end = stpcpy(header, "#column\tconsensus\toccupancy\tentropy\trelative_entropy");
    for (const char *letter = p->whole.letters; *letter; letter++) *end++ = '\t', *end++ = *letter;
    *end++ = '\n', *end = '\0';
    const sw_table table = {.path = path,
                            .header = header,
                            .parts = sw_parts_of(p),
                            .part_size = SW_PART_COLUMNS * (strlen(p->whole.letters) + 4) * sizeof "0.000000",
                            .put_part = put_rows,
                            .context = p,
                            .threads = options->threads,
                            .observer = &options->observer};
    return sw_table_write(&table, err);
}

/* The chosen columns' commonest letters, and how many rows have a gap in each. */
typedef struct {
    char *letters;
    uint32_t *gaps;
    size_t count, first;
} consensus;

static bool find_consensus(const swathe_alignment *alignment, const sw_profiler *p, consensus *c) {
    *c = (consensus){malloc(p->whole.count), calloc(p->whole.count, sizeof *c->gaps), p->whole.count, p->whole.first};
    if (!c->letters || !c->gaps) return false;
    swathe_column room[SW_PART_COLUMNS];
    swathe_column_profile part = {0};
    for (size_t k = 0; k < c->count; k++) {
        if (k % SW_PART_COLUMNS == 0) part = sw_profile_part(p, k / SW_PART_COLUMNS, room);
        const char letter = swathe_columns_consensus(&part, k % SW_PART_COLUMNS);
        c->letters[k] = letter != '-' ? letter : alignment->nucleotide ? 'N' : 'X';
    }
    for (size_t r = 0; r < alignment->count; r++) {
        const char *letters = alignment->rows[r].letters + c->first - 1;
        for (size_t k = 0; k < c->count; k++) c->gaps[k] += swathe_is_gap(letters[k]);
    }
    return true;
}

static bool put_consensus(const consensus *c, size_t rows, sw_text *text) {
    bool ok = sw_appendf(text, ">consensus\n");
    for (size_t k = 0; ok && k < c->count; k++)
        if (c->gaps[k] <= rows / 2) ok = sw_push(text, c->letters[k]);
    return ok && sw_push(text, '\n');
}

static bool put_blocks(const consensus *c, size_t least, sw_text *text) {
    bool ok = sw_appendf(text, "#start\tend\tlength\tconsensus\n");
    for (size_t begin = 0, end; ok && begin < c->count; begin = end + 1) {
        for (end = begin; end < c->count && !c->gaps[end];) end++;
        if (end - begin < SW_MAX(least, 1)) continue;
        ok = sw_appendf(text, "%zu\t%zu\t%zu\t", c->first + begin, c->first + end - 1, end - begin) &&
             sw_append(text, c->letters + begin, end - begin) && sw_push(text, '\n');
    }
    return ok;
}

swathe_status swathe_columns_write(const swathe_alignment *alignment, const swathe_columns_options *options,
                                   swathe_columns_report report, const char *path, swathe_error *err) {
    if (report == SWATHE_COLUMNS_COVARIATION) return sw_write_covariation(alignment, options, path, err);
    sw_profiler p;
    swathe_status status = sw_profiler_init(alignment, options, &p, err);
    if (status == SWATHE_OK && report == SWATHE_COLUMNS_TABLE) status = write_table(&p, options, path, err);
    else if (status == SWATHE_OK) {
        consensus c;
        sw_text text = {0};
        const bool ok = find_consensus(alignment, &p, &c) &&
                        (report == SWATHE_COLUMNS_BLOCKS ? put_blocks(&c, options->least_block, &text)
                                                         : put_consensus(&c, alignment->count, &text));
        free(c.letters), free(c.gaps);
        status = sw_output_save_text(path, &text, ok, err);
    }
    sw_coded_columns_free(&p.coded);
    return status;
}

swathe_status swathe_columns_compare(const swathe_column_profile *profile, const swathe_column_profile *other,
                                     const char *path, swathe_error *err) {
    const size_t letters = strlen(profile->letters);
    if (letters != strlen(other->letters))
        return sw_fail(err, SWATHE_ERR_FORMAT, "DNA cannot be compared with protein");
    if (profile->count != other->count)
        return sw_fail(err, SWATHE_ERR_FORMAT, "its %zu columns cannot be compared with %zu", other->count,
                       profile->count);
    sw_text text = {0};
    bool ok = sw_appendf(&text, "#column\tconsensus\tother\tkl\treverse_kl\tbhattacharyya\tangle");
    for (size_t k = 0; ok && k < profile->count; k++) {
        const double *p = profile->columns[k].frequencies, *q = other->columns[k].frequencies;
        const double measures[] = {swathe_relative_entropy(p, q, letters), swathe_relative_entropy(q, p, letters),
                                   swathe_bhattacharyya_distance(p, q, letters),
                                   swathe_bhattacharyya_angle(p, q, letters)};
        ok = sw_appendf(&text, "\n%zu\t%c\t%c", profile->first + k, swathe_columns_consensus(profile, k),
                        swathe_columns_consensus(other, k));
        for (size_t i = 0; ok && i < SW_COUNT_OF(measures); i++)
            ok = isinf(measures[i]) ? sw_appendf(&text, "\tinf") : sw_append_measures(&text, measures + i, 1);
    }
    return sw_output_save_text(path, &text, ok && sw_push(&text, '\n'), err);
}

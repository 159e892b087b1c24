/* The tables of `swathe columns`. */
#include "base/error.h"
#include "io/output.h"
#include "io/table.h"
#include "profile/columns.h"

#include <math.h>
#include <stdlib.h>
#include <swathe/information.h>

static bool put_table(const swathe_column_profile *profile, sw_text *text) {
    const size_t letters = strlen(profile->letters);
    bool ok = sw_appendf(text, "#column\tconsensus\toccupancy\tentropy\trelative_entropy");
    for (size_t a = 0; ok && a < letters; a++) ok = sw_appendf(text, "\t%c", profile->letters[a]);
    for (size_t k = 0; ok && k < profile->count; k++) {
        const double *frequencies = profile->columns[k].frequencies;
        const double measures[] = {profile->columns[k].occupancy, swathe_entropy(frequencies, letters),
                                   swathe_relative_entropy(frequencies, profile->background, letters)};
        ok = sw_appendf(text, "\n%zu\t%c", profile->first + k, swathe_columns_consensus(profile, k)) &&
             sw_append_measures(text, measures, SW_COUNT_OF(measures)) &&
             sw_append_measures(text, frequencies, letters);
    }
    return ok && sw_push(text, '\n');
}

/* A column without a standard letter is then an ambiguous one. */
static char letter_at(const swathe_column_profile *profile, size_t column, bool nucleotide) {
    const char letter = swathe_columns_consensus(profile, column);
    return letter != '-' ? letter : nucleotide ? 'N' : 'X';
}

static bool put_consensus(const swathe_alignment *alignment, const swathe_column_profile *profile, const uint32_t *gaps,
                          sw_text *text) {
    bool ok = sw_appendf(text, ">consensus\n");
    for (size_t k = 0; ok && k < profile->count; k++)
        if (gaps[k] <= alignment->count / 2) ok = sw_push(text, letter_at(profile, k, alignment->nucleotide));
    return ok && sw_push(text, '\n');
}

static bool put_blocks(const swathe_alignment *alignment, const swathe_column_profile *profile, const uint32_t *gaps,
                       size_t least, sw_text *text) {
    bool ok = sw_appendf(text, "#start\tend\tlength\tconsensus\n");
    for (size_t begin = 0, end; ok && begin < profile->count; begin = end + 1) {
        for (end = begin; end < profile->count && !gaps[end];) end++;
        if (end - begin < SW_MAX(least, 1)) continue;
        ok = sw_appendf(text, "%zu\t%zu\t%zu\t", profile->first + begin, profile->first + end - 1, end - begin);
        for (size_t k = begin; ok && k < end; k++) ok = sw_push(text, letter_at(profile, k, alignment->nucleotide));
        ok = ok && sw_push(text, '\n');
    }
    return ok;
}

static bool put_by_gaps(const swathe_alignment *alignment, const swathe_column_profile *profile,
                        swathe_columns_report report, size_t least_block, sw_text *text) {
    uint32_t *gaps = calloc(profile->count, sizeof *gaps);
    if (!gaps) return false;
    for (size_t r = 0; r < alignment->count; r++) {
        const char *letters = alignment->rows[r].letters + profile->first - 1;
        for (size_t k = 0; k < profile->count; k++) gaps[k] += swathe_is_gap(letters[k]);
    }
    const bool ok = report == SWATHE_COLUMNS_BLOCKS ? put_blocks(alignment, profile, gaps, least_block, text)
                                                    : put_consensus(alignment, profile, gaps, text);
    free(gaps);
    return ok;
}

swathe_status swathe_columns_write(const swathe_alignment *alignment, const swathe_columns_options *options,
                                   swathe_columns_report report, const char *path, swathe_error *err) {
    if (report == SWATHE_COLUMNS_COVARIATION) return sw_write_covariation(alignment, options, path, err);
    swathe_column_profile *profile;
    const swathe_status status = swathe_columns_profile(alignment, options, &profile, err);
    if (status != SWATHE_OK) return status;
    sw_text text = {0};
    const bool ok = report == SWATHE_COLUMNS_TABLE
                        ? put_table(profile, &text)
                        : put_by_gaps(alignment, profile, report, options->least_block, &text);
    free(profile);
    return sw_output_save_text(path, &text, ok, err);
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

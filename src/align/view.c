/* Alignments and small tables, laid out for people to read. */
#include "align/report.h"

#include <stdio.h>
#include <stdlib.h>

enum { LINE_COLUMNS = 60, LONGEST_LABEL = 20 };

static int digits_in(int32_t number) { return snprintf(NULL, 0, "%d", number); }

static bool put_line(const sw_named *record, sw_numbering by, int label_width, int digits, uint32_t before,
                     const char *letters, uint32_t last, kstring_t *out) {
    const int32_t to = sw_number_last(by, last), from = last > before ? sw_number_first(by, before) : to;
    return ksprintf(out, "%-*.*s %*d %s %d\n", label_width, sw_least(record->name_length, label_width), record->name,
                    digits, from, letters, to) >= 0;
}

bool sw_put_view(const swathe_matrix *matrix, const sw_hit *hit, kstring_t *out) {
    return sw_put_numbered_view(matrix, hit, (sw_numbering){1, 1, hit->query->encoded.length}, out);
}

bool sw_put_numbered_view(const swathe_matrix *matrix, const sw_hit *hit, sw_numbering by, kstring_t *out) {
    const sw_named *query = hit->query, *target = hit->target;
    const sw_column_counts counts = sw_count_columns(matrix, hit);
    const int label = sw_least(LONGEST_LABEL, sw_most(query->name_length, target->name_length));
    const int digits = digits_in(sw_most(by.length, target->encoded.length));
    bool put = ksprintf(out,
                        "Query   %.*s, %d letters\nTarget  %.*s, %d letters\n"
                        "Score   %d; %u columns: %u identical (%u%%), %u positive, %u in gaps\n\n",
                        query->name_length, query->name, by.length, target->name_length, target->name,
                        target->encoded.length, hit->alignment.score, counts.columns, counts.identical,
                        (unsigned)(UINT64_C(100) * counts.identical / SW_MAX(counts.columns, 1)), counts.positive,
                        counts.gaps) >= 0;
    sw_walk w = sw_walk_start(&hit->alignment);
    for (uint32_t done = 0; put && done < counts.columns; done += LINE_COLUMNS) {
        char upper[LINE_COLUMNS + 1] = "", marks[LINE_COLUMNS + 1] = "", lower[LINE_COLUMNS + 1] = "";
        const uint32_t row = w.row, column = w.column;
        for (int i = 0; i < LINE_COLUMNS && sw_walk_next(&w); i++) {
            upper[i] = w.in_query ? query->letters[w.row - 1] : '-';
            lower[i] = w.in_target ? target->letters[w.column - 1] : '-';
            marks[i] = w.in_query && w.in_target ? sw_column_mark(matrix, query->encoded.codes[w.row - 1],
                                                                  target->encoded.codes[w.column - 1])
                                                 : ' ';
        }
        put = put_line(query, by, label, digits, row, upper, w.row, out) &&
              ksprintf(out, "%*s%s\n", label + digits + 2, "", marks) >= 0 &&
              put_line(target, (sw_numbering){1, 1, 0}, label, digits, column, lower, w.column, out) &&
              kputc('\n', out) >= 0;
    }
    return put;
}

bool sw_put_table(const sw_hit *hit, const int32_t *cells, kstring_t *out) {
    const size_t rows = (size_t)hit->query->encoded.length + 1, columns = (size_t)hit->target->encoded.length + 1;
    bool *on_path = calloc(rows * columns, sizeof *on_path), put = true;
    if (!on_path) return false;
    sw_walk w = sw_walk_start(&hit->alignment);
    do on_path[w.row * columns + w.column] = true;
    while (sw_walk_next(&w));
    int width = 1;
    for (size_t i = 0; i < rows * columns; i++)
        width = cells[i] == SWATHE_OUTSIDE_BAND ? width : sw_most(width, digits_in(cells[i]));
    for (size_t column = 0; column < columns; column++)
        put &= ksprintf(out, "  %*c", width + !column, column ? hit->target->letters[column - 1] : ' ') >= 0;
    for (size_t row = 0, i = 0; row < rows; row++) {
        put &= ksprintf(out, "\n%c ", row ? hit->query->letters[row - 1] : ' ') >= 0;
        for (size_t column = 0; column < columns; column++, i++) {
            char cell[16] = ". ";
            if (cells[i] != SWATHE_OUTSIDE_BAND) snprintf(cell, sizeof cell, on_path[i] ? "[%d]" : "%d ", cells[i]);
            put &= ksprintf(out, "%*s", width + 2, cell) >= 0;
        }
    }
    free(on_path);
    return put && kputs("\n\n", out) >= 0;
}

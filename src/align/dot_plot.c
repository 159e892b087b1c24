/* A dot plot: a mark wherever two sequences share a word, on a grid of bins, so that its size has a limit. */
#include "align/report.h"
#include "base/random.h"
#include "io/svg.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 640, SHORTEST_SIDE = 160, LEFT = 92, TOP = 112, MARGIN = 28, BIN_BITS = 10, MOST_TICKS = 8 };
static const uint64_t BIN_MASK = (1 << BIN_BITS) - 1;

typedef struct {
    const sw_named *sequence;
    int bins;
    double pixels;
} axis;

/* Each is a word's hash above the bin of its middle. Sorted, without repeats. */
typedef SW_ARRAY(uint64_t) words;

static axis axis_for(const sw_named *sequence, int32_t longest) {
    const double pixels = SW_MAX(SHORTEST_SIDE, round((double)SIDE * sequence->encoded.length / sw_most(longest, 1)));
    return (axis){sequence, sw_most(1, sw_least(sequence->encoded.length, (int32_t)pixels / 2)), pixels};
}

static double place(const axis *a, double letters) {
    return a->pixels * letters / sw_most(a->sequence->encoded.length, 1);
}

/* The shortest word with which chance marks at most about one bin in 200; for a few letters, a single one. */
static int choose_word(const swathe_matrix *matrix, const axis *x, const axis *y) {
    const double cells = (double)x->sequence->encoded.length * y->sequence->encoded.length;
    const double letters =
        matrix->nucleotide ? 3.7 : SW_MIN(SW_MAX(matrix->size, 2), 15); /* they are not equally common */
    return cells <= 30 * 30 ? 1 : (int)ceil(log(200 * cells / x->bins / y->bins) / log(letters));
}

/* With `reversed`, the words of the reverse complement, in the bins of the forward strand. */
static bool list_words(const swathe_matrix *matrix, const axis *a, int word, bool reversed, words *list) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    const sw_encoded *s = &a->sequence->encoded;
    uint64_t values[SW_MOST_LETTERS], leaving = 1, hash = 0;
    for (int code = 0; code < matrix->size; code++) {
        const unsigned bases = sw_iupac_bases(matrix->letters[code]);
        values[code] = sw_mix(!matrix->nucleotide ? (unsigned)code + 1 : reversed && bases ? 8 / bases : bases);
    }
    for (int i = 0; i < word; i++) leaving *= multiplier;
    list->count = 0;
    if (s->length < word) return true;
    if (!sw_reserve(list, s->length)) return false;
    const uint8_t *codes = reversed ? s->codes + s->length - 1 : s->codes;
    for (ptrdiff_t i = 0, step = reversed ? -1 : 1, clean = 0; i < s->length; i++) {
        hash =
            hash * multiplier + values[codes[i * step]] - (i >= word ? leaving * values[codes[(i - word) * step]] : 0);
        clean = matrix->ambiguous[codes[i * step]] ? 0 : clean + 1;
        const ptrdiff_t middle = reversed ? s->length - 1 - (i - (word - 1) / 2) : i - word / 2;
        if (clean >= word)
            list->at[list->count++] = sw_mix(hash) << BIN_BITS | (uint64_t)(middle * a->bins / s->length);
    }
    if (list->count) qsort(list->at, list->count, sizeof *list->at, sw_compare_words);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!kept || list->at[i] != list->at[kept - 1]) list->at[kept++] = list->at[i];
    list->count = kept;
    return true;
}

static void mark_shared(const words *across, const words *down, size_t width, bool *marked) {
    for (size_t i = 0, first = 0; i < down->count; i++) {
        const uint64_t hash = down->at[i] >> BIN_BITS;
        while (first < across->count && across->at[first] >> BIN_BITS < hash) first++;
        for (size_t j = first; j < across->count && across->at[j] >> BIN_BITS == hash; j++)
            marked[(down->at[i] & BIN_MASK) * width + (across->at[j] & BIN_MASK)] = true;
    }
}

static void draw_marks(const axis *x, const axis *y, const bool *marked, const char *colour, sw_svg *svg) {
    const double width = x->pixels / x->bins, height = y->pixels / y->bins, inset = width > 6 ? 0.2 : 0;
    sw_svg_path_begin(svg, colour, height * (1 - 2 * inset));
    for (int row = 0; row < y->bins; row++, marked += x->bins) {
        for (int column = 0; column < x->bins; column++) {
            if (!marked[column]) continue;
            sw_svg_path_point(svg, LEFT + (column + inset) * width, TOP + (row + 0.5) * height, false);
            while (inset == 0 && column + 1 < x->bins && marked[column + 1]) column++;
            sw_svg_path_point(svg, LEFT + (column + 1 - inset) * width, TOP + (row + 0.5) * height, true);
        }
    }
    sw_svg_path_end(svg);
}

static bool draw_dots(const swathe_matrix *matrix, const axis *x, const axis *y, int word, sw_svg *svg) {
    words across = {0}, down = {0};
    const size_t bins = (size_t)x->bins * (size_t)y->bins;
    bool *marked = malloc(bins), drawn = marked && list_words(matrix, x, word, false, &across);
    for (int reversed = matrix->nucleotide && word > 1; drawn && reversed >= 0; reversed--) {
        if (!(drawn = list_words(matrix, y, word, reversed, &down))) break;
        mark_shared(&across, &down, (size_t)x->bins, memset(marked, 0, bins));
        draw_marks(x, y, marked, sw_svg_colour((size_t)reversed), svg);
    }
    free(marked), free(across.at), free(down.at);
    return drawn;
}

static void draw_axis(const axis *a, const axis *other, bool upright, sw_svg *svg) {
    const sw_named *s = a->sequence;
    const int step = (int)SW_MAX(1, sw_svg_tick_step(s->encoded.length, (int)(MOST_TICKS * a->pixels / SIDE)));
    const sw_svg_font font = {11, upright ? SW_SVG_END : SW_SVG_MIDDLE, SW_SVG_FAINT, false, false};
    const bool spelled = s->encoded.length * 12.0 <= a->pixels;
    for (int at = 0; at <= s->encoded.length; at += spelled ? 1 : step) {
        const double line = place(a, at), label = spelled ? place(a, at - 0.5) : line;
        const double x = upright ? LEFT - 6 : LEFT + label, y = upright ? TOP + label + 4 : TOP - 6;
        if (upright) sw_svg_line(svg, LEFT, TOP + line, LEFT + other->pixels, TOP + line, SW_SVG_GRID, 1);
        else sw_svg_line(svg, LEFT + line, TOP, LEFT + line, TOP + other->pixels, SW_SVG_GRID, 1);
        if (!spelled) sw_svg_text(svg, x, y, font, step % 1000 || !at ? "%d" : "%dk", step % 1000 ? at : at / 1000);
        else if (at) sw_svg_text(svg, x, y, font, "%c", s->letters[at - 1]);
    }
    sw_svg_text(svg, upright ? MARGIN + 10 : LEFT + a->pixels / 2, upright ? TOP + a->pixels / 2 : TOP - 26,
                (sw_svg_font){13, SW_SVG_MIDDLE, .upright = upright}, "%s %.*s", upright ? "query" : "target",
                sw_least(s->name_length, (int)a->pixels / 8), s->name);
}

/* Corners under a pixel apart are left out. */
static void draw_path(const axis *x, const axis *y, const swathe_pairing *alignment, sw_svg *svg) {
    sw_walk w = sw_walk_start(alignment);
    double drawn = place(x, w.column) + place(y, w.row);
    sw_svg_path_point(svg, LEFT + place(x, w.column), TOP + place(y, w.row), false);
    while (sw_walk_next(&w)) {
        const double across = place(x, w.column), down = place(y, w.row);
        if (w.left || (w.next < w.end && across + down - drawn < 1)) continue;
        sw_svg_path_point(svg, LEFT + across, TOP + down, true);
        drawn = across + down;
    }
}

static double draw_key(double x, const char *colour, const char *meaning, sw_svg *svg) {
    sw_svg_rect(svg, x, 47, 10, 10, colour);
    sw_svg_text(svg, x + 15, 56, (sw_svg_font){0}, "%s", meaning);
    return x + 40 + 6 * (double)strlen(meaning);
}

swathe_status sw_draw_dot_plot(const swathe_matrix *matrix, const sw_named *query, const sw_named *target,
                               const sw_hit *hits, size_t count, int word, const char *path, swathe_error *err) {
    static const char path_colour[] = "#f5d76e";
    const int32_t longest = sw_most(query->encoded.length, target->encoded.length);
    const axis x = axis_for(target, longest), y = axis_for(query, longest);
    if (!word) word = choose_word(matrix, &x, &y);
    sw_svg svg = sw_svg_begin(LEFT + SW_MAX(x.pixels, 400) + MARGIN, TOP + y.pixels + MARGIN, "Dot plot");
    sw_svg_text(&svg, LEFT, 32, (sw_svg_font){.size = 17, .bold = true},
                word > 1 ? "Shared words of %d letters" : "Shared letters", word);
    double key = draw_key(LEFT, sw_svg_colour(0), matrix->nucleotide ? "same strand" : "shared", &svg);
    if (matrix->nucleotide && word > 1) key = draw_key(key, sw_svg_colour(1), "reverse complement", &svg);
    if (count && hits->alignment.cigar_length) draw_key(key, path_colour, "alignment", &svg);
    sw_svg_rect(&svg, LEFT, TOP, x.pixels, y.pixels, "#fafafa");
    draw_axis(&x, &y, false, &svg);
    draw_axis(&y, &x, true, &svg);
    sw_svg_path_begin(&svg, path_colour, 7);
    for (size_t i = 0; i < count; i++) draw_path(&x, &y, &hits[i].alignment, &svg);
    sw_svg_path_end(&svg);
    svg.failed |= !draw_dots(matrix, &x, &y, word, &svg);
    return sw_svg_save(&svg, path, err);
}

/* Sequence logos (Schneider and Stephens 1990). Letters are outlines, so they fill their boxes in any viewer. */
#include "io/svg.h"
#include "profile/columns.h"

#include <math.h>
#include <swathe/information.h>

enum {
    PER_LINE = 40,
    STACK = 24,
    HEIGHT = 140,
    LEFT = 50,
    TOP = 12,
    BELOW = 36,
    RIGHT = 14,
    TICK = 4,
    ALL_NUMBERED = 30
};

static const double GAP = 0.8, LEAST_HEIGHT = 0.2; /* in pixels, beside and of a letter */

/* Each fills a box of 100 by 100. */
static const char *const OUTLINES[] = {
    ['A'] = "M0 100 38 0H62L100 100H78L69 74H31L22 100ZM37 58H63L50 20Z",
    ['C'] =
        ("M100 31C95 11 78 0 53 0 20 0 0 20 0 50S20 100 52 100C77 100 94 88 100 66H78C75 78 66 84 52 84 33 84 22 71 "
         "22 50S33 16 52 16C66 16 75 21 78 31Z"),
    ['D'] = "M0 0H44C80 0 100 18 100 50S80 100 44 100H0ZM23 16V84H42C66 84 77 73 77 50S66 16 42 16Z",
    ['E'] = "M0 0H98V16H25V41H92V57H25V84H100V100H0Z",
    ['F'] = "M0 0H100V16H26V43H91V59H26V100H0Z",
    ['G'] = ("M98 30C94 11 78 0 53 0 20 0 0 20 0 50S20 100 52 100C72 100 89 94 100 85V46H52V62H79V76C72 81 63 84 52 84 "
             "33 84 22 71 22 50S33 16 52 16C65 16 73 21 77 30Z"),
    ['H'] = "M0 0H24V40H76V0H100V100H76V57H24V100H0Z",
    ['I'] = "M14 0H86V15H62V85H86V100H14V85H38V15H14Z",
    ['K'] = "M0 0H23V43L69 0H98L52 41 100 100H72L36 55 23 67V100H0Z",
    ['L'] = "M0 0H26V84H100V100H0Z",
    ['M'] = "M0 0H29L50 70 71 0H100V100H81V24L59 100H41L19 24V100H0Z",
    ['N'] = "M0 0H24L78 68V0H100V100H76L22 32V100H0Z",
    ['P'] = "M0 0H56C85 0 100 11 100 31S85 62 56 62H25V100H0ZM25 16V46H52C68 46 75 41 75 31S68 16 52 16Z",
    ['Q'] =
        ("M48 0C78 0 96 18 96 47 96 61 92 72 85 80L100 91 89 100 73 89C66 92 58 94 48 94 18 94 0 76 0 47S18 0 48 0ZM48 "
         "15C31 15 21 27 21 47S31 79 48 79C51 79 54 79 57 78L45 69 56 60 69 69C73 64 75 56 75 47 75 27 65 15 48 15Z"),
    ['R'] =
        ("M0 0H52C79 0 93 10 93 28 93 43 84 52 68 56L100 100H73L44 58H23V100H0ZM23 16V43H48C63 43 69 39 69 29S63 16 "
         "48 16Z"),
    ['S'] =
        ("M97 29C96 11 80 0 50 0 21 0 4 11 4 28 4 45 19 51 44 56 67 61 76 63 76 72 76 80 67 84 52 84 35 84 25 79 24 "
         "68H0C1 88 18 100 52 100 82 100 100 89 100 70 100 52 85 46 58 41 36 36 28 34 28 26 28 19 36 16 49 16 64 16 "
         "72 20 73 29Z"),
    ['T'] = "M0 0H100V16H62V100H38V16H0Z",
    ['U'] = "M0 0H24V60C24 77 33 84 50 84S76 77 76 60V0H100V61C100 87 83 100 50 100S0 87 0 61Z",
    ['V'] = "M0 0H23L50 77 77 0H100L62 100H38Z",
    ['W'] = "M0 0H17L28 70 42 0H58L72 70 83 0H100L81 100H64L50 28 36 100H19Z",
    ['Y'] = "M0 0H26L50 41 74 0H100L62 59V100H38V59Z",
};

/* Bases as is usual; amino acids as polar, amide, basic, acidic or hydrophobic. All are Okabe and Ito's colours. */
static const char *colour_of(char letter, bool nucleotide) {
    static const char *const groups[][5] = {{"HKR", "DE", "CGSTY", "NQ", ""}, {"C", "TU", "A", "", "G"}};
    for (size_t i = 0; i < SW_COUNT_OF(groups[0]); i++)
        if (strchr(groups[nucleotide][i], letter)) return sw_svg_colour(i);
    return SW_SVG_INK;
}

/* Gaps lower a stack, or a column with a single letter would look fully conserved. */
static double bits_of(const swathe_column_profile *profile, size_t column) {
    const double bits =
        swathe_relative_entropy(profile->columns[column].frequencies, profile->background, strlen(profile->letters));
    return isfinite(bits) ? bits * profile->columns[column].occupancy : 0;
}

/* The rarest letter lowest. */
static void draw_stack(sw_svg *svg, const swathe_column_profile *profile, size_t k, double middle, double base,
                       double height) {
    const swathe_column *column = &profile->columns[k];
    const size_t letters = strlen(profile->letters);
    const double width = STACK - 2 * GAP;
    for (size_t a = 0; a < letters; a++) {
        const double own = column->frequencies[a];
        double below = 0;
        for (size_t b = 0; b < letters; b++)
            if (column->frequencies[b] < own || (column->frequencies[b] == own && b > a))
                below += column->frequencies[b];
        const double tall = own * height, spare = fmin(0.04 * tall, 0.5);
        if (tall >= LEAST_HEIGHT)
            sw_svg_shape(svg, profile->letters[a], middle - width / 2, base - (below + own) * height + spare, width,
                         tall - spare, colour_of(profile->letters[a], letters == 4));
    }
}

static void draw_axes(sw_svg *svg, size_t first, size_t count, bool all_numbered, double base, double most_bits) {
    const double step = sw_svg_tick_step(most_bits, 5), axis = LEFT - TICK;
    sw_svg_line(svg, axis, base, axis, base - HEIGHT, SW_SVG_INK, 1);
    for (int tick = 0; tick * step <= most_bits * (1 + 1e-9); tick++) {
        const double y = base - tick * step / most_bits * HEIGHT;
        sw_svg_line(svg, axis - TICK, y, axis, y, SW_SVG_INK, 1);
        sw_svg_text(svg, axis - TICK - 3, y + 4, (sw_svg_font){.anchor = SW_SVG_END}, "%g", tick * step);
    }
    sw_svg_text(svg, 14, base - HEIGHT / 2.0, (sw_svg_font){.size = 13, .anchor = SW_SVG_MIDDLE, .upright = true},
                "bits");
    sw_svg_line(svg, axis, base + 1, LEFT + STACK * (double)count, base + 1, SW_SVG_INK, 1);
    for (size_t k = 0; k < count; k++) {
        const double x = LEFT + STACK * ((double)k + 0.5);
        const bool numbered = all_numbered || (first + k) % 5 == 0;
        sw_svg_line(svg, x, base + 1, x, base + 1 + (numbered ? TICK : TICK / 2.0), SW_SVG_INK, 1);
        if (numbered) sw_svg_text(svg, x, base + 18, (sw_svg_font){.anchor = SW_SVG_MIDDLE}, "%zu", first + k);
    }
}

swathe_status sw_check_logo(size_t columns, swathe_error *err) {
    if (columns <= SWATHE_MOST_LOGO_COLUMNS) return SWATHE_OK;
    return sw_fail(err, SWATHE_ERR_LIMIT, "a logo may have at most %d columns; choose a range",
                   SWATHE_MOST_LOGO_COLUMNS);
}

swathe_status swathe_columns_logo(const swathe_column_profile *profile, const char *path, swathe_error *err) {
    const swathe_status status = sw_check_logo(profile->count, err);
    if (status != SWATHE_OK) return status;
    double most_bits = log2((double)strlen(profile->letters));
    for (size_t k = 0; k < profile->count; k++) most_bits = fmax(most_bits, bits_of(profile, k));
    const size_t lines = (profile->count + PER_LINE - 1) / PER_LINE;
    const bool all_numbered = profile->count <= ALL_NUMBERED && profile->first + profile->count <= 1000;
    sw_svg svg = sw_svg_begin(LEFT + STACK * (double)SW_MIN(profile->count, PER_LINE) + RIGHT,
                              (double)lines * (TOP + HEIGHT + BELOW) - TOP, "Sequence logo");
    for (const char *letter = profile->letters; *letter; letter++)
        sw_svg_define_shape(&svg, *letter, OUTLINES[(uint8_t)*letter]);
    for (size_t line = 0; line < lines; line++) {
        const size_t first = line * PER_LINE, count = SW_MIN(PER_LINE, profile->count - first);
        const double base = (double)line * (TOP + HEIGHT + BELOW) + TOP + HEIGHT;
        draw_axes(&svg, profile->first + first, count, all_numbered, base, most_bits);
        for (size_t k = 0; k < count; k++)
            draw_stack(&svg, profile, first + k, LEFT + STACK * ((double)k + 0.5), base,
                       bits_of(profile, first + k) / most_bits * HEIGHT);
    }
    return sw_svg_save(&svg, path, err);
}

/* The SVG writer. Coordinates are pixels from the top left, and colours are CSS. Any text stays text. */
#ifndef SW_IO_SVG_H
#define SW_IO_SVG_H

#include "base/array.h"
#include "base/error.h"

/* A failure to draw is kept for sw_svg_save to report. */
typedef struct {
    sw_text text;
    bool failed;
} sw_svg;

typedef enum { SW_SVG_START, SW_SVG_MIDDLE, SW_SVG_END } sw_svg_anchor;

/* All zero is 12 pixels high, dark, and starts at its position, which is on the baseline. */
typedef struct {
    int size;
    sw_svg_anchor anchor;
    const char *colour;
    bool bold, upright; /* upright text reads upwards */
} sw_svg_font;

#define SW_SVG_INK "#222222"
#define SW_SVG_FAINT "#777777"
#define SW_SVG_GRID "#e2e2e2"

/* Appends users' text to SVG or HTML so that it stays text. False when out of memory. */
bool sw_append_escaped(sw_text *markup, const char *text);

/* The colour of a chart's series `i`. The first few stay apart for colour-blind readers; then they repeat. */
const char *sw_svg_colour(size_t i);

/* A step of 1, 2 or 5 times a power of ten that cuts `range` into at most `most` parts. */
double sw_svg_tick_step(double range, int most);

sw_svg sw_svg_begin(double width, double height, const char *title);
void sw_svg_rect(sw_svg *svg, double x, double y, double width, double height, const char *colour);
void sw_svg_line(sw_svg *svg, double x1, double y1, double x2, double y2, const char *colour, double thickness);
SW_PRINTF(5) void sw_svg_text(sw_svg *svg, double x, double y, sw_svg_font font, const char *format, ...);

/* One stroked path of many lines: begin it, add points, and end it before drawing anything else. */
void sw_svg_path_begin(sw_svg *svg, const char *colour, double thickness);
void sw_svg_path_point(sw_svg *svg, double x, double y, bool joined);
void sw_svg_path_end(sw_svg *svg);

/* A shape is SVG path data within a box of 100 by 100, named by a letter. Once defined, it can fill any box. */
void sw_svg_define_shape(sw_svg *svg, char name, const char *outline);
void sw_svg_shape(sw_svg *svg, char name, double x, double y, double width, double height, const char *colour);

/* Writes the picture, whole or not at all, and releases it either way. */
swathe_status sw_svg_save(sw_svg *svg, const char *path, swathe_error *err);

#endif

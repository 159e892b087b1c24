#include "io/svg.h"

#include "io/output.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define put(svg, ...) ((svg)->failed |= !sw_appendf(&(svg)->text, __VA_ARGS__))

const char *sw_svg_colour(size_t i) {
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", /* Okabe and Ito's */
                                          "#e69f00", "#56b4e9", "#000000", "#f0e442"};
    return colours[i % SW_COUNT_OF(colours)];
}

double sw_svg_tick_step(double range, int most) {
    double least = range > 0 ? range / most : 1, unit = pow(10, floor(log10(least)));
    return unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
}

/* To a tenth, and without %f, whose decimal point follows the caller's locale. */
static void put_number(sw_svg *svg, const char *before, double value, const char *after) {
    long tenths = labs(lround(10 * value));
    if (tenths % 10) put(svg, "%s%s%ld.%ld%s", before, value < 0 ? "-" : "", tenths / 10, tenths % 10, after);
    else put(svg, "%s%ld%s", before, lround(value), after);
}

static void put_attribute(sw_svg *svg, const char *name, double value) {
    put(svg, " %s=", name);
    put_number(svg, "\"", value, "\"");
}

/* The length of the UTF-8 character here, or 0 if it is not one that XML allows. */
static int character_length(const unsigned char *text) {
    static const uint32_t least[] = {0, ' ', 0x80, 0x800, 0x10000};
    const int length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf8 ? 4 : 0;
    uint32_t code = length == 1 ? *text : *text & 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if (text[i] >> 6 != 2) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code < least[length] || code > 0x10ffff || code >> 11 == 0xd800 >> 11 || code >> 1 == 0xffff >> 1 ? 0
                                                                                                             : length;
}

bool sw_append_escaped(sw_text *markup, const char *text) {
    bool fits = true;
    for (int length; fits && *text; text += SW_MAX(length, 1)) {
        length = character_length((const unsigned char *)text);
        fits = strchr("<>&\"'", *text) ? sw_appendf(markup, "&#%d;", *text)
                                       : sw_appendf(markup, "%.*s", SW_MAX(length, 1), length ? text : "?");
    }
    return fits;
}

sw_svg sw_svg_begin(double width, double height, const char *title) {
    sw_svg svg = {0};
    const long w = lround(width), h = lround(height);
    put(&svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%ld\" height=\"%ld\" viewBox=\"0 0 %ld %ld\" "
        "font-family=\"Helvetica, Arial, sans-serif\">\n<title>",
        w, h, w, h);
    svg.failed |= !sw_append_escaped(&svg.text, title);
    put(&svg, "</title>\n");
    sw_svg_rect(&svg, 0, 0, width, height, "white");
    return svg;
}

void sw_svg_rect(sw_svg *svg, double x, double y, double width, double height, const char *colour) {
    put(svg, "<rect");
    put_attribute(svg, "x", x), put_attribute(svg, "y", y);
    put_attribute(svg, "width", width), put_attribute(svg, "height", height);
    put(svg, " fill=\"%s\"/>\n", colour);
}

void sw_svg_path_begin(sw_svg *svg, const char *colour, double thickness) {
    put(svg, "<path fill=\"none\" stroke=\"%s\"", colour);
    put_attribute(svg, "stroke-width", thickness);
    put(svg, " d=\"");
}

void sw_svg_path_point(sw_svg *svg, double x, double y, bool joined) {
    put_number(svg, joined ? "L" : "\nM", x, " ");
    put_number(svg, "", y, "");
}

void sw_svg_path_end(sw_svg *svg) { put(svg, "\"/>\n"); }

void sw_svg_line(sw_svg *svg, double x1, double y1, double x2, double y2, const char *colour, double thickness) {
    sw_svg_path_begin(svg, colour, thickness);
    sw_svg_path_point(svg, x1, y1, false);
    sw_svg_path_point(svg, x2, y2, true);
    sw_svg_path_end(svg);
}

void sw_svg_define_shape(sw_svg *svg, char name, const char *outline) {
    put(svg, "<defs><path id=\"%c\" fill-rule=\"evenodd\" transform=\"scale(.01)\" d=\"%s\"/></defs>\n", name, outline);
}

void sw_svg_shape(sw_svg *svg, char name, double x, double y, double width, double height, const char *colour) {
    put(svg, "<use xlink:href=\"#%c\" fill=\"%s\"", name, colour);
    put_number(svg, " transform=\"matrix(", width, " 0 0 ");
    put_number(svg, "", height, " ");
    put_number(svg, "", x, " ");
    put_number(svg, "", y, ")\"/>\n");
}

void sw_svg_text(sw_svg *svg, double x, double y, sw_svg_font font, const char *format, ...) {
    static const char *const anchors[] = {"start", "middle", "end"};
    char *text;
    if (svg->failed) return;
    va_list values;
    va_start(values, format);
    svg->failed |= vasprintf(&text, format, values) < 0;
    va_end(values);
    if (svg->failed) return;
    put_number(svg, "<text transform=\"translate(", x, " ");
    put_number(svg, "", y, font.upright ? ") rotate(-90)\"" : ")\"");
    put(svg, " font-size=\"%d\" text-anchor=\"%s\" fill=\"%s\"%s>", font.size ? font.size : 12, anchors[font.anchor],
        font.colour ? font.colour : SW_SVG_INK, font.bold ? " font-weight=\"bold\"" : "");
    svg->failed |= !sw_append_escaped(&svg->text, text);
    put(svg, "</text>\n");
    free(text);
}

swathe_status sw_svg_save(sw_svg *svg, const char *path, swathe_error *err) {
    put(svg, "</svg>\n");
    return sw_output_save_text(path, &svg->text, !svg->failed, err);
}
